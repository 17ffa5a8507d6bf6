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

// A language is a real tool, and a file in which it reports three findings: one
// line of its own, then two that are twins.
type language struct {
	program, check string
	files          map[string]string
	ending         string

	fault, edited, wrapped, reworded, mended string // the line of its own
	twin, twinMended                         string
	above, header                            string // lines to add; what a file begins with
	suppress                                 func(p *project)
	exclude                                  func(p *project)
}

var python = language{
	program: "ruff", check: "ruff", ending: ".py",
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
	fault: "unused = max(items, default=0)", edited: "unused = min(items, default=1)", reworded: "spare = max(items, default=0)",
	wrapped: "unused = max(\n        items,\n        default=0,\n    )", mended: "print(items)",
	twin: "value == None", twinMended: "value is None", above: "def zero():\n    return 0\n\n\n",
	suppress: func(p *project) { p.edit("src/a.py", "default=0)", "default=0)  # noqa: F841") },
	exclude:  func(p *project) { p.edit("pyproject.toml", "[tool", "[tool.ruff]\nexclude = ['a.py']\n[tool") },
}

var golang = language{
	program: "go", check: "govet", ending: ".go", header: "package a\n\nimport \"fmt\"\n\n",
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
	fault: `fmt.Printf("%d items\n", name)`, edited: `fmt.Printf("%d things in all\n", name)`, reworded: `fmt.Printf("%f items\n", name+"s")`,
	wrapped: "fmt.Printf(\n\t\t\"%d items\\n\",\n\t\tname,\n\t)", mended: `fmt.Printf("%s items\n", name)`,
	twin: "n = n", twinMended: "n++", above: "func Zero() int {\n\treturn 0\n}\n\n",
	// go vet knows no comment that silences one line, but a build constraint hides the file.
	suppress: func(p *project) { p.edit("src/a.go", "package a", "//go:build never\n\npackage a") },
	exclude:  func(p *project) { p.git("mv", "src/a.go", "src/a_plan9.go") },
}

// A trial is a project in some language, after its first run.
type trial struct {
	*project
	language
	file               string
	own, first, second string // the ids of the findings
}

// inEachLanguage runs a test with real ruff, and with real go vet.
func inEachLanguage(t *testing.T, test func(*trial)) {
	t.Helper()
	t.Parallel()
	for _, l := range []language{python, golang} {
		t.Run(l.check, func(t *testing.T) {
			t.Parallel()
			test(newTrial(t, l))
		})
	}
}

func newTrial(t *testing.T, l language) *trial {
	t.Helper()
	testenv.Program(t, l.program)
	files := maps.Clone(l.files)
	files[".review/catalog.yaml"] = catalogOf(l.check+", todos", "src")
	tr := &trial{project: newProject(t, files), language: l, file: "src/a" + l.ending}
	found := tr.review().Findings
	if len(found) != 3 {
		t.Fatalf("the first run found %+v", found)
	}
	slices.SortFunc(found, func(a, b show.Finding) int { return cmp.Compare(a.Line, b.Line) })
	tr.own, tr.first, tr.second = found[0].ID, found[1].ID, found[2].ID
	return tr
}

// all returns the same fate for the three findings.
func (tr *trial) all(fate string) fates { return fates{tr.own: fate, tr.first: fate, tr.second: fate} }

// only returns a fate for one finding, the others being still open.
func (tr *trial) only(id, fate string) fates {
	want := tr.all("still_open")
	want[id] = fate
	return want
}

func (tr *trial) text() string { return string(testenv.Read(tr, tr.dir, tr.file)) }

// mendTwin mends the first twin or the second.
func (tr *trial) mendTwin(second bool) {
	text := tr.text()
	at := strings.Index(text, tr.twin)
	if second {
		at = strings.LastIndex(text, tr.twin)
	}
	tr.write(tr.file, text[:at]+tr.twinMended+text[at+len(tr.twin):])
}

func (tr *trial) addAbove() { tr.edit(tr.file, tr.header, tr.header+tr.above) }
