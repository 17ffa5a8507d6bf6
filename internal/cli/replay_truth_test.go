package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules/audit"
)

// Set HISTORIES=20 to play more of them.
func TestSlowAReplayEndsAsRunsOnThoseDatesWould(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "ruff")
	histories, _ := strconv.Atoi(os.Getenv("HISTORIES"))
	for seed := range uint64(max(2, histories)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			p, code := randomPast(t, seed)
			killed, byHand := p.copy(), p.copy()
			flags := []string{fromFebruary, "--every=4"}
			p.rota(append([]string{"replay"}, flags...)...)
			p.expectValid()
			want := p.auditedHistory()
			expectTheTruth(t, want, code)

			byHand.runOnDatesOf(want)
			p.expectEqual(withIDs(want), withIDs(byHand.auditedHistory()))

			killed.killReplayWhen(func(h *audit.History) bool { return len(h.Reviews()) > want.Replay().Runs*2/3 }, flags...)
			killed.rota("replay")
			killed.expectValid()
			p.expectEqual(p.logged(), killed.logged())
			p.expectEqual(withIDs(want), withIDs(killed.auditedHistory()))
		})
	}
}

// randomPast returns a month of commits in which problems are added, fixed, moved and suppressed.
func randomPast(t *testing.T, seed uint64) (oldProject, *codebase) {
	t.Helper()
	catalog := strings.Replace(catalogOf("ruff, todos", "a", "b", "c", "."), "scopes:", "nested: true\nscopes:", 1)
	p := newOldProject(t, catalog, "format: lines", grepBad)
	k := &knownHistory{codebase: &codebase{Rand: rand.New(rand.NewPCG(seed, 15)), files: map[string][]*function{}}, scopes: map[string]string{}}
	p.write("ruff.toml", "lint.select = ['S307', 'E711', 'E722', 'T201']\n")
	for _, folder := range reviewedFolders {
		p.write(folder+"/__init__.py", "# TODO: say what "+folder+" is for\n")
		for i := range 6 {
			k.add(fmt.Sprintf("%s/m%d.py", folder, i%3))
		}
	}
	var written []string
	for day := range 28 {
		for _, file := range written {
			p.remove(file)
		}
		written = k.paths()
		for _, file := range written {
			text, _ := k.text(file)
			p.write(file, text)
		}
		p.commitOn(day)
		if day < 27 {
			k.change()
			k.change()
		}
	}
	return p, k.codebase
}

func (p oldProject) copy() oldProject {
	p.Helper()
	copied := *p.project
	copied.dir, copied.temp = p.TempDir(), p.TempDir()
	copied.env = append(slices.Clip(copied.env), "TMPDIR="+copied.temp)
	if err := os.CopyFS(copied.dir, os.DirFS(p.dir)); err != nil {
		p.Fatal(err)
	}
	return oldProject{&copied}
}

// runOnDatesOf checks out the commit of each of a history's runs, and runs its scope with the clock at its date.
func (p oldProject) runOnDatesOf(h *audit.History) {
	p.Helper()
	for _, run := range h.Reviews() {
		p.git("checkout", "-q", revision.Version(run.TargetVersion).Commit())
		p.now = run.ReviewedAt.UTC()
		p.rota("run", run.ScopeID, "--settle")
	}
}

func withIDs(h *audit.History) []string {
	all := lives(h)
	for _, f := range h.Findings() {
		all = append(all, fmt.Sprint(f.ID, " in ", f.Scope.ID, " is ", status.Of(h, f).Class))
	}
	return all
}

// expectTheTruth fails unless the findings that are present are the problems that the code has, and some were fixed.
func expectTheTruth(t *testing.T, h *audit.History, code *codebase) {
	t.Helper()
	present := map[*function]int{}
	for _, f := range status.In(h, status.Present) {
		if details := f.Last().Details; filepath.Base(details.Path) != "__init__.py" {
			_, problems := code.text(details.Path)
			present[problems[details.Line]]++
		}
	}
	for _, f := range code.functions {
		// Ruff allows a bare except that raises again.
		if reported := f.live() && !f.suppressed && f.kind.rule != "E722"; reported != (present[f] == 1) {
			t.Errorf("%s in %s has %d findings", f.name, f.file, present[f])
		}
	}
	if len(status.In(h, status.Fixed)) == 0 || len(present) == 0 {
		t.Error("the history has no fix, or nothing open")
	}
}
