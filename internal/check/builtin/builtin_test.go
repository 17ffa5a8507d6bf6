package builtin

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/testenv"
)

func run(t *testing.T, name string, in Input, files map[string]string) []string {
	t.Helper()
	in.Dir, in.Tree = testenv.Dir(t, files), slices.Sorted(maps.Keys(files))
	if in.Files == nil {
		in.Files = in.Tree
	}
	found, err := Named(name).Run(t.Context(), in)
	if err != nil || found.Failure != "" {
		t.Fatal(err, found.Failure)
	}
	var lines []string
	for _, f := range found.Findings {
		lines = append(lines, fmt.Sprintf("%s:%d %s %s %s", f.Places[0].Path, f.Places[0].Line, f.Severity, f.Rule, f.Title))
	}
	return lines
}

func TestWhatIsANote(t *testing.T) {
	for line, want := range map[string]string{
		"// TODO: split":                    "TODO: split",
		"x := 1 //TODO(ops) tune":           "TODO(ops) tune",
		`url = "http://a/#b"  # FIXME`:      "FIXME",
		"/* TODO free it */ int x;":         "TODO free it",
		" * @TODO document":                 "TODO document",
		"-- TODO index":                     "TODO index",
		";; FIXME: slow":                    "FIXME: slow",
		"<p><!-- TODO: copy --></p>":        "TODO: copy",
		`"""TODO: explain."""`:              "TODO: explain.",
		"    TODO: within a docstring":      "TODO: within a docstring",
		"// It's slow. TODO: don't loop":    "TODO: don't loop",
		"fn f<'a>(x: &'a T) {} // TODO own": "TODO own",
		"ctx := context.TODO() // for now":  "",
		"// calls context.TODO(), for now":  "",
		`print("# TODO: a string")`:         "",
		`print('a # TODO: a string')`:       "",
		"// finds TODO and FIXME comments":  "",
		"// TODOS and MASTODON":             "",
		"http://example.com/#TODO":          "",
		"TODO = 3":                          "",
	} {
		if got := noteIn(strings.TrimSpace(line), false); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestTodos(t *testing.T) {
	now := time.Date(2031, 3, 1, 12, 0, 0, 0, time.UTC)
	in := Input{Now: now, LineTimes: func(path string) []time.Time {
		if path != "a.go" {
			return nil
		}
		return []time.Time{now.AddDate(0, 0, -40), {}, now.AddDate(1, 0, 0)}
	}}
	got := run(t, "todos", in, map[string]string{
		"a.go":      "\uFEFF// TODO old\r\n// FIXME unknown\r\n// TODO new\r\n// TODO past the end",
		"b.md":      "# TODO\n* TODO list\n`<!-- TODO quoted -->`\n<!-- TODO write -->\n",
		"image.png": "\x00\n// TODO binary",
		"wide.c":    "\xff\xfe/\x00/\x00T\x00O\x00D\x00O\x00",
	})
	want := []string{
		"a.go:1 P3 todo TODO old (since 2031-01-20)", "a.go:2 P2 todo FIXME unknown", "a.go:3 P3 todo TODO new (since 2031-03-01)",
		"a.go:4 P3 todo TODO past the end", "b.md:4 P3 todo TODO write", "wide.c:1 P3 todo TODO",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

const page = `[ok](thé%20vert.md#top) [ok](<thé vert.md>) [ok](../img/) [ok](..) [ok](a\_b.md?plain=1) [ok](#top) [ok]()
[ok](https://example.com/gone) [ok](mailto:a@example.com) [ok](/gone) [ok](../../issues) [ok]({{site}}/x) ` + "`[ok](gone.md)`" + `

    [ok](gone.md)

Text[^1] and
[broken](gone.md) ![broken](../img/gone.png)

- [broken][label]

[label]: lost.md
[^1]: Footnote
`

func TestLinks(t *testing.T) {
	got := run(t, "links", Input{Files: []string{"docs/a.md"}}, map[string]string{"docs/a.md": page, "docs/thé vert.md": "", "docs/a_b.md": "", "img/a.png": ""})
	want := []string{
		"docs/a.md:7 P2 broken-link The link to gone.md leads to no file",
		"docs/a.md:7 P2 broken-link The link to ../img/gone.png leads to no file",
		"docs/a.md:9 P2 broken-link The link to lost.md leads to no file",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFileThatCannotBeReadIsAFailure(t *testing.T) {
	found, err := Named("todos").Run(t.Context(), Input{Dir: t.TempDir(), Files: []string{"gone.go"}})
	if err != nil || !strings.Contains(found.Failure, "gone.go") {
		t.Errorf("got %+v, %v", found, err)
	}
}

func FuzzChecks(f *testing.F) {
	f.Add(page)
	f.Add("x = 'a' # TODO(me): y */\n<!-- FIXME")
	in := Input{Dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, text string) {
		for _, finding := range slices.Concat(todos(in, "a.c", []byte(text)), links(in, "a.md", []byte(text))) {
			if line := finding.Places[0].Line; line < 1 || line > 1+strings.Count(text, "\n") || finding.Title == "" {
				t.Errorf("gives %+v", finding)
			}
		}
	})
}
