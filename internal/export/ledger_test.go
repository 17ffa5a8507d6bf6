package export

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// ledgerAdditions are what the ledger has gained since format 1.
var ledgerAdditions = []string{
	"ledger.reason: rule_retired",                                 // The export keeps and counts these, because figures depend on them.
	"ledger.type: withdrawal", "ledger.decision", "ledger: allOf", // It rewrites these.
}

func statesIn(t *testing.T, dir string, at time.Time) (states []status.State) {
	t.Helper()
	records, err := workspace.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	h, problems, err := audit.Run(records, audit.Options{AsOf: at})
	if err != nil || !audit.Passes(problems, true) {
		t.Fatal(err, problems)
	}
	for _, f := range h.Findings() {
		states = append(states, status.Of(h, f).State)
	}
	return states
}

func TestWithdrawalsAreExportedAsDecisionsThatHaveLapsed(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint", "tests")))
		run := func(seen ...string) { w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint(seen...)}) }
		runs := func() {
			for range random.IntN(3) {
				run([]string{"a"}[:random.IntN(2)]...)
			}
		}
		run("a")
		for range 1 + random.IntN(2) {
			decision := w.Close("a", rules.FalsePositive, "It is a constant.", 30*random.IntN(2))
			runs()
			line := rules.Line{Type: rules.Withdrawal, Fingerprint: "a", By: "project owner", Decision: decision.ID, Note: "It is not."}
			if random.IntN(2) == 0 { // It is made on a branch, and merged after more runs.
				line.At = rules.At(w.Now)
				runs()
			}
			w.Record(line)
			runs()
			w.Wait(1)
		}
		dir := testenv.Dir(t, w.Files())
		result, out := exported(t, dir)
		if refused := refusedByFormat1(t, out); refused != nil || result.Withdrawals == 0 {
			t.Fatalf("seed %d: of %+v, format 1 refuses %v", seed, result, refused)
		}
		before, after := statesIn(t, dir, w.Now), statesIn(t, out, w.Now)
		if !slices.Equal(before, after) || before[0] >= status.FixedUnproven {
			t.Errorf("seed %d: the states were %v, and are %v", seed, before, after)
		}
	}
}
