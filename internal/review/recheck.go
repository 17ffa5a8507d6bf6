package review

import (
	"context"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/ledger"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/settle"
	"github.com/rota/rota/rules/audit"
)

// recheck doubts the fixes that settling verified earlier and that have been undone
// since, out of their check's sight. It runs no tool, and returns nil if all stand.
func (l *Loop) recheck(ctx context.Context, scope *audit.Scope, now revision.Version) (verdicts map[string]settle.Verdict) {
	h, cases := l.Store.History, map[string]*settle.Case{}
	for _, f := range scope.OpenFindings() {
		fix, verification := ledger.Standing(h, f.Fingerprint)
		if verification == nil || verification.By != settle.Verifier {
			continue
		}
		name := f.Last().Check
		if cases[name] == nil {
			c, err := check.Resolve(name, h.Config())
			if err != nil { // It cannot have run either, so it closes nothing.
				continue
			}
			cases[name] = &settle.Case{Scope: l.SourceOf(scope.Scope), Check: c, Missed: now}
		}
		c := cases[name]
		c.Known = append(c.Known, Known(scope, []*audit.Finding{f})...)
		c.Gone = append(c.Gone, settle.Gone{Fingerprint: f.Fingerprint, Seen: revision.Version(lastSeen(f).TargetVersion), FixedIn: revision.Version(fix.Ref).Commit()})
	}
	for _, c := range cases {
		for fingerprint, verdict := range settle.Recheck(ctx, l.Past, *c) {
			if verdicts == nil {
				verdicts = map[string]settle.Verdict{}
			}
			verdicts[fingerprint] = verdict
		}
	}
	return verdicts
}
