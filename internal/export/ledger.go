package export

import (
	"bytes"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// countNewLines counts the ledger lines that format 1 lacks. They stay, since their ids are digests and runs name them.
func (x *exporter) countNewLines() {
	counted := map[string]bool{} // A merge can repeat a line.
	for _, file := range x.records.Ledger {
		if line := file.Record; line.Reason == rules.RuleRetired && !counted[line.ID] {
			counted[line.ID] = true
			x.Kept.RuleRetired++
		}
	}
}

// writeLedger writes the files of the ledger that have a withdrawal. Format 1 has none, and no run names one.
func (x *exporter) writeLedger(h *audit.History) error {
	byFile, rewritten := map[string]rules.Lines{}, map[string]bool{}
	var all []*rules.Line
	for _, file := range x.records.Ledger {
		byFile[file.Path], all = append(byFile[file.Path], file.Record), append(all, file.Record)
		if file.Record.Type == rules.Withdrawal {
			rewritten[file.Path] = true
		}
	}
	if len(rewritten) == 0 {
		return nil
	}
	ledger, findings := rules.NewLedger(all), map[string][]*audit.Finding{}
	for _, f := range h.Findings() {
		findings[f.Fingerprint] = append(findings[f.Fingerprint], f)
	}
	for path := range rewritten {
		var text bytes.Buffer
		for _, line := range byFile[path] {
			if line.Type == rules.Withdrawal {
				x.Withdrawals++
				line = asLapsedDecision(line, ledger[line.Fingerprint], findings[line.Fingerprint])
			}
			if line == nil {
				continue
			}
			if err := json.MarshalWrite(&text, line); err != nil {
				return err
			}
			text.WriteByte('\n')
		}
		x.withhold(path)
		x.Files++
		if err := x.draft.Write(path, text.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// asLapsedDecision returns a decision that does what a withdrawal does: it replaces the one before, and has lapsed
// already. It returns nil if the next decision follows so soon that there is no time for it.
func asLapsedDecision(withdrawal *rules.Line, lines rules.Lines, findings []*audit.Finding) *rules.Line {
	earlier := lines.By(withdrawal.At.UTC())
	var next *rules.Line
	if i := slices.IndexFunc(lines[len(earlier):], func(l *rules.Line) bool { return l.Type == rules.Decision }); i >= 0 {
		next = lines[len(earlier)+i]
	}
	beforeNext := func(t time.Time) bool { return next == nil || t.Before(next.At.UTC()) }

	// It must be later than what it replaces, and than any run that did not know of it: a run may not miss a lapse.
	at := withdrawal.At.UTC()
	follow := func(t rules.Time) {
		if !t.UTC().Before(at) && beforeNext(t.UTC()) {
			at = t.UTC().Add(time.Second)
		}
	}
	for _, line := range earlier {
		if line.Type == rules.Decision {
			follow(line.At)
		}
	}
	for _, f := range findings {
		for _, run := range runsThatLeftClosed(f, earlier) {
			follow(run.ReviewedAt)
		}
	}
	stamp := store.Stamp(at)
	if !beforeNext(stamp.UTC()) {
		return nil
	}
	decision := &rules.Line{
		Type: rules.Decision, Fingerprint: withdrawal.Fingerprint, At: stamp, By: withdrawal.By, Reason: rules.WontFix,
		Note: "Withdraws " + withdrawal.Decision + ": " + withdrawal.Note, Until: rules.At(stamp.UTC().Add(-time.Second)),
	}
	decision.ID = decision.WantID()
	return decision
}

// runsThatLeftClosed returns the runs after which one of some decisions kept a finding closed, whether they list it or not.
func runsThatLeftClosed(f *audit.Finding, decisions rules.Lines) (runs []*audit.Review) {
	for i, span := range f.Spans {
		if decisions.Named(rules.Decision, span.Row.DecisionRef) == nil {
			continue
		}
		for run := span.Review; run != nil; run = run.Next {
			if i+1 < len(f.Spans) && (run == f.Spans[i+1].Review || run.ReviewedAt.UTC().After(f.Spans[i+1].Review.ReviewedAt.UTC())) {
				break
			}
			runs = append(runs, run)
		}
	}
	return runs
}
