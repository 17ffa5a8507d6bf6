package review

import (
	"context"
	"maps"
	"slices"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/settle"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Suppressions says how an observation knows which of a check's findings are suppressed.
type Suppressions struct {
	Digest string `json:"digest"`         // of how the tool is asked
	AsIn   string `json:"as_in,omitzero"` // the run whose answer still holds; "" if the tool was asked now
}

// suppressedAsBefore returns the names of the checks that need not be asked what is
// suppressed, because the scope's last run knew it, and nothing has changed for them since.
func (r *Reviewer) suppressedAsBefore(ctx context.Context, files source.Scope, version revision.Version, checks []*check.Check) []string {
	h := r.Store.History
	scope := h.Scope(files.ID)
	if r.Afresh || scope.Last() == nil || len(scope.Last().SuppressionsKnown) == 0 {
		return nil
	}
	edited, err := r.Repo.Edited(ctx, revision.Version(scope.Last().TargetVersion).Tree(), version.Tree())
	if err != nil {
		return nil
	}
	var names []string
	for _, c := range checks {
		matters := func(file string) bool { return affects(file, c, files) }
		if scope.Last().SuppressionsKnown[c.Name] == r.Repo.BesidesVersion(c, files) &&
			!slices.ContainsFunc(edited, matters) && !r.uncommittedElsewhere(c, files) && !needsAnswer(h, scope, c.Name) {
			names = append(names, c.Name)
		}
	}
	return names
}

// affects reports whether a change to a file may change what a check says is suppressed in a scope.
func affects(file string, c *check.Check, scope source.Scope) bool {
	return c.Names(file) || c.Reads(file) && (!c.PerFile() || scope.Glob == "" || scope.Holds(file))
}

// uncommittedElsewhere reports whether a check is affected by changes on disk that the scope's version does not have.
func (r *Reviewer) uncommittedElsewhere(c *check.Check, scope source.Scope) bool {
	return slices.ContainsFunc(r.Repo.Changed, func(file string) bool {
		return affects(file, c, scope) && (scope.Glob == "" || !scope.Holds(file))
	})
}

// needsAnswer reports whether the last run's record is not enough for one of a check's findings. That
// run did not look for it under a suppression, or someone has verified a fix, which a suppression would refute.
func needsAnswer(h *audit.History, scope *audit.Scope, name string) bool {
	return slices.ContainsFunc(scope.Findings(), func(f *audit.Finding) bool {
		current := status.Of(h, f)
		if f.Last().Check != name || current.State == status.Present || !current.Open() {
			return false
		}
		_, verification := current.Fix()
		return current.State != status.Gone || verification != nil && verification.By != settle.Verifier
	})
}

// noteSuppressions fills in how an observation knows what is suppressed. If its reports are not those of the
// last run after all, it runs the checks that were not asked again. It returns the secrets that only the record knows.
func (r *Reviewer) noteSuppressions(
	ctx context.Context, o *Observation, files source.Scope, checks []*check.Check, unasked []string,
) track.Secrets {
	scope, secrets := r.Store.History.Scope(files.ID), track.Secrets{}
	if len(unasked) > 0 && repeatsLastRun(o, scope, unasked) {
		for _, details := range seenInLastRun(scope).details {
			secrets.AddRecorded(details)
		}
	} else {
		for i, c := range checks {
			if slices.Contains(unasked, c.Name) && o.Results[i].Ran() {
				o.Results[i] = r.Repo.Run(ctx, c, files, o.At)
			}
		}
		unasked = nil
	}
	o.Suppressions = map[string]Suppressions{}
	for i, c := range checks {
		switch result := o.Results[i]; {
		case slices.Contains(unasked, c.Name):
			o.Suppressions[c.Name] = Suppressions{r.Repo.BesidesVersion(c, files), scope.Last().RunID}
		case result.Complete() && result.AllSuppressed && !r.uncommittedElsewhere(c, files):
			o.Suppressions[c.Name] = Suppressions{Digest: r.Repo.BesidesVersion(c, files)}
		}
	}
	return secrets
}

// repeatsLastRun reports whether some checks are complete and unchanged, and all checks report the places that the last run saw.
// A new place counts whichever check reports it, because a secret may be suppressed there.
func repeatsLastRun(o *Observation, scope *audit.Scope, names []string) bool {
	for _, name := range names {
		result := o.result(name)
		if !result.Complete() || result.Version != "" && result.Version != scope.CheckVersion(name) {
			return false
		}
	}
	placeOf := func(d rules.Details) rules.Details { return rules.Details{Rule: d.Rule, Path: d.Path, Line: d.Line} }
	then, now := map[rules.Details]bool{}, map[rules.Details]bool{}
	for _, details := range seenInLastRun(scope).details {
		then[placeOf(details)] = true
	}
	for _, result := range o.Results {
		for _, s := range result.Sightings {
			now[placeOf(s.Details)] = true
		}
	}
	return maps.Equal(then, now)
}

func seenInLastRun(scope *audit.Scope) seen {
	s := seen{byCheck: map[string][]string{}, details: map[string]rules.Details{}}
	for _, f := range scope.Findings() {
		if step := f.LastSeen(); step != nil && step.Review == scope.Last() {
			s.add(f.Fingerprint, track.Sighting{Check: step.Check, Details: *step.Details})
		}
	}
	return s
}

// suppressedInLastRun returns the doubts that a scope's last run has from a check's own
// report, as far as the next run would repeat them without asking. It starts a tool only for its version.
func (r *Reviewer) suppressedInLastRun(ctx context.Context, scope *audit.Scope, gone []*audit.Finding) Verdicts {
	said := slices.DeleteFunc(slices.Clone(gone), func(f *audit.Finding) bool { return !settle.SaidByCheck(f.Last().Unsettled) })
	if len(said) == 0 {
		return nil
	}
	config := r.Store.History.Config()
	files := source.ScopeOf(scope.Scope, r.Store.History.Division())
	checks, checksErr := Checks(scope.Checks, config)
	now, err := r.Repo.Version(ctx, files)
	if checksErr != nil || err != nil { // Settling meets the same trouble, and reports it.
		return nil
	}
	checks = slices.DeleteFunc(checks, func(c *check.Check) bool {
		if !slices.ContainsFunc(said, func(f *audit.Finding) bool { return f.Last().Check == c.Name }) {
			return true
		}
		version, err := r.Repo.CheckVersion(ctx, c)
		return err != nil || version != scope.CheckVersion(c.Name)
	})
	unchanged, verdicts := r.suppressedAsBefore(ctx, files, now, checks), Verdicts{}
	for _, f := range said {
		if last := f.Last(); last.Review == scope.Last() && slices.Contains(unchanged, last.Check) {
			verdicts[f.Fingerprint] = (&settle.Kept{Unsettled: *last.Unsettled}).Verdict()
		}
	}
	return verdicts
}

// stillSuppressed repeats what the last run says is suppressed, for the checks that were not asked.
func (id identifier) stillSuppressed(s seen) {
	for _, f := range id.scope.OpenFindings() {
		last := f.Last()
		if settle.SaidByCheck(last.Unsettled) && id.Suppressions[last.Check].AsIn != "" && !s.has(f.Fingerprint) {
			s.suppressed[f.Fingerprint] = last.Unsettled
			if id.Suppressions[last.Check].AsIn != last.Review.RunID { // Its place may be one in other code.
				s.suppressed[f.Fingerprint] = settle.Verdict{Unsettled: last.Unsettled}.ForRecord()
			}
		}
	}
}

// suppressionsKnown returns [rules.Evidence.SuppressionsKnown]. An answer on record does not count if another run has come since.
func (id identifier) suppressionsKnown() map[string]string {
	known := map[string]string{}
	for name, how := range id.Suppressions {
		if last := id.scope.Last(); slices.Contains(id.scope.Checks, name) && (how.AsIn == "" || last != nil && how.AsIn == last.RunID) {
			known[name] = how.Digest
		}
	}
	return known
}
