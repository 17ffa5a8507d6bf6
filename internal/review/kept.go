package review

import (
	"context"
	"maps"
	"slices"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/settle"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// keptDoubt returns the latest doubt with a basis since a finding was last seen or closed, or nil.
// One that came from sampling counts only while sampling says the same.
func keptDoubt(h *audit.History, f *audit.Finding, suspended error) *settle.Kept {
	kept := latestDoubt(h, f)
	if kept != nil && (kept.Doubt == rules.JudgedDefective || kept.Doubt == rules.Suspended) {
		now := refusal(status.Of(h, f), kept.Commit, suspended)
		if now == nil {
			return nil
		}
		kept.Doubt, kept.Detail = now.Doubt, now.Detail
	}
	return kept
}

func latestDoubt(h *audit.History, f *audit.Finding) *settle.Kept {
	if doubt, settlement := h.Unsettled(f); settlement != nil && doubt.Basis != (rules.Basis{}) {
		return &settle.Kept{Unsettled: *doubt, Run: revision.Version(settlement.TargetVersion)}
	}
	for _, span := range slices.Backward(f.Spans) {
		if !span.Class.Open() || span.Class.Present() {
			break
		} else if span.Unsettled != nil && span.Unsettled.Basis != (rules.Basis{}) {
			return &settle.Kept{Unsettled: *span.Unsettled, Run: revision.Version(span.End().TargetVersion)}
		}
	}
	return nil
}

// inputs returns [settle.Request.Inputs], or "" if the check's version cannot be had. Reviewed are the scopes that run the check.
func (id identifier) inputs(ctx context.Context, c *check.Check, scope source.Scope, reviewed []source.Scope) string {
	version := id.result(c.Name).Version
	if version == "" {
		var err error
		if version, err = id.Repo.CheckVersion(ctx, c); err != nil {
			return ""
		}
	}
	var globs []string
	for _, other := range reviewed {
		globs = append(globs, other.Extent()...)
	}
	slices.Sort(globs)
	return marks.Hash(c.Name, version, id.Repo.BesidesVersion(c, scope), marks.Hash(globs...))
}

// stillDoubted returns the kept doubts that a run can repeat without settling. It starts no tool.
func (r *Reviewer) stillDoubted(ctx context.Context, id identifier) (Verdicts, error) {
	byCheck := map[string][]*audit.Finding{}
	for _, f := range id.scope.OpenFindings() {
		last := f.Last()
		if last.Class.Present() {
			continue
		}
		_, verification := status.Of(id.history, f).Fix()
		if result := id.result(last.Check); verification == nil && result.Complete() && result.Version != "" {
			byCheck[last.Check] = append(byCheck[last.Check], f)
		}
	}
	verdicts := Verdicts{}
	for name, gone := range byCheck {
		req, err := r.requestFor(ctx, id, name, gone)
		if err != nil {
			return nil, err
		}
		maps.Copy(verdicts, settle.StillDoubted(ctx, id.Repo, req))
	}
	return verdicts, nil
}
