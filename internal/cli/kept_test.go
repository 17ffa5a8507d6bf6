package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// The linter logs each call in the folder $STATE, and reports eval except on a line with noqa. A file named lint.off turns
// it off, and it blames a line with SYNTAX. In a temporary checkout, it first runs the file "trouble" of that folder.
const loggingLinter = `case $1 in --version) echo version >> "$STATE/calls"; cat "$STATE/version"; exit;; --all) all=1; shift;; esac
echo "$(git rev-parse HEAD) all=$all" >> "$STATE/calls"
case $PWD in *rota-checkout-*) . "$STATE/trouble";; esac
test -e lint.off && exit 0
awk -v all="$all" '/SYNTAX/ { print FILENAME ":" FNR ": bad [syntax]" }
	/password/ && (all || !/noqa/) { print FILENAME ":" FNR ": " $0 " [secret]" }
	/password/ { print FILENAME ":" FNR ": " $0 " [long]" }
	/eval\(/ && (all || !/noqa/) { print FILENAME ":" FNR ": eval is unsafe [eval]" }' "$@"
`

const (
	app      = "src/app.py"
	badCall  = "value = eval(request.text)"
	goodCall = "value = int(request.text)"

	perFile = "per_file: true"
	asksAll = "per_file: true, ignore_suppressions: [--all]"
)

// A loggedProject has one finding, in the scope src, and counts the calls of its linter.
type loggedProject struct {
	*project
	state, id string
}

func newLoggedProject(t *testing.T, keys string, scopes ...string) *loggedProject {
	t.Helper()
	testenv.Program(t, "sh")
	testenv.Program(t, "awk")
	p := &loggedProject{state: testenv.Dir(t, map[string]string{"calls": "", "trouble": "", "version": "1.0\n"})}
	files := map[string]string{
		".review/catalog.yaml": catalogOf("lint", append([]string{"src"}, scopes...)...), ".review/lint.sh": loggingLinter,
		".review/rota.yaml": "checks:\n  lint: {run: [sh, .review/lint.sh, '{files}'], version: [sh, .review/lint.sh, --version], " +
			"files: '**/*.py', format: lines, config: [lint.cfg], broken_rules: [syntax], secret_rules: [secret], " + keys + "}\n",
		app: "request = read()\n" + badCall + "\nprint(value)\n", "src/other.py": "pass\n",
	}
	for _, scope := range scopes {
		files[scope+"/app.py"] = fmt.Sprintf("def %s():\n    return eval(%[1]s_text)\n", scope)
	}
	p.project = newProject(t, files)
	p.env = append(p.env, "STATE="+p.state)
	p.id = p.review().Findings[0].ID
	return p
}

func (p *loggedProject) set(name, content string) {
	testenv.Write(p, filepath.Join(p.state, name), content)
}

// callsOf returns the calls of the linter during a step.
func (p *loggedProject) callsOf(step func()) []string {
	p.set("calls", "")
	step()
	return slices.Collect(strings.Lines(string(testenv.Read(p, p.state, "calls"))))
}

// run returns the doubt that a run records for the finding, and how often it started the linter.
func (p *loggedProject) run(flags ...string) (doubt rules.Unsettled, calls int) {
	p.Helper()
	calls = len(p.callsOf(func() {
		for _, f := range p.review(flags...).Findings {
			if f.ID == p.id && f.Unsettled != nil {
				doubt = *f.Unsettled
			}
		}
	}))
	return doubt, calls
}

func (p *loggedProject) settles(want rules.Doubt) rules.Unsettled {
	p.Helper()
	doubt, _ := p.run("--settle")
	if doubt.Doubt != want {
		p.Fatalf("the doubt is %+v, want %q", doubt, want)
	}
	return doubt
}

// proves expects a run to prove that a commit fixed the finding. It returns how often it started the linter.
func (p *loggedProject) proves(fix string) (calls int) {
	p.Helper()
	doubt, calls := p.run("--settle")
	history := decoded[show.FindingHistory](p.project, "show", p.id)
	if history.Class != rules.Fixed || !strings.Contains(history.Note, fix) {
		p.Errorf("it is %s (%s) with the doubt %+v, want it fixed by %s", history.Class, history.Note, doubt, fix)
	}
	return calls
}

// goOnInClone commits everything, and moves the project to a fresh clone.
func (p *project) goOnInClone(flags ...string) {
	p.commit()
	clone := filepath.Join(p.TempDir(), "clone")
	p.git(append([]string{"clone", "-q", "--template=", "file://" + p.dir, clone}, flags...)...)
	p.dir = clone
}

func (p *loggedProject) change(path string, oldNew ...string) string {
	p.Helper()
	p.edit(path, oldNew...)
	return p.commit()
}

func (p *loggedProject) add(path, content string) {
	p.write(path, content)
	p.commit()
}

// seeAnother has a run see a second finding, which is the one to watch from then on.
func (p *loggedProject) seeAnother() {
	found := p.review().Findings
	p.id = found[slices.IndexFunc(found, func(f show.Finding) bool { return f.ID != p.id })].ID
}

func (p *loggedProject) suppress() { p.change(app, badCall, badCall+"  # noqa") }

func (p *loggedProject) moveOut() {
	p.write("lib/keep.txt", "")
	p.git("mv", app, "lib")
	p.commit()
}

// plainRun is how often a run that settles nothing starts the linter: for its version, and for its report.
const plainRun = 2

func TestADoubtIsKeptUntilItsFixIsProved(t *testing.T) {
	t.Parallel()
	fixIn := func(path string) func(*loggedProject) string {
		return func(p *loggedProject) string { return p.change(path, badCall, goodCall) }
	}
	for name, c := range map[string]struct {
		keys  string
		hide  func(*loggedProject)
		doubt rules.Doubt
		fix   func(*loggedProject) string // nil if none can be proved
	}{
		"the tool says that it is suppressed": {asksAll, (*loggedProject).suppress, rules.Suppressed, fixIn(app)},
		"a trial shows that it is suppressed": {perFile, (*loggedProject).suppress, rules.Suppressed, fixIn(app)},
		"the tool may read any file":          {"", (*loggedProject).suppress, rules.Suppressed, fixIn(app)},
		"it moved out of the scope":           {perFile, (*loggedProject).moveOut, rules.Moved, fixIn("lib/app.py")},
		"it was copied before it was fixed": {perFile, func(p *loggedProject) {
			p.add("lib/app.py", string(testenv.Read(p, p.dir, app)))
			p.change(app, badCall, goodCall)
		}, rules.Moved, func(p *loggedProject) string {
			fix := p.git("log", "-1", "--format=%H", "--", app)
			p.change("lib/app.py", badCall, goodCall)
			return fix
		}},
		"another file turns the tool off": {perFile, func(p *loggedProject) {
			p.write("lint.off", "")
			p.change(app, "print", "show")
		}, rules.Hidden, func(p *loggedProject) string {
			p.remove("lint.off")
			return p.change(app, badCall, goodCall)
		}},
		"today's check never reported it": {perFile, func(p *loggedProject) {
			p.change(".review/lint.sh", `/eval\(/`, `/exec\(/`)
		}, rules.Hidden, nil},
		"it was seen only before a commit": {perFile, func(p *loggedProject) {
			p.write("src/new.py", "size = eval(form)\n")
			p.seeAnother()
			p.remove("src/new.py")
		}, rules.Hidden, nil},
		"a commit that may have it does not parse": {perFile, func(p *loggedProject) {
			p.write("src/new.py", "size = eval(form)\n")
			p.seeAnother()
			p.remove("src/new.py")
			p.add("src/other.py", "SYNTAX\n")
			p.add("src/other.py", "pass\n")
		}, rules.NotReproduced, nil},
		"its commit was squashed away": {perFile, func(p *loggedProject) {
			p.edit(app, badCall, goodCall)
			p.git("commit", "-qa", "--amend", "--no-edit")
			p.goOnInClone()
		}, rules.NotReproduced, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newLoggedProject(t, c.keys)
			c.hide(p)
			want := p.settles(c.doubt)
			p.goOnInClone()
			for i, flags := range [][]string{{}, {"--settle"}} {
				p.add("docs/notes.py", fmt.Sprint(i))
				if got, calls := p.run(flags...); got != want || calls != plainRun {
					t.Errorf("with %v, %d calls give\n%+v, want\n%+v", flags, calls, got, want)
				}
			}
			if c.fix != nil {
				fix := c.fix(p)
				p.run()
				p.proves(fix)
			}
		})
	}
}

func TestADoubtIsWorkedOutAgainWhenWhatItRestsOnChanges(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		keys   string
		change func(*loggedProject)
		again  bool
	}{
		"the tool's version":     {perFile, func(p *loggedProject) { p.set("version", "2.0\n") }, true},
		"its configuration":      {perFile, func(p *loggedProject) { p.add("lint.cfg", "strict\n") }, true},
		"its script":             {perFile, func(p *loggedProject) { p.change(".review/lint.sh", "unsafe", "risky") }, true},
		"a key with no version":  {perFile, func(p *loggedProject) { p.change(".review/rota.yaml", "[secret]", "[secret, key]") }, true},
		"the file it moved to":   {perFile, func(p *loggedProject) { p.change("lib/app.py", "print", "show") }, true},
		"that file, on disk":     {perFile, func(p *loggedProject) { p.edit("lib/app.py", "print", "show") }, true},
		"the history":            {perFile, func(p *loggedProject) { p.git("commit", "-q", "--amend", "-m", "Reworded") }, true},
		"a file read with it":    {"", func(p *loggedProject) { p.add("src/other.py", "exit()\n") }, true},
		"a file read on its own": {perFile, func(p *loggedProject) { p.add("src/other.py", "exit()\n") }, false},
		"the scopes of its check": {perFile, func(p *loggedProject) {
			p.add(".review/catalog.yaml", catalogOf("lint", "src", "lib"))
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newLoggedProject(t, c.keys)
			p.moveOut()
			p.settles(rules.Moved)
			c.change(p)
			if doubt, calls := p.run("--settle"); doubt.Doubt != rules.Moved || calls > plainRun != c.again {
				t.Errorf("%d calls give %+v", calls, doubt)
			}
			p.commit()
			p.run("--settle")
			if _, calls := p.run("--settle"); calls != plainRun {
				t.Errorf("it then takes %d calls", calls)
			}
		})
	}
}

func TestAPassingTroubleIsTriedAgain(t *testing.T) {
	t.Parallel()
	for name, trouble := range map[string]string{"a crash": "exit 70", "a signal": "kill -KILL $$", "a time-out": "exec sleep 60"} {
		for _, where := range []string{"", "grep -q eval " + app + " && "} { // at every commit, or only at those that have it
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				p := newLoggedProject(t, map[string]string{"a time-out": "timeout: 3s"}[name])
				fix := p.change(app, badCall, goodCall)
				p.set("trouble", where+trouble)
				first := p.settles(rules.NotReproduced)
				if name != "a time-out" {
					p.commit()
					if again := p.settles(rules.NotReproduced); again != first {
						t.Errorf("as HEAD moves on, %+v becomes %+v", first, again)
					}
				}
				p.set("trouble", "")
				p.proves(fix)
			})
		}
	}
	t.Run("a missing tool", func(t *testing.T) {
		t.Parallel()
		installer := filepath.Join(t.TempDir(), "install")
		p := newLoggedProject(t, "setup: ['"+installer+"']")
		fix := p.change(app, badCall, goodCall)
		p.settles(rules.NotReproduced)
		if err := os.Symlink(testenv.Program(t, "true"), installer); err != nil {
			t.Fatal(err)
		}
		p.proves(fix)
	})
	t.Run("uncommitted work", func(t *testing.T) {
		t.Parallel()
		p := newLoggedProject(t, perFile)
		p.edit(app, badCall, goodCall)
		p.settles(rules.NotCommitted)
		p.proves(p.commit())
	})
	t.Run("a shallow clone", func(t *testing.T) {
		t.Parallel()
		p := newLoggedProject(t, perFile)
		p.commit()
		fix := p.change(app, badCall, goodCall)
		p.goOnInClone("--depth=1")
		p.settles(rules.NotReproduced)
		p.git("fetch", "-q", "--deepen=2") // This is short of the commit where it was last seen.
		p.proves(fix)
	})
	t.Run("a branch that was not fetched", func(t *testing.T) {
		t.Parallel()
		p := newLoggedProject(t, perFile)
		p.git("checkout", "-qb", "work")
		p.change(app, "print(value)\n", "print(value)\nmore = ask()\nsize = eval(more)\n")
		p.seeAnother()
		p.change(app, "eval(more)", "int(more)")
		p.git("checkout", "-q", "main")
		p.git("merge", "-q", "--squash", "work")
		fix := p.commit()
		p.goOnInClone("--single-branch")
		p.settles(rules.NotReproduced)
		p.git("fetch", "-q", "origin", "work:work")
		p.proves(fix)
	})
}

func TestADoubtOnATestIsKeptUntilItMayPass(t *testing.T) {
	t.Parallel()
	state := testenv.Dir(t, map[string]string{"calls": "", "skip": ""})
	runner := "echo >> " + state + "/calls\n[ -e " + state + "/skip ] && s=skip || s=pass\n" +
		strings.Replace(junitRunner, `cat "$@"`, `sed "s/maybe/$s/" "$@"`, 1)
	p := &loggedProject{project: scripted(t, "format: junit", runner, map[string]string{"src/a.txt": "good pass\nsum fail\n"}), state: state}
	p.id = p.review().Findings[0].ID
	fix := p.change("src/a.txt", "fail", "maybe")
	want := p.settles(rules.Hidden)
	p.add("README.md", "Unrelated.\n")
	if got, calls := p.run("--settle"); got != want || calls != 1 {
		t.Errorf("%d calls give %+v", calls, got)
	}
	for _, file := range []string{"lib/code.txt", "testdata/sum.json"} {
		p.add(file, "Any test may read this.\n")
		if got, calls := p.run("--settle"); got != want || calls == 1 {
			t.Errorf("after a change to %s, %d calls give %+v", file, calls, got)
		}
	}
	if err := os.Remove(filepath.Join(state, "skip")); err != nil { // What the test needs is installed.
		t.Fatal(err)
	}
	p.proves(fix)
}

func TestSettlingGoesOnFromWhereItStopped(t *testing.T) {
	t.Parallel()
	for _, keys := range []string{"", asksAll} {
		t.Run(keys, func(t *testing.T) {
			t.Parallel()
			p := newLoggedProject(t, keys)
			p.suppress()
			var between []string
			for i := range 4 {
				between = append(between, p.change(app, "request = ", fmt.Sprintf("step(%d)\nrequest = ", i)))
			}
			p.settles(rules.Suppressed)
			calls := p.callsOf(func() {
				p.change(app, "print", "show")
				p.settles(rules.Suppressed)
			})
			fix := p.change(app, badCall, goodCall)
			p.proves(fix)
			calls = append(calls, string(testenv.Read(t, p.state, "calls")))
			for _, commit := range between[:len(between)-1] {
				if strings.Contains(strings.Join(calls, ""), commit) {
					t.Errorf("the linter ran at %s again", commit)
				}
			}
		})
	}
}

func TestAWrongPlaceInTheRecordProvesNothing(t *testing.T) {
	t.Parallel()
	p := newLoggedProject(t, perFile)
	p.suppress()
	p.add("src/other.py", "limit = eval(os.environ['LIMIT'])  # noqa\nprint(limit)\n")
	p.settles(rules.Suppressed)
	const evidence = ".review/evidence/RR-2.json"
	place := regexp.MustCompile(`(?s)("rests_on".*?)src/app.py(.*?"line": ?)2`)
	text := string(testenv.Read(t, p.dir, evidence))
	if !place.MatchString(text) {
		t.Fatal(text)
	}
	p.write(evidence, place.ReplaceAllString(text, "${1}src/other.py${2}1"))
	p.change("src/other.py", "eval", "int")
	p.settles(rules.Suppressed)
}

func TestSettlingCanBeForced(t *testing.T) {
	t.Parallel()
	p := newLoggedProject(t, asksAll)
	p.moveOut()
	want := p.settles(rules.Moved)
	if calls := p.callsOf(func() { p.contains(p.rota("settle"), "moved") }); !slices.Equal(calls, []string{"version\n"}) {
		t.Errorf("settle made the calls %q", calls)
	}
	if calls := p.callsOf(func() { p.contains(p.rota("settle", p.id), "moved") }); len(calls) <= plainRun {
		t.Errorf("settle FINDING made the calls %q", calls)
	}
	if got, calls := p.run("--resettle"); got != want || calls <= plainRun+1 {
		t.Errorf("with --resettle, %d calls give %+v", calls, got)
	}
}

func TestADoubtIsKeptThroughSavedOutput(t *testing.T) {
	t.Parallel()
	for _, keys := range []string{perFile, asksAll} {
		p := newLoggedProject(t, keys)
		p.suppress()
		for i := range 3 {
			saved := t.TempDir()
			calls := p.callsOf(func() {
				p.rota("run", "--all", "--settle", "--save", saved)
				p.rota("run", "--all", "--load", saved)
			})
			if class := p.classOf(p.id); class != "suppressed" || i > 0 && len(calls) != plainRun {
				t.Errorf("with %s, run %d leaves it %s after the calls %q", keys, i, class, calls)
			}
		}
	}
}

func TestTheToolIsAskedWhatIsSuppressedWhenThatMayHaveChanged(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*loggedProject){
		"a file of the scope": func(p *loggedProject) { p.add("src/other.py", "exit()\n") },
		"that file, on disk":  func(p *loggedProject) { p.write("src/other.py", "exit()\n") },
		"the tool's version":  func(p *loggedProject) { p.set("version", "2.0\n") },
		"how it is asked":     func(p *loggedProject) { p.change(".review/rota.yaml", "[secret]", "[secret, key]") },
		"a report was supplied": func(p *loggedProject) {
			p.set("report", "ok\n")
			p.review("--from", "lint="+filepath.Join(p.state, "report"))
		},
		"someone verified a fix": func(p *loggedProject) {
			p.rota(as(bob, "fix", p.id, "--ref=by hand")...)
			p.rota(as(ann, "verify", p.id)...)
		},
		"a decision lapsed": func(p *loggedProject) {
			p.rota(as(ann, "close", p.id, "--reason=wont_fix", "--note=Later.", "--until=2027-03-05")...)
			p.run()
			p.now = p.now.AddDate(0, 0, 7)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newLoggedProject(t, asksAll)
			p.suppress()
			p.run()
			change(p)
			calls := p.callsOf(func() { p.review() })
			want := "suppressed"
			if strings.Contains(name, "verified") {
				want = "reopened"
			}
			if class := p.classOf(p.id); class != want || !strings.Contains(strings.Join(calls, ""), "all=1") {
				t.Errorf("it is %s after the calls %q", class, calls)
			}
		})
	}
}

func TestASuppressedSecretStaysHiddenWhenTheToolIsNotAsked(t *testing.T) {
	t.Parallel()
	p := newLoggedProject(t, asksAll)
	p.add("src/other.py", "password = 'hunter2'  # noqa\nsize = eval(form)\n")
	p.run()
	if _, calls := p.run(); calls != plainRun {
		t.Fatalf("it took %d calls", calls)
	}
	records := p.records()
	details := regexp.MustCompile(`(?s)"details".*"suppressions_known"`)
	asked, unasked := details.FindString(records["evidence/RR-2.json"]), details.FindString(records["evidence/RR-3.json"])
	if asked != unasked || !strings.Contains(asked, `"secret"`) {
		t.Errorf("the run that asked recorded %s, and the next one %s", asked, unasked)
	}
	if all := strings.Join(slices.Collect(maps.Values(records)), ""); strings.Contains(all, "hunter2") {
		t.Error("the records have the secret")
	}
}

func TestOneCallAtACommitServesEveryScope(t *testing.T) {
	t.Parallel()
	for name, broken := range map[string]bool{"all parse": false, "one does not parse": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newLoggedProject(t, perFile, "api", "web")
			p.rota("run", "repo:api", "repo:web")
			seen := p.git("rev-parse", "HEAD")
			for _, scope := range []string{"src", "api", "web"} {
				p.edit(scope+"/app.py", "eval(", "int(")
			}
			if broken {
				p.write("web/broken.py", "SYNTAX\n")
			}
			p.commit()
			calls := strings.Join(p.callsOf(func() { p.try("run", "--all", "--settle") }), "")
			open := decoded[show.Findings](p.project, "show").Findings
			if broken != (len(open) == 1 && open[0].ScopeID == "repo:web") || len(open) > 1 {
				t.Errorf("these are open: %+v", open)
			}
			if strings.Count(calls, "version") != 1 || strings.Count(calls, seen) != 1 {
				t.Errorf("want one call for the version, and one at %s:\n%s", seen, calls)
			}
		})
	}
}

func TestGitIsNotStartedForEachQuestion(t *testing.T) {
	t.Parallel()
	processes := func(commits int) (first, again int) {
		p := newLoggedProject(t, "")
		p.suppress()
		for i := range commits {
			p.add(fmt.Sprintf("docs/%d.txt", i), "Unrelated.\n")
		}
		count := func() int {
			trace := filepath.Join(t.TempDir(), "trace")
			traced := *p.project
			traced.env = append(slices.Clone(p.env), "GIT_TRACE="+trace)
			traced.rota("run", "--all", "--settle")
			return strings.Count(string(testenv.Read(t, trace)), "built-in: git ")
		}
		first = count()
		p.goOnInClone()
		return first, count()
	}
	few, fewAgain := processes(1)
	many, manyAgain := processes(12)
	if many != few || manyAgain != fewAgain || fewAgain > 12 {
		t.Errorf("after 1 commit git was started %d and then %d times, and after 12 commits %d and %d times", few, fewAgain, many, manyAgain)
	}
}

// suppressedInRuff returns a project with open and suppressed findings of ruff, and a function that counts its calls in a run.
func suppressedInRuff(tb testing.TB, open, suppressed int) (p *project, callsOfRun func() int) {
	tb.Helper()
	calls, bin := filepath.Join(tb.TempDir(), "calls"), tb.TempDir()
	counter := fmt.Sprintf("#!/bin/sh\necho >> '%s'\nexec '%s' \"$@\"\n", calls, testenv.Program(tb, "ruff"))
	if err := os.WriteFile(filepath.Join(bin, "ruff"), []byte(counter), 0o777); err != nil {
		tb.Fatal(err)
	}
	const files = 20
	content := map[string]string{".review/catalog.yaml": catalogOf("ruff", "src"), "ruff.toml": "lint.select = ['F401']\n"}
	for i := range open + suppressed {
		content[fmt.Sprintf("src/m%d.py", i%files)] += fmt.Sprintf("import unused%d\n", i)
	}
	p = newProject(tb, content)
	p.env = append(p.env, "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	p.rota("run", "--all")
	for i := range suppressed {
		p.edit(fmt.Sprintf("src/m%d.py", i%files), fmt.Sprintf("unused%d\n", i), fmt.Sprintf("unused%d  # noqa\n", i))
		p.commit()
	}
	p.rota("run", "--all", "--settle")
	return p, func() int {
		tb.Helper()
		testenv.Write(tb, calls, "")
		run := decoded[show.Runs](p, "run", "--all", "--settle").Runs[0]
		unsettled := slices.DeleteFunc(run.Findings, func(f show.Finding) bool { return f.Unsettled == nil })
		if run.Open.Present != open || len(unsettled) != suppressed {
			tb.Errorf("%+v are open, and %d unsettled", run.Open, len(unsettled))
		}
		return len(testenv.Read(tb, calls))
	}
}

func TestRuffIsStartedTwiceIfNothingChanged(t *testing.T) {
	t.Parallel()
	p, callsOfRun := suppressedInRuff(t, 40, 3)
	p.write("tools/other.py", "import os  # noqa\n")
	p.goOnInClone()
	if calls := callsOfRun(); calls != plainRun {
		t.Errorf("it was started %d times", calls)
	}
}

// BenchmarkSettleWithNoChange counts the calls of the linter in a run with --settle, each in a fresh
// clone with a new commit outside the scope. The scope has 2,000 open findings and 20 suppressed ones.
func BenchmarkSettleWithNoChange(b *testing.B) {
	p, callsOfRun := suppressedInRuff(b, 2000, 20)
	calls := 0
	for b.Loop() {
		b.StopTimer()
		p.write("notes.txt", p.git("rev-parse", "HEAD"))
		p.goOnInClone()
		b.StartTimer()
		calls += callsOfRun()
	}
	b.ReportMetric(float64(calls)/float64(b.N), "linter-calls/run")
}
