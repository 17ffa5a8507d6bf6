package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
)

// A language is a real tool, and a file in which it reports three findings: one on
// a unique line, then two on identical lines.
type language struct {
	program, check string
	files          map[string]string
	extension      string

	bad, edited, wrapped, reworded, fixed string // the unique line, and edits of it
	duplicate, duplicateFixed             string
	above, header                         string // lines to add; what a file begins with
	suppress                              func(p *project)
	exclude                               func(p *project)
}

var python = language{
	program: "ruff", check: "ruff", extension: ".py",
	files: map[string]string{
		"pyproject.toml": "[project]\nname = 'a'\n\n[tool.ruff.lint]\nselect = ['F', 'E7']\n",
		"src/keep.py":    "KEPT = 1\n",
		"src/a.py": `def one(items):
    unused = max(items, default=0)
    return items


def two(value):
    if value == None:
        return 0
    return value


def three(value):
    if value == None:
        return 0
    return value
`,
	},
	bad: "unused = max(items, default=0)", edited: "unused = min(items, default=1)", reworded: "spare = max(items, default=0)",
	wrapped: "unused = max(\n        items,\n        default=0,\n    )", fixed: "print(items)",
	duplicate: "value == None", duplicateFixed: "value is None", above: "def zero():\n    return 0\n\n\n",
	suppress: func(p *project) { p.edit("src/a.py", "default=0)", "default=0)  # noqa: F841") },
	exclude:  func(p *project) { p.edit("pyproject.toml", "[tool", "[tool.ruff]\nexclude = ['a.py']\n[tool") },
}

var golang = language{
	program: "go", check: "govet", extension: ".go", header: "package a\n\nimport \"fmt\"\n\n",
	files: map[string]string{
		"go.mod":      "module example.org/a\n\ngo 1.24\n",
		"src/keep.go": "package a\n",
		"src/a.go": `package a

import "fmt"

func One(name string) {
	fmt.Printf("%d items\n", name)
}

func Two(n int) int {
	n = n
	return n
}

func Three(n int) int {
	n = n
	return n
}
`,
	},
	bad: `fmt.Printf("%d items\n", name)`, edited: `fmt.Printf("%d things in all\n", name)`, reworded: `fmt.Printf("%f items\n", name+"s")`,
	wrapped: "fmt.Printf(\n\t\t\"%d items\\n\",\n\t\tname,\n\t)", fixed: `fmt.Printf("%s items\n", name)`,
	duplicate: "n = n", duplicateFixed: "n++", above: "func Zero() int {\n\treturn 0\n}\n\n",
	// go vet knows no comment that silences one line, but a build constraint hides the file.
	suppress: func(p *project) { p.edit("src/a.go", "package a", "//go:build never\n\npackage a") },
	exclude:  func(p *project) { p.git("mv", "src/a.go", "src/a_plan9.go") },
}

// A lintedProject is a project in some language, after its first run.
type lintedProject struct {
	*project
	language
	file                  string
	unique, first, second string // the ids of the findings
}

// inEachLanguage runs a test with real ruff, and with real go vet.
func inEachLanguage(t *testing.T, test func(*lintedProject)) {
	t.Helper()
	t.Parallel()
	for _, l := range []language{python, golang} {
		t.Run(l.check, func(t *testing.T) {
			t.Parallel()
			test(newLintedProject(t, l))
		})
	}
}

func newLintedProject(t *testing.T, l language) *lintedProject {
	t.Helper()
	testenv.Program(t, l.program)
	files := maps.Clone(l.files)
	files[".review/catalog.yaml"] = catalogOf(l.check+", todos", "src")
	p := &lintedProject{project: newProject(t, files), language: l, file: "src/a" + l.extension}
	found := p.review().Findings
	if len(found) != 3 {
		t.Fatalf("the first run found %+v", found)
	}
	slices.SortFunc(found, func(a, b show.Finding) int { return cmp.Compare(a.Line, b.Line) })
	p.unique, p.first, p.second = found[0].ID, found[1].ID, found[2].ID
	return p
}

// all returns the same outcome for the three findings.
func (p *lintedProject) all(outcome string) outcomes {
	return outcomes{p.unique: outcome, p.first: outcome, p.second: outcome}
}

// only returns an outcome for one finding, and still_open for the others.
func (p *lintedProject) only(id, outcome string) outcomes {
	want := p.all("still_open")
	want[id] = outcome
	return want
}

func (p *lintedProject) text() string { return string(testenv.Read(p, p.dir, p.file)) }

// fixDuplicate fixes the first or the second of the identical lines.
func (p *lintedProject) fixDuplicate(second bool) {
	text := p.text()
	at := strings.Index(text, p.duplicate)
	if second {
		at = strings.LastIndex(text, p.duplicate)
	}
	p.write(p.file, text[:at]+p.duplicateFixed+text[at+len(p.duplicate):])
}

func (p *lintedProject) addAbove() { p.edit(p.file, p.header, p.header+p.above) }
