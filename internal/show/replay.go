package show

import (
	"slices"
	"time"

	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Replay is what rota replay has put in the log.
type Replay struct {
	From         rules.Time `json:"from,omitzero"`
	To           rules.Time `json:"to,omitzero"`
	Dates        int        `json:"dates"`
	ReplayedRuns int        `json:"replayed_runs"`
	RunsAtHead   int        `json:"runs_at_head"`
	Open         rules.Open `json:"open"`
	Fixed        int        `json:"fixed"`
	// Incomplete has the checks that gave no complete report in some runs.
	Incomplete []IncompleteCheck `json:"incomplete_checks"`
}

// An IncompleteCheck counts the runs in which a check did not run or was partial, either in the past or at HEAD.
type IncompleteCheck struct {
	Check    string `json:"check"`
	Replayed bool   `json:"replayed"`
	Runs     int    `json:"runs"`
	Reason   string `json:"reason"` // in the last of them
	LastRun  string `json:"last_run"`
}

// ReplayOf sums up a log that has nothing but a replay.
func ReplayOf(h *audit.History) (r Replay) {
	for _, run := range h.Reviews() {
		r.addIncomplete(run)
		if !run.Replayed() {
			r.RunsAtHead++
			continue
		}
		if r.ReplayedRuns == 0 {
			r.From = run.ReviewedAt
		}
		if !run.ReviewedAt.UTC().Equal(r.To.UTC()) {
			r.Dates++
		}
		r.To, r.ReplayedRuns = run.ReviewedAt, r.ReplayedRuns+1
	}
	for _, scope := range h.CatalogScopes() {
		open := scope.Open()
		r.Open.Present += open.Present
		r.Open.GoneUnconfirmed += open.GoneUnconfirmed
		r.Open.NotChecked += open.NotChecked
	}
	r.Fixed = len(status.In(h, status.Fixed))
	return r
}

func (r *Replay) addIncomplete(run *audit.Review) {
	if run.Run == nil {
		return
	}
	missed := slices.Clone(run.Run.ChecksNotRun)
	for _, name := range run.PartialChecks {
		missed = append(missed, rules.CheckNotRun{Check: name, Reason: run.CheckNotes[name]})
	}
	for _, m := range missed {
		i := slices.IndexFunc(r.Incomplete, func(c IncompleteCheck) bool { return c.Check == m.Check && c.Replayed == run.Replayed() })
		if i < 0 {
			i, r.Incomplete = len(r.Incomplete), append(r.Incomplete, IncompleteCheck{Check: m.Check, Replayed: run.Replayed()})
		}
		c := &r.Incomplete[i]
		c.Runs, c.Reason, c.LastRun = c.Runs+1, m.Reason, run.RunID
	}
}

// Print implements [View].
func (r Replay) Print(p *Printer) {
	if r.Dates == 0 {
		p.Heading("No date had code to replay, so the log starts with %s at HEAD.", Count(r.RunsAtHead, "run"))
	} else {
		p.Heading("Replayed %s from %s to %s in %s, followed by %s at HEAD.", Count(r.Dates, "date"),
			r.From.UTC().Format(time.DateOnly), r.To.UTC().Format(time.DateOnly), Count(r.ReplayedRuns, "run"), Count(r.RunsAtHead, "run"))
	}
	p.Line("Findings: %s; %d fixed, each with its commit.", openParts(p, r.Open), r.Fixed)
	if len(r.Incomplete) > 0 {
		p.Heading("Checks that gave no complete report, and why in the last such run:")
	}
	for _, c := range r.Incomplete {
		runs := Count(c.Runs, "run") + " at HEAD"
		if c.Replayed {
			runs = Count(c.Runs, "replayed run")
		}
		p.Row(p.Text(c.Check), runs, p.Sprintf("%s (%s)", c.Reason, c.LastRun))
	}
}
