package review

import (
	"context"
	"slices"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// broughtBy returns the commit that brought each of a run's new and reopened findings, where git shows
// it. It runs no check, and asks git nothing if there are no such findings.
func (id identifier) broughtBy(ctx context.Context, run *rules.Run, e *rules.Evidence, s seen) map[string]string {
	arrived, last := id.arrivals(run, e), id.scope.Last()
	if len(arrived) == 0 || last == nil {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	between := id.Repo.Between(ctx, revision.Version(last.TargetVersion), id.Version)
	if between == nil {
		return nil
	}
	commits := map[string]string{}
	for name, fingerprints := range s.byCheck {
		c, err := check.Resolve(name, id.history.Config())
		if err != nil {
			continue
		}
		reliable := c.Repeatable() && id.ranAlike(name, run)
		for _, fingerprint := range fingerprints {
			if !arrived[fingerprint] {
				continue
			}
			if commit := originOf(ctx, between, s.details[fingerprint], c, reliable); commit != "" {
				commits[fingerprint] = commit
			}
		}
	}
	return commits
}

// arrivals returns the findings that are new or reopened since the scope's last run, and did not come with a change of their check.
func (id identifier) arrivals(run *rules.Run, e *rules.Evidence) map[string]bool {
	arrived := map[string]bool{}
	for _, row := range slices.Concat(run.Diff.New, run.Diff.Reopened) {
		arrived[row.Fingerprint] = true
	}
	for _, fingerprint := range e.NewlyReported {
		delete(arrived, fingerprint)
	}
	for _, handover := range e.Handovers {
		delete(arrived, handover.Fingerprint)
	}
	if len(run.Diff.Reopened) > 0 {
		for _, f := range id.scope.Findings() {
			if arrived[f.Fingerprint] && !lastMissed(f) { // Its fix was verified, but it never went.
				delete(arrived, f.Fingerprint)
			}
		}
	}
	return arrived
}

// ranAlike reports whether the scope's last run had a complete report of a check, as it is in this run.
func (id identifier) ranAlike(name string, run *rules.Run) bool {
	last := id.scope.Last()
	isIt := func(c rules.CheckRun) bool { return c.Check == name }
	return last.Run != nil && slices.ContainsFunc(last.Run.ChecksRun, isIt) &&
		!slices.Contains(last.PartialChecks, name) && !slices.Contains(run.ChecksChanged, name)
}

// originOf returns the commit that brought a finding, or "". Reliable says that the
// check would have reported the finding in the last run, if it had been there.
func originOf(ctx context.Context, between *source.Range, found rules.Details, c *check.Check, reliable bool) string {
	if found.Path == "" || found.Line <= 1 && track.NamesPackage(found.Title, found.Rule) { // An advisory can come with no commit.
		return ""
	}
	commit, isEdit := between.Wrote(ctx, found.Path, found.Line)
	switch {
	case found.Marks.Test != "": // A test can be flaky, or be broken by a change to any file.
		if reliable && commit == between.OnlyCommit() {
			return commit
		}
	case commit != "" && (reliable || !isEdit):
		return commit
	case reliable && c.PerFile():
		return between.OnlyCommitOf(ctx, found.Path)
	case reliable && c.Preset() != "": // Any other command may depend on more than the files.
		return between.OnlyCommit()
	}
	return ""
}
