package settle_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/settle"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// The linter reports each call of eval, except on a line with noqa. A file named
// lint.off turns it off, and a line with CRASH makes it fail.
const linter = `test -e lint.off && exit 0
awk '/CRASH/ { exit 3 } /eval\(/ && !/noqa/ { print FILENAME ":" FNR ": eval is unsafe" }' "$@"
`

const (
	app       = "src/app.py"
	badLine   = "value = eval(request.text)"
	fixedLine = "value = int(request.text)"
)

// appWith returns the content of the app's file, with one line in the middle.
func appWith(line string) string { return "request = read()\n" + line + "\nprint(value)\n" }

// A project is a git repository whose scope src had one finding in its first commit.
type project struct {
	*testing.T
	dir string
	settle.Request
}

func newProject(t *testing.T) *project {
	t.Helper()
	for _, program := range []string{"git", "sh", "awk"} {
		testenv.Program(t, program)
	}
	p := &project{T: t, dir: testenv.Dir(t, map[string]string{".review/lint.sh": linter})}
	p.git("init", "-q")
	p.commit("first", app, appWith(badLine))

	lint := rules.CheckConfig{Run: []string{"sh", ".review/lint.sh", "{files}"}, Files: "**/*.py", Format: "lines"}
	config := rules.Config{Checks: map[string]rules.CheckConfig{"lint": lint}}
	var err error
	if p.Check, err = check.Resolve("lint", config); err != nil {
		t.Fatal(err)
	}
	p.Scope = source.ScopeOf(rules.Scope{ID: "repo:src", Kind: rules.RepoPath, Selector: "src"}, new(rules.Catalog).Divide(config))
	p.Progress, p.Reviewed = func(string) {}, p.Scope.Holds
	p.see(app)
	return p
}

// see says that a run has just seen the last finding of a file, which is the one to settle.
func (p *project) see(path string) {
	p.Helper()
	folder := p.open()
	p.Known = track.Baseline(p.Scope.ID, folder.Run(p.Context(), p.Check, p.Scope, p.Now).Sightings, folder.Head)
	for _, k := range slices.Backward(p.Known) {
		if k.Path == path {
			p.Gone = []settle.Gone{{Fingerprint: k.Fingerprint, Details: k.Details, Seen: revision.AtCommit(folder.Head)}}
			return
		}
	}
	p.Fatal("there is no finding in", path)
}

// seeOnBranch commits the app with more lines on a branch, has a run see it there, and goes back.
func (p *project) seeOnBranch(lines string) {
	p.commit("bob", app, appWith(fixedLine))
	p.git("checkout", "-qb", "work")
	p.commit("bob", app, appWith(fixedLine)+lines)
	p.see(app)
	p.git("checkout", "-q", "-")
}

func (p *project) git(args ...string) string {
	p.Helper()
	identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.org"}
	cmd := exec.CommandContext(p.Context(), "git", append(identity, args...)...) //nolint:gosec // The arguments are the test's own.
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (p *project) write(path, content string) { testenv.Write(p, filepath.Join(p.dir, path), content) }

// commit writes pairs of a path and its content, commits everything as author@example.org, and returns the commit's id.
func (p *project) commit(author string, files ...string) string {
	for ; len(files) > 0; files = files[2:] {
		p.write(files[0], files[1])
	}
	p.git("add", "-A")
	p.git("commit", "-qm", "An edit", "--author", author+" <"+author+"@example.org>")
	return p.git("rev-parse", "HEAD")
}

func (p *project) open() *source.Folder {
	p.Helper()
	folder, err := source.Open(p.Context(), filepath.Join(p.dir, ".review"))
	if err != nil {
		p.Fatal(err)
	}
	return folder
}

// missNow says that a run has just missed the finding, and returns the project's past.
func (p *project) missNow() *source.Past {
	p.Helper()
	past := p.open().Past()
	p.Cleanup(func() {
		if err := past.Close(); err != nil {
			p.Error(err)
		}
	})
	var err error
	if p.Missed, err = past.Version(p.Context(), p.Scope); err != nil {
		p.Fatal(err)
	}
	return past
}

func (p *project) settle() settle.Verdict {
	past := p.missNow()
	return settle.Settle(p.Context(), past, p.Request)[p.Gone[0].Fingerprint]
}

func (p *project) wantOpen(got settle.Verdict, reason rules.Doubt, detail string) {
	p.Helper()
	if got.Commit != "" || got.Unsettled == nil || got.Unsettled.Doubt != reason || !strings.Contains(got.Unsettled.Detail, detail) {
		p.Errorf("got the fix %q and the reason %+v, want %q with %q", got.Commit, got.Unsettled, reason, detail)
	}
}

func TestARealFixNamesItsCommitAndAuthor(t *testing.T) {
	for name, history := range map[string]func(p *project) (fix string){
		"among other commits": func(p *project) string {
			p.commit("bob", app, "import os\n"+appWith(badLine))
			fix := p.commit("ann", app, "import os\n"+appWith(fixedLine))
			p.commit("bob", "src/other.py", "print(1)\n")
			return fix
		},
		"together with a change of another kind of file": func(p *project) string {
			return p.commit("ann", app, appWith(fixedLine), "README.md", "No eval.\n")
		},
		"after an earlier fix was reverted": func(p *project) string {
			p.commit("bob", app, appWith(fixedLine))
			p.commit("bob", app, appWith(badLine))
			return p.commit("ann", app, appWith(fixedLine))
		},
		"in a commit that does not parse": func(p *project) string {
			fix := p.commit("ann", app, appWith(fixedLine)+"CRASH\n")
			p.commit("bob", app, appWith(fixedLine))
			return fix
		},
		"after a commit that does not parse": func(p *project) string {
			p.commit("bob", app, appWith(badLine)+"CRASH\n")
			return p.commit("ann", app, appWith(fixedLine))
		},
		"after it was suppressed for a while": func(p *project) string {
			p.commit("bob", app, appWith(badLine+"  # noqa"))
			return p.commit("ann", app, appWith(fixedLine))
		},
		"after it moved out of the scope": func(p *project) string {
			p.git("mv", "src", "lib")
			p.commit("bob")
			return p.commit("ann", "lib/app.py", appWith(fixedLine))
		},
		"as it moves out of the scope": func(p *project) string {
			p.git("mv", "src", "lib")
			return p.commit("ann", "lib/app.py", appWith(fixedLine))
		},
		"beside an unrelated finding and an unrelated suppression": func(p *project) string {
			return p.commit("ann", app, appWith(fixedLine)+"import os  # noqa\n", "lib/b.py", "LIMITS = eval(os.environ['LIMITS'])\n")
		},
		"after the commit where it was last seen is lost": func(p *project) string {
			p.git("commit", "-q", "--amend", "-m", "Squashed")
			p.git("reflog", "expire", "--expire=now", "--all")
			p.git("prune")
			return p.commit("ann", app, appWith(fixedLine))
		},
		"on a branch that brought it, and is squashed": func(p *project) string {
			p.seeOnBranch("more = ask()\nsize = eval(more)\n")
			return p.commit("ann", app, appWith(fixedLine)+"more = ask()\nsize = int(more)\n")
		},
		"with the old code quoted in a document": func(p *project) string {
			return p.commit("ann", app, appWith(fixedLine), "NEWS.md", "CRASH\n"+appWith(badLine))
		},
		"by deleting the line": func(p *project) string { return p.commit("ann", app, appWith("")) },
		"by deleting the file": func(p *project) string {
			p.git("rm", "-q", app)
			return p.commit("ann")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			want := settle.Verdict{Commit: history(p), Author: "ann@example.org", Code: rules.Corrected}
			if strings.Contains(name, "deleting") {
				want.Code = rules.Deleted
			}
			if got := p.settle(); got != want {
				t.Errorf("got %+v with the reason %+v, want %+v", got, got.Unsettled, want)
			}
		})
	}
}

func TestAFindingThatIsNotFixedStaysOpen(t *testing.T) {
	for name, c := range map[string]struct {
		history func(p *project)
		reason  rules.Doubt
		detail  string
	}{
		"a suppression is added": {
			func(p *project) { p.commit("ann", app, appWith(badLine+"  # noqa")) },
			rules.Suppressed, "still at src/app.py:2",
		},
		"the line is moved out of the scope": {
			func(p *project) { p.commit("ann", app, appWith("value = parse()"), "lib/parse.py", badLine+"\n") },
			rules.Moved, "now at lib/parse.py:1",
		},
		"the file is renamed out of the scope": {
			func(p *project) {
				p.git("mv", "src", "lib")
				p.commit("ann")
			},
			rules.Moved, "now at lib/app.py:2",
		},
		"the code is moved to a file that the linter does not read, and edited": {
			func(p *project) { p.commit("ann", app, "", "lib/app.txt", appWith("number = eval(request.text)")) },
			rules.Moved, "now at lib/app.txt:2",
		},
		"the code is edited bit by bit after it left the scope": {
			func(p *project) {
				p.git("mv", "src", "lib")
				p.commit("ann")
				p.commit("ann", "lib/app.py", appWith("total = eval(form.body)"))
				p.commit("ann", "lib/app.py", "form = parse()\ntotal = eval(form.body)\nshow(total)\n")
			},
			rules.Moved, "lib/app.py",
		},
		"the code is deleted, and later added elsewhere": {
			func(p *project) {
				p.commit("ann", app, "")
				p.commit("ann", "lib/app.py", appWith(badLine))
			},
			rules.Moved, "now at lib/app.py:2",
		},
		"the code is moved into a template that the linter cannot parse": {
			func(p *project) { p.commit("ann", app, "keep()\n", "lib/app.j2", "CRASH\n"+appWith(badLine)) },
			rules.Moved, "may now be in lib/app.j2",
		},
		"it is on a branch that is not merged": {
			func(p *project) {
				p.seeOnBranch("size = eval(value)\n")
				p.commit("ann", app, appWith(fixedLine)+"size = len(value)\n")
			},
			rules.NotReproduced, "is not in this branch",
		},
		"the linter is turned off": {
			func(p *project) { p.commit("ann", "lint.off", "") },
			rules.Hidden, "changed no file that lint reads",
		},
		"the linter is turned off in a commit that also edits the line": {
			func(p *project) { p.commit("ann", "lint.off", "", app, appWith("value = eval(request.body)")) },
			rules.Hidden, "such as lint.off",
		},
		"the file is only ignored by git": {
			func(p *project) {
				p.git("rm", "-q", "--cached", app)
				p.commit("ann", ".gitignore", "app.py\n")
			},
			rules.Hidden, "only ignored",
		},
		"the fix is not committed": {
			func(p *project) { p.write(app, appWith(fixedLine)) },
			rules.NotCommitted, "commit the change",
		},
		"a run missed it although nothing changed": {
			func(*project) {},
			rules.Intermittent, "reports it again",
		},
		"the only commit that had it is lost": {
			func(p *project) {
				p.write(app, appWith(fixedLine))
				p.git("commit", "-qa", "--amend", "--no-edit")
				p.git("reflog", "expire", "--expire=now", "--all")
				p.git("prune")
			},
			rules.NotReproduced, "does not have commit",
		},
		"the linter crashes": {
			func(p *project) { p.commit("ann", app, appWith("CRASH")) },
			rules.NotReproduced, "no complete report",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			c.history(p)
			p.wantOpen(p.settle(), c.reason, c.detail)
		})
	}
}

func TestAProvedFixIsJudgedAgainIfItMayBeUndone(t *testing.T) {
	for name, c := range map[string]struct {
		later  func(p *project)
		reason rules.Doubt // "" if the fix still holds
		detail string
	}{
		"another line is edited": {later: func(p *project) { p.commit("bob", app, appWith(fixedLine)+"exit()\n") }},
		"another file is edited": {later: func(p *project) {
			p.Progress = func(commit string) { p.Error("the check ran at", commit) }
			p.commit("bob", "src/other.py", "exit()\n")
		}},
		"the line is back with a suppression": {
			func(p *project) { p.commit("bob", app, appWith(badLine+"  # noqa")) },
			rules.Suppressed, "still at src/app.py:2",
		},
		"the same, but not committed": {
			func(p *project) { p.write(app, appWith(badLine+"  # noqa")) },
			rules.Suppressed, "still at src/app.py:2",
		},
		"the line is back and the linter is off": {
			func(p *project) { p.commit("bob", app, appWith(badLine), "lint.off", "") },
			rules.Hidden, "such as lint.off",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			want := settle.Verdict{Commit: p.commit("ann", app, appWith(fixedLine)), Author: "ann@example.org"}
			p.Gone[0].Proved = new(want)
			c.later(p)
			want.Code = rules.Corrected
			if got := p.settle(); c.reason != "" {
				p.wantOpen(got, c.reason, c.detail)
			} else if got != want {
				t.Errorf("got %+v with the reason %+v", got, got.Unsettled)
			}
		})
	}
}
