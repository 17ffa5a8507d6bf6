package review

import (
	"context"
	"maps"
	"slices"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// newlyReported returns the new findings that have come because their check changed, or is new to
// the scope, in code that was there at the scope's last run.
func (id identifier) newlyReported(ctx context.Context, s seen, changed []string) (fingerprints []string) {
	last := id.scope.Last()
	if last == nil || last.Run == nil {
		return nil
	}
	// A replay that left a check out says nothing about when its findings came.
	unreplayed := func(name string) bool {
		return last.Replayed() && id.scope.CheckVersion(name) == "" && !ranIn(last, name)
	}
	fresh := maps.Clone(s.fresh)
	maps.DeleteFunc(fresh, func(_ string, x track.Sighting) bool {
		was, now := id.scope.CheckVersion(x.Check), id.result(x.Check).Version
		isNew := was == "" && !ranIn(last, x.Check)
		return !isNew && (was == "" || was == now || !slices.Contains(changed, x.Check)) ||
			!id.result(x.Check).Complete() && !unreplayed(x.Check)
	})
	if len(fresh) == 0 {
		return nil
	}
	diff := id.Repo.Differ(context.WithoutCancel(ctx), id.Version)(revision.Version(last.TargetVersion).Key(), nil)
	if diff == nil {
		return nil
	}
	reportedBefore := map[string]bool{}
	for _, f := range id.scope.Findings() {
		reportedBefore[f.Last().Details.Rule] = true
	}
	for fingerprint, x := range fresh {
		// An edit can cause a finding on another line, so for a rule that was on already the whole file must be as it was.
		line := x.Line
		if line == 1 && track.NamesPackage(x.Title, x.Rule) || reportedBefore[x.Rule] {
			line = 0
		}
		anywhere := x.Path == "" || x.Marks.Test != "" // Any change can cause these.
		if changed := diff.Adds(x.Path, line) || anywhere && id.changesInput(diff, x.Check); !changed || unreplayed(x.Check) {
			fingerprints = append(fingerprints, fingerprint)
		}
	}
	slices.Sort(fingerprints)
	return fingerprints
}

func ranIn(run *audit.Review, name string) bool {
	return slices.ContainsFunc(run.Run.ChecksRun, func(c rules.CheckRun) bool { return c.Check == name })
}

// changesInput reports whether a diff changes a file that a check reads, other than its configuration.
func (id identifier) changesInput(diff *track.Diff, name string) bool {
	c, err := check.Resolve(name, id.history.Config())
	return err != nil || slices.ContainsFunc(diff.Files, func(f git.FileDiff) bool { return c.Reads(f.Path()) && !c.Configures(f.Path()) })
}
