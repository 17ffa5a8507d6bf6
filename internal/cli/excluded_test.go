package cli

import (
	"testing"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

func TestSlowAScopeThatItsToolExcludesPassesAndFixesNothing(t *testing.T) {
	t.Parallel()
	for tool, c := range map[string]struct{ file, text, config, excluding string }{
		"ruff":         {"src/a.py", "import os\n", "ruff.toml", "extend-exclude = ['src']\n"},
		"markdownlint": {"src/a.md", "# A\n\n### B\n", ".markdownlintignore", "src\n"},
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, tool)
			p := newProject(t, map[string]string{c.file: c.text, c.config: "", ".review/catalog.yaml": catalogOf(tool, "src")})
			if found := p.review().Findings; len(found) != 1 {
				t.Fatalf("it found %+v", found)
			}
			p.write(c.config, c.excluding)
			for _, edit := range []string{"", "\n# More\n"} {
				p.write(c.file, c.text+edit)
				p.commit()
				run := p.review("--settle")
				if len(run.ChecksRun) != 1 || len(run.ChecksPartial) != 0 {
					t.Errorf("not run: %+v; partial: %v", run.ChecksNotRun, run.ChecksPartial)
				}
				if len(run.Findings) != 1 || !run.Findings[0].Class.Open() || run.Findings[0].Class == rules.New {
					t.Errorf("the findings are %+v", run.Findings)
				}
			}
		})
	}
}

func TestCodeThatMovesWhereRuffDoesNotLookAndStopsParsingIsNotFixed(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "ruff")
	const rest = "\n\ndef price(cart):\n    total = 0\n    for item in cart:\n        total += item.price\n    return total\n"
	p := newProject(t, map[string]string{
		"src/a.py": "x = eval(text)" + rest, "src/b.py": "", "ruff.toml": "extend-exclude = ['src/old']\nlint.select = ['S307']\n",
		".review/catalog.yaml": catalogOf("ruff", "src"),
	})
	id := p.review().Findings[0].ID
	p.remove("src/a.py")
	p.write("src/old/a.py", "y = eval(text, {})"+rest+"print 'done'\n")
	p.commit()
	p.expect(p.review("--settle"), outcomes{id: string(rules.Moved)})
}
