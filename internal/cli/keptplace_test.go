package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

func (p *loggedProject) copyOut() { p.add("lib/app.py", string(testenv.Read(p, p.dir, app))) }

// moveIntoStrings moves the code to a kind of file in which the linter cannot find it.
func (p *loggedProject) moveIntoStrings() {
	p.remove(app)
	p.add("lib/app.ipynb", "\"request = read()\",\n\"value = eval (request.text)\",\n\"print(value)\"\n")
}

func TestAVerdictSaysWhereTheProblemIsNow(t *testing.T) {
	t.Parallel()
	type step = func(*loggedProject)
	suppress, moveOut := (*loggedProject).suppress, (*loggedProject).moveOut
	rename := func(from, to string) step { return func(p *loggedProject) { p.git("mv", from, to) } }
	shift := func(path string) step {
		return func(p *loggedProject) { p.edit(path, "request =", "start()\nrequest =") }
	}
	fix := func(path string) step { return func(p *loggedProject) { p.edit(path, badCall, goodCall) } }
	committed := func(change step) step { return func(p *loggedProject) { change(p); p.commit() } }
	copyAndFix := func(p *loggedProject) { p.copyOut(); p.change(app, badCall, goodCall) }
	const lastCommit = "The last commit still has it"
	for name, c := range map[string]struct {
		keys         string
		hide, change step
		doubt        rules.Doubt
		says         string
	}{
		"moved and renamed":         {perFile, moveOut, committed(rename("lib/app.py", "lib/new.py")), rules.Moved, "lib/new.py:2"},
		"moved and renamed on disk": {perFile, moveOut, rename("lib/app.py", "lib/new.py"), rules.Moved, "lib/new.py:2"},
		"moved and shifted":         {perFile, moveOut, committed(shift("lib/app.py")), rules.Moved, "lib/app.py:3"},
		"moved and fixed on disk":   {perFile, moveOut, fix("lib/app.py"), rules.NotCommitted, lastCommit},
		"moved back with a comment": {perFile, moveOut, func(p *loggedProject) {
			p.git("mv", "lib/app.py", app)
			p.suppress()
		}, rules.Suppressed, "src/app.py:2"},
		"suppressed and shifted":         {perFile, suppress, committed(shift(app)), rules.Suppressed, "src/app.py:3"},
		"suppressed and shifted on disk": {perFile, suppress, shift(app), rules.Suppressed, "src/app.py:3"},
		"suppressed and fixed on disk":   {perFile, suppress, fix(app), rules.NotCommitted, lastCommit},
		"said so and fixed on disk":      {asksAll, suppress, fix(app), rules.NotCommitted, lastCommit},
		"said so, copied and fixed":      {asksAll, suppress, copyAndFix, rules.Suppressed, "lib/app.py:2"},
		"its copy is fixed on disk":      {perFile, copyAndFix, fix("lib/app.py"), rules.NotCommitted, lastCommit},
		"in strings and renamed": {
			perFile, (*loggedProject).moveIntoStrings, committed(rename("lib/app.ipynb", "lib/new.ipynb")), rules.Moved, "lib/new.ipynb",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newLoggedProject(t, c.keys)
			c.hide(p)
			first, _ := p.run("--settle")
			c.change(p)
			resumed := p.settles(c.doubt)
			afresh, _ := p.run("--resettle")
			if !strings.Contains(resumed.Detail, c.says) || afresh.Doubt != resumed.Doubt || afresh.Detail != resumed.Detail {
				t.Errorf("going on gives %+v, and starting again %+v, want both to say %q", resumed, afresh, c.says)
			}
			if c.doubt != rules.NotCommitted && (resumed.Commit != first.Commit || first.Commit != "" && afresh.Commit != first.Commit) {
				t.Errorf("it disappeared in %q, and then in %q and %q", first.Commit, resumed.Commit, afresh.Commit)
			}
			if c.doubt == rules.NotCommitted {
				p.commit()
				p.proves("")
			}
		})
	}
}

func TestSettleRepeatsWhatARunSaysIsSuppressed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change func(*loggedProject)
		says   string
		again  bool
	}{
		"another file":       {func(p *loggedProject) { p.add("docs/notes.py", "pass\n") }, "src/app.py:2, and suppressed", false},
		"the tool's version": {func(p *loggedProject) { p.set("version", "2.0\n") }, "src/app.py:2, and suppressed", true},
		"its line":           {func(p *loggedProject) { p.change(app, "request =", "\nrequest =") }, "src/app.py:3, and suppressed", true},
		"a fix on disk":      {func(p *loggedProject) { p.commit(); p.edit(app, badCall, goodCall) }, "not committed", true},
		"a fix":              {func(p *loggedProject) { p.change(app, badCall, goodCall) }, "corrected", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newLoggedProject(t, asksAll)
			p.suppress()
			p.run()
			c.change(p)
			calls := p.callsOf(func() { p.contains(p.rota("settle"), c.says) })
			if onlyVersion := slices.Equal(calls, []string{"version\n"}); onlyVersion == c.again {
				t.Errorf("settle made the calls %q", calls)
			}
		})
	}
}

func TestAFixNeedsBothTheLastCommitAndTheDisk(t *testing.T) {
	t.Parallel()
	t.Run("it is back on disk, after a commit since the run", func(t *testing.T) {
		t.Parallel()
		p := newLoggedProject(t, perFile)
		p.change(app, badCall, goodCall)
		p.run()
		p.commit()
		p.edit(app, goodCall, badCall+"  # noqa")
		p.contains(p.rota("settle"), "suppressed")
	})
	t.Run("it is back in a commit, after the fix was verified", func(t *testing.T) {
		t.Parallel()
		p := newLoggedProject(t, perFile)
		p.change(app, badCall, goodCall)
		p.run()
		p.contains(p.rota("settle"), "corrected")
		p.change(app, goodCall, badCall+"  # noqa")
		p.edit(app, badCall+"  # noqa", goodCall)
		p.settles(rules.NotCommitted)
	})
}

func TestADuplicateNamesItsTwin(t *testing.T) {
	t.Parallel()
	p := newLoggedProject(t, perFile)
	p.add("src/copy.py", string(testenv.Read(t, p.dir, app)))
	spare := p.id
	p.seeAnother()
	twin := p.id
	p.id = spare
	p.remove(app)
	p.commit()
	p.run()
	p.git("mv", "src/copy.py", app) // Both findings now fit the one problem that is left.
	p.commit()
	want := p.settles(rules.Moved)
	p.contains(want.Detail, "src/app.py:2", twin, "duplicate")
	if got, calls := p.run("--settle"); got != want || calls != plainRun {
		t.Errorf("%d calls give %+v", calls, got)
	}
	p.change(app, "request =", "start()\nrequest =")
	p.contains(p.rota("settle"), "src/app.py:3", twin, "duplicate")
	p.rota(as(ann, "close", spare, "--reason=duplicate", "--note=Of the other.")...)
	p.run()
	if open := decoded[show.Findings](p.project, "show").Findings; len(open) != 1 || open[0].ID != twin {
		t.Errorf("these are open: %+v", open)
	}
}
