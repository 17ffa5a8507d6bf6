package export

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// busy has five runs of a hundred findings, of which some are new, fixed or gone each time.
func busy(format int) *sample.Workspace {
	w := withChecks(nil)
	w.Config.Format = format
	name := func(n int) string { return fmt.Sprint("finding-", n) }
	for first := 0; first < 15; first += 3 {
		var names []string
		for n := range 100 {
			names = append(names, name(first+n))
		}
		runs(w, sample.Lint(names...))
		w.Verify(w.Fix(name(first)), rules.Worker)
	}
	return w
}

func TestTheExportIsWhatFormat1WouldHaveWritten(t *testing.T) {
	t.Parallel()
	dir := testenv.Dir(t, busy(2).Files())
	if refused := refusedByFormat1(t, dir); len(refused) != 9 {
		t.Fatalf("of the workspace, format 1 refuses %v", refused)
	}
	_, out := exported(t, dir)
	expectFiles(t, out, testenv.Files(t, testenv.Dir(t, busy(1).Files())))
	if refused := refusedByFormat1(t, out); refused != nil {
		t.Errorf("format 1 refuses %v", refused)
	}
}

func TestAnyHistoryIsExportedAsIfItWereWrittenInFull(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		w := sample.Large(seed, 3, 2, 40)
		want := testenv.Files(t, testenv.Dir(t, w.Files()))
		w.AllAsChanges = true
		dir := testenv.Dir(t, w.Files())
		if maps.Equal(want, testenv.Files(t, dir)) {
			t.Fatal("no run is stored as its changes")
		}
		_, out := exported(t, dir)
		expectFiles(t, out, want)
	}
}

func TestWhatRestsOnAMissingFileIsLeftOutAndNamed(t *testing.T) {
	t.Parallel()
	files, want := busy(2).Files(), testenv.Files(t, testenv.Dir(t, busy(1).Files()))
	leftOut := map[string]show.Omission{}
	for _, name := range []string{"runs/RR-3.json", "evidence/RR-3.json"} {
		delete(files, name)
		delete(want, name)
		for _, later := range []string{"RR-4", "RR-5"} {
			later = strings.Replace(name, "RR-3", later, 1)
			leftOut[later] = show.BrokenChain
			delete(want, later)
		}
	}
	result, out := exported(t, testenv.Dir(t, files))
	expectFiles(t, out, want)
	if diff := cmp.Diff(leftOut, result.LeftOut); diff != "" || result.Runs != 2 {
		t.Errorf("it wrote %d runs, and left out (-want +got):\n%s", result.Runs, diff)
	}
}
