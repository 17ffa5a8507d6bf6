package show_test

import (
	"slices"
	"testing"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func TestViewsSayWhatWasReplayed(t *testing.T) {
	const made = `"2026-04-13T06:00:00Z"`
	h := audited(t, sample.Replayed(1, 6))
	first, last := show.RunOf(h, h.Reviews()[0]), show.RunOf(h, h.Reviews()[11])
	says(t, first, show.Text, "at 2026-04-13T06:00:00Z. It stands for 2026-03-02T06:01:00Z, when no review took place.")
	says(t, first, show.JSON, `"reviewed_at": "2026-03-02T06:01:00Z"`, `"replayed_at": `+made)
	says(t, last, show.Text, "Reviewed commit")

	oldest := show.FindingHistoryOf(h, h.Findings()[0], nil)
	says(t, oldest, show.Text, "RR-1 new (replayed)", "RR-11 still open Next:")
	says(t, oldest, show.JSON, `"scope_id": "repo:api", "replayed_at": `+made)
	i := slices.IndexFunc(h.Findings(), func(f *audit.Finding) bool { return f.Last().Class == rules.Fixed })
	fixed := show.FindingHistoryOf(h, h.Findings()[i], nil)
	says(t, fixed, show.Text, "verified "+fixed.Ledger[0].ID+" (replayed)")
	says(t, fixed, show.JSON, `"replayed": true`)

	h = audited(t, sample.Replaying(1, 6))
	scope := show.ScopeOf(h, h.Scopes()[0], nil, nil, nil)
	says(t, scope, show.Text, "repo:api: never reviewed", " (replayed) Open findings")
	says(t, scope, show.JSON, `"last_run_replayed_at": `+made)
}
