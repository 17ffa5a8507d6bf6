package cli

import (
	"maps"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

// The check reports an import of os that nothing uses, unless a comment on or above
// its line has "PASS" or "disable" in it. As ruff does, it obeys files beside the code.
const importCheck = `for file; do
	case $file in */old/*) continue;; esac
	grep -qs "$file" settings.ini && continue
	awk '/^ *import os/ && (last $0) !~ /PASS|disable|noqa/ && !region { at = FNR } /os\./ { used = 1 } /lint-disable/ { region = 1 } { last = /^#/ ? $0 : "" }
		END { if (at && !used) print FILENAME ":" at ": unused [F401]" }' "$file"
done`

func TestSettlingTellsHiddenFindingsFromFixedOnes(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "awk")
	const code = "import os\nimport sys  # noqa: F401\n\n\ndef main():\n    return 1\n\n\nmain()\n"
	remove := func(p *project) { p.edit("src/a.txt", "import os\n", "") }
	comment := func(p *project, path, text string) { p.edit(path, "import os", "import os  # "+text) }
	for name, c := range map[string]struct {
		change func(*project)
		want   string
	}{
		"a comment of some unknown tool":         {func(p *project) { comment(p, "src/a.txt", "PASS") }, "suppressed"},
		"such a comment above the line":          {func(p *project) { p.write("src/a.txt", "# some-tool: disable=x\n"+code) }, "suppressed"},
		"a suppression taken from the next line": {func(p *project) { p.edit("src/a.txt", "\nimport sys", "") }, "suppressed"},
		"a suppression that git will not show": {func(p *project) {
			p.write(".gitattributes", "*.txt -diff\n")
			p.commit()
			comment(p, "src/a.txt", "noqa")
		}, "suppressed"},
		"a rewrite into a new file, suppressed": {func(p *project) {
			p.git("rm", "-q", "src/a.txt")
			p.write("src/b.txt", "import os as system  # noqa\n")
		}, "suppressed"},
		"a rename into an excluded folder, with the line edited": {func(p *project) {
			p.git("mv", "src/a.txt", "src/old/")
			p.edit("src/old/a.txt", "import os", "import os as system")
		}, "moved"},
		"a move into a region that is silenced": {func(p *project) {
			p.write("src/a.txt", code+"# lint-disable\n")
			p.commit()
			p.write("src/a.txt", strings.TrimPrefix(code, "import os\n")+"# lint-disable\nimport os\n")
		}, "moved"},
		"a copy, and later a deletion": {func(p *project) {
			p.write("attic/a.txt", code)
			p.commit()
			p.git("rm", "-q", "src/a.txt")
		}, "moved"},
		"a move out of the scope that gains a comment": {func(p *project) { remove(p); p.write("attic/b.txt", "import os  # for later\n") }, "moved"},
		"a setting, beside an edit of the file": {func(p *project) {
			p.write("settings.ini", "./src/a.txt src/a.txt")
			p.edit("src/a.txt", "import os", "import os as system")
		}, "hidden"},
		"a file that git now ignores": {func(p *project) {
			p.git("rm", "-qf", "src/a.txt")
			p.write(".gitignore", "/src/a.txt\n")
		}, "hidden"},

		"a fix beside other files": {func(p *project) { p.edit("src/a.txt", "return 1", "return os.sep"); p.write("NEWS", "Fixed.") }, "fixed"},
		"a fix and a rename": {func(p *project) {
			p.edit("src/a.txt", "return 1", "return os.sep")
			p.git("mv", "src/a.txt", "src/b.txt")
		}, "fixed"},
		"a fix, as another file gains a use":  {func(p *project) { remove(p); p.edit("src/keep.txt", "x = 1", "import os\nx = os.sep") }, "fixed"},
		"a fix that has a comment of its own": {func(p *project) { p.edit("src/a.txt", "return 1", "return os.sep  # as on Windows") }, "fixed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The script is in a workspace that git ignores, as on a records branch.
			p := newProject(t, map[string]string{
				"src/a.txt": code, "src/keep.txt": "x = 1\n", "src/old/keep.txt": "", ".review/.gitignore": "*", ".review/check.sh": importCheck,
				".review/catalog.yaml": catalogOf("imports", "src"),
				".review/rota.yaml":    "checks: {imports: {run: [sh, .review/check.sh, '{files}'], files: '**/*.txt', format: lines}}",
			})
			id := p.review().Findings[0].ID
			c.change(p)
			p.commit()
			p.expect(p.review("--settle"), outcomes{id: c.want})
		})
	}
}

func TestAProvedFixThatIsUndoneAndSilencedDoesNotCount(t *testing.T) {
	t.Parallel()
	p := newLintedProject(t, python)
	p.edit(p.file, p.bad, p.fixed)
	p.commit()
	p.review()
	p.rota("settle")
	p.edit(p.file, p.fixed, p.bad+"  # noqa")
	p.expect(p.review("--settle"), p.only(p.unique, "suppressed"))
	p.commit()
	p.expect(p.review(), p.only(p.unique, "suppressed"))
}

func TestFindingsWithNoLineOrNoRule(t *testing.T) {
	t.Parallel()
	settles := func(files map[string]string, change func(*project), want string) {
		t.Helper()
		p := newProject(t, files)
		id := p.review().Findings[0].ID
		change(p)
		p.commit()
		p.expect(p.review("--settle"), outcomes{id: want})
	}
	exits := map[string]string{
		"src/a.txt": "BAD\n", ".review/catalog.yaml": catalogOf("exits", "src"),
		".review/rota.yaml": `checks: {exits: {run: [sh, -c, '! grep -x BAD src/a.txt']}}`,
	}
	settles(maps.Clone(exits), func(p *project) { p.write("src/a.txt", "BAD  # noqa\n") }, "suppressed")
	settles(exits, func(p *project) { p.write("src/a.txt", "good\n") }, "fixed")
	settles(map[string]string{"src/a.md": "![](../art/b.png)\n", ".review/catalog.yaml": catalogOf("links", "src")},
		func(p *project) { p.write("art/b.png", "") }, "fixed")

	p := newLintedProject(t, golang)
	p.edit(p.file, p.bad, p.fixed)
	p.write("src/b.go", "package a\n\nfunc Four(b bool) bool { return b || b }\n")
	p.commit()
	want := p.only(p.unique, "fixed")
	want["new"] = "+"
	p.expect(p.review("--settle"), want)
}

func TestACrashMessageIsNotACleanReport(t *testing.T) {
	t.Parallel()
	p := scripted(t, "format: lines", grepBad, map[string]string{"src/a.txt": "", "crash": "sh: lint: command not found\n", "clean": "All good.\n"})
	p.refused(exitCannotRun, "command not found", "run", "repo:src", "--from=script=crash")
	p.review("--from=script=clean")
}
