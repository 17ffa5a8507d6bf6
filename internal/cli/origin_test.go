package cli

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules/audit"
)

func TestTheCommitThatBroughtAFinding(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "ruff")
	const file, code = "src/a.py", "import sys\n\nfirst = 1\nsecond = 2\nprint(sys.argv)\nthird = 3\nlast = 4\n"
	edit := func(p *project, oldNew ...string) string {
		p.edit(file, oldNew...)
		return p.commit()
	}
	add := func(p *project) string { return edit(p, "first = 1\n", "first = 1\nprint(missing)\n") }
	elsewhere := func(p *project) {
		p.write("src/b.py", "# "+p.git("rev-parse", "HEAD")+"\n")
		p.commit()
	}
	unknown := func(string) string { return "" }

	// Each story leaves one finding, and returns the commit that brought it.
	for name, story := range map[string]func(*project) string{
		"a line is added, and then others above it": func(p *project) string {
			elsewhere(p)
			commit := add(p)
			edit(p, "import sys\n", "import sys\n\nzero = 0\n")
			return commit
		},
		"its file is then renamed": func(p *project) string {
			commit := add(p)
			p.git("mv", file, "src/c.py")
			p.commit()
			return commit
		},
		"it is merged": func(p *project) string {
			p.git("checkout", "-qb", "side")
			add(p)
			p.git("checkout", "-q", "main")
			elsewhere(p)
			p.git("merge", "-q", "--no-edit", "side")
			return p.git("rev-parse", "HEAD")
		},
		"it is reopened": func(p *project) string {
			add(p)
			p.review()
			edit(p, "print(missing)\n", "")
			p.review("--settle")
			elsewhere(p)
			return add(p)
		},
		"the only change of its file is to another line": func(p *project) string {
			elsewhere(p)
			return edit(p, "print(sys.argv)\n", "")
		},
		"its line is older, and two commits changed its file": func(p *project) string {
			edit(p, "print(sys.argv)\n", "")
			return unknown(edit(p, "last = 4", "last = 5"))
		},
		"one commit adds an import, and another removes its use": func(p *project) string {
			edit(p, "import sys\n", "import os\nimport sys\n", "last = 4", "last = os.sep")
			return unknown(edit(p, "os.sep", "4"))
		},
		"its line is added, and then edited": func(p *project) string {
			add(p)
			return unknown(edit(p, "print(missing)", "print(missing, 1)"))
		},
		"one commit adds an if, and another nests a second in it": func(p *project) string {
			edit(p, "last = 4\n", "if first:\n    last = 4\n")
			return unknown(edit(p, "    last = 4\n", "    if second:\n        last = 4\n"))
		},
		"it is not committed": func(p *project) string {
			elsewhere(p)
			p.edit(file, "first = 1", "first = missing")
			return ""
		},
		"it is newly reported": func(p *project) string {
			p.write("ruff.toml", "lint.select = ['F', 'T201']\n")
			return unknown(p.commit())
		},
		"the clone is shallow": func(p *project) string {
			add(p)
			elsewhere(p)
			clone := filepath.Join(p.TempDir(), "clone")
			p.git("clone", "-q", "--depth=2", "file://"+filepath.ToSlash(p.dir), clone)
			p.dir = clone
			return ""
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, map[string]string{
				file: code, "src/old.py": "baseline\n", "ruff.toml": "lint.select = ['F', 'SIM102']\n", ".review/catalog.yaml": catalogOf("ruff", "src"),
			})
			p.review()
			p.commit()
			want := story(p)
			p.review()
			h := p.audited()
			if baseline := h.Findings()[0]; !baseline.Baseline() || baseline.BroughtBy() != "" {
				t.Errorf("the baseline was brought by %q", baseline.BroughtBy())
			}
			later := slices.DeleteFunc(slices.Clone(h.Findings()), (*audit.Finding).Baseline)
			if len(later) != 1 || later[0].BroughtBy() != want {
				t.Fatalf("want one finding, brought by %q:\n%s", want, p.records()["evidence/"+h.Scopes()[0].Last().RunID+".json"])
			}
			if text := h.RuleText("ruff", later[0].Last().Details.Rule); text.Summary == "" || text.Description == "" || text.URL == "" {
				t.Errorf("ruff's rule has the text %+v", text)
			}
		})
	}
}

func TestAReviewerMayHaveMissedAFindingBefore(t *testing.T) {
	t.Parallel()
	p := newReviewedProject(t, "")
	p.supply(`{"findings": []}`)
	p.edit("src/a.txt", "one", "one, edited", "three\n", "three\nadded\n")
	commit := p.commit()
	p.supply(`{"findings": [{"title": "Edited", "path": "src/a.txt", "line": 1}, {"title": "Old", "path": "src/a.txt", "line": 2},
		{"title": "Added", "path": "src/a.txt", "line": 4}]}`)
	for _, f := range p.audited().Findings() {
		if title := f.Last().Details.Title; f.BroughtBy() != map[string]string{"Added": commit}[title] {
			t.Errorf("%s was brought by %q", title, f.BroughtBy())
		}
	}
}
