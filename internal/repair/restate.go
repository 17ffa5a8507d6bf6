package repair

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A comparison sets what a run saw against a history that has runs of which it knew nothing.
type comparison struct {
	*rerun
	history *audit.History
	scope   *audit.Scope
	files   source.Scope
	// includes reports whether the run reviewed code with every change that another run's had.
	includes func(*audit.Review) bool

	seen    map[string][]string // what it may still claim to have seen, by check
	adds    map[string]bool     // the checks that saw a finding which is not open, and not decided, in the history
	partial map[string]string   // why a check's silence, or some of its findings, no longer count
}

// restate returns the run as it follows a history. If it can no longer say all that it said, it is partial, for the reason given.
func (r *rerun) restate(ctx context.Context, h *audit.History, at time.Time) (_ *rules.Run, _ *rules.Evidence, why string, _ error) {
	scope := h.Scope(r.run.ScopeID)
	if scope == nil || scope.Retired {
		return nil, nil, "", cannotFollow("the catalog no longer has its scope")
	}
	c := &comparison{
		rerun: r, history: h, scope: scope, files: source.ScopeOf(scope.Scope, h.Division()),
		seen: map[string][]string{}, adds: map[string]bool{}, partial: map[string]string{},
	}
	answers := map[*audit.Review]bool{}
	c.includes = func(other *audit.Review) bool {
		if _, asked := answers[other]; !asked {
			answers[other] = r.known[other.RunID] || r.code.includes(ctx, c.files, c.version(), revision.Version(other.TargetVersion))
		}
		return answers[other]
	}
	c.compareSeen()
	c.compareUnseen()
	c.compareVersions()
	if err := c.judge(ctx, at); err != nil {
		return nil, nil, "", err
	}
	run, evidence := c.records(at)
	return run, evidence, c.whyPartial(), nil
}

func (c *comparison) whyPartial() string {
	return strings.Join(slices.Compact(slices.Sorted(maps.Values(c.partial))), ", and ")
}

// conflictWith says why the run's report of a check cannot overrule another run's.
func (c *comparison) conflictWith(other *audit.Review, check string) string {
	switch {
	case other.Scope != c.scope:
		return fmt.Sprintf("%s has taken over one of its findings", other.RunID)
	case c.supplied(check):
		return fmt.Sprintf("%s has another supplied report of %s, which it cannot overrule", other.RunID, check)
	}
	return lacksCodeOf(other)
}

func lacksCodeOf(other *audit.Review) string {
	return fmt.Sprintf("%s reviewed changes to the code that it did not have", other.RunID)
}

func (c *comparison) version() revision.Version { return revision.Version(c.run.TargetVersion) }

// supplied reports whether no command can give a check's report again.
func (c *comparison) supplied(check string) bool {
	return len(review.WithNoCommand([]string{check}, c.history.Config())) > 0
}

// overrules reports whether the run's report of a check may contradict another run's. Two
// people who each supply a report of the same code need not find the same things.
func (c *comparison) overrules(other *audit.Review, check string) bool {
	return c.known[other.RunID] || !c.supplied(check) && c.includes(other)
}

// compareSeen leaves out a finding that another run has since missed, closed or taken over, in code that this one did not have.
func (c *comparison) compareSeen() {
	findings, handed := map[string]*audit.Finding{}, map[string]string{}
	for _, f := range slices.Concat(c.history.Findings(), c.scope.Findings()) { // The scope's own come last, and win.
		findings[f.Fingerprint] = f
	}
	for _, handover := range c.evidence.Handovers {
		handed[handover.Fingerprint] = handover.FromScope
	}
	for check, fingerprints := range c.evidence.SeenNow {
		c.seen[check] = slices.DeleteFunc(slices.Clone(fingerprints), func(fingerprint string) bool {
			f := findings[fingerprint]
			if f == nil {
				c.adds[check] = true
				return false
			}
			last := f.Last()
			stands := last.Class.Present() || last.Class == rules.DecidedSeen || last.Class == rules.NotChecked && f.CheckChangedIn() == nil
			moved := f.Scope != c.scope && f.Scope.ID != handed[fingerprint]
			if (moved && !c.known[last.Review.RunID]) || !stands && !c.overrules(last.Review, check) {
				c.partial[check] = c.conflictWith(last.Review, check)
				return true
			}
			c.adds[check] = c.adds[check] || last.Class == rules.Fixed
			return false
		})
	}
	maps.DeleteFunc(c.adds, func(_ string, adds bool) bool { return !adds })
}

// compareUnseen finds the checks that missed a finding which another run saw, in code that this one did not have.
func (c *comparison) compareUnseen() {
	seen := setOf(c.seen)
	for _, f := range c.scope.OpenFindings() {
		if last := f.LastSeen(); last != nil && !seen[f.Fingerprint] && slices.Contains(c.evidence.ChecksRun, last.Check) {
			if !c.overrules(last.Review, last.Check) {
				c.partial[last.Check] = c.conflictWith(last.Review, last.Check)
			}
		}
	}
}

// compareVersions finds the checks that another run has changed, and that this one ran as they were.
func (c *comparison) compareVersions() {
	for check, version := range c.evidence.CheckVersions {
		if last := c.scope.CheckVersion(check); last != "" && last != version && !slices.Contains(c.evidence.ChecksChanged, check) {
			c.partial[check] = "the log's last run had another version of " + check
		}
	}
}

func setOf(byCheck map[string][]string) map[string]bool {
	set := map[string]bool{}
	for _, fingerprints := range byCheck {
		for _, fingerprint := range fingerprints {
			set[fingerprint] = true
		}
	}
	return set
}

// judge refuses a run that would mislead as its scope's latest, unless its findings or a supplied report would otherwise be lost.
// It is then partial, except for a supplied report that no other run contradicts.
func (c *comparison) judge(ctx context.Context, at time.Time) error {
	last := c.scope.Last()
	behind := last != nil && !c.includes(last)
	old := rules.Days(c.clock.back(c.was.ReviewedAt).UTC(), at) > c.scope.Interval
	stale := old && (len(c.adds) == 0 || !c.code.current(ctx, c.files, c.version()))
	newer := behind && last.Run != nil && c.code.includes(ctx, c.files, revision.Version(last.TargetVersion), c.version())
	repeatable := func(check string) bool { return !c.supplied(check) }
	repeated := func(check string) bool {
		ran := slices.ContainsFunc(last.Run.ChecksRun, func(r rules.CheckRun) bool { return r.Check == check })
		return repeatable(check) && ran && !slices.Contains(last.PartialChecks, check)
	}
	if behind {
		for _, check := range slices.DeleteFunc(slices.Clone(c.evidence.ChecksRun), c.supplied) {
			c.partial[check] = lacksCodeOf(last)
		}
	}
	switch adds, noReport := slices.Collect(maps.Keys(c.adds)), all(c.evidence.ChecksRun, repeatable); {
	case newer && noReport && all(adds, repeated):
		return cannotFollow("the log has a review of newer code of its scope")
	case stale && all(adds, repeatable):
		return cannotFollow("it is older than its scope's interval, and must not pass for a recent review")
	case len(adds) == 0 && noReport && len(c.partial) > 0:
		return cannotFollow("it found nothing that the other runs of its scope lack, and " + c.whyPartial())
	case stale:
		for _, check := range c.evidence.ChecksRun {
			c.partial[check] = "it is older than its scope's interval"
		}
	}
	return nil
}

// records returns the run and its evidence, with the findings sorted against the history.
func (c *comparison) records(at time.Time) (*rules.Run, *rules.Evidence) {
	run, e, seen := *c.run, *c.evidence, setOf(c.seen)
	run.FirstRun, run.PreviousRunRef = true, nil
	if last := c.scope.Last(); last != nil {
		run.FirstRun, run.PreviousRunRef = false, new(last.RunID)
	}
	e.PreviousRun, e.SeenNow, e.Details = run.PreviousRunRef, c.seen, maps.Clone(e.Details)
	e.FindingTexts = maps.Clone(e.FindingTexts)
	for fingerprint := range setOf(c.evidence.SeenNow) {
		if !seen[fingerprint] {
			delete(e.Details, fingerprint)
			delete(e.FindingTexts, fingerprint)
		}
	}
	c.markChecks(&e)
	review.Restate(c.history, &e, at)
	c.keepClaims(&e, seen)
	c.forgetUnknown(&e, seen)
	run.ChecksChanged = e.ChecksChanged
	run.Diff, run.DecidedSeen = e.Sort()
	run.Carried = run.Diff.Counts().Carried()

	if last := c.scope.Last(); len(c.partial) > 0 || last != nil && !c.known[last.RunID] {
		e.NewlyReported = nil // It was the difference from another run.
	}
	return &run, &e
}

// forgetUnknown drops the details of findings that the history does not have, such as those that stood for a missing run's.
func (c *comparison) forgetUnknown(e *rules.Evidence, seen map[string]bool) {
	open := map[string]bool{}
	for _, f := range e.PreviousOpen {
		open[f.Fingerprint] = true
	}
	for _, f := range c.evidence.PreviousOpen {
		if !open[f.Fingerprint] && !seen[f.Fingerprint] {
			delete(e.Details, f.Fingerprint)
		}
	}
}

// markChecks lists the checks that can close no finding.
func (c *comparison) markChecks(e *rules.Evidence) {
	e.ChecksChanged, e.ChecksPartial = slices.Clone(e.ChecksChanged), slices.Clone(e.ChecksPartial)
	e.CheckNotes = map[string]string{}
	maps.Copy(e.CheckNotes, c.evidence.CheckNotes)
	for _, check := range e.ChecksRun {
		switch was, now := c.scope.CheckVersion(check), e.CheckVersions[check]; {
		case c.partial[check] != "":
			note := fmt.Sprintf("it ran on another branch at %s, and %s", c.was.ReviewedAt, c.partial[check])
			e.ChecksPartial, e.CheckNotes[check] = review.Distinct(append(e.ChecksPartial, check)), note
		case was != "" && now != "" && was != now:
			e.CheckNotes[check] = cmp.Or(e.CheckNotes[check], fmt.Sprintf("it was %s, and is now %s", was, now))
		default:
			continue
		}
		e.ChecksChanged = review.Distinct(append(e.ChecksChanged, check))
	}
}

// keepClaims keeps the run's own doubts, and does not let it reopen a finding whose fix it never had.
func (c *comparison) keepClaims(e *rules.Evidence, seen map[string]bool) {
	verified, fixes := map[string]bool{}, map[string]rules.FixClaim{}
	for _, claim := range c.evidence.Verifications {
		verified[claim.Fingerprint] = true
	}
	for _, claim := range c.evidence.Fixes {
		fixes[claim.Fingerprint] = claim
	}
	for _, open := range e.PreviousOpen {
		if doubt, has := c.evidence.Unsettled[open.Fingerprint]; has {
			doubt.Basis = rules.Basis{} // It rested on another history.
			e.Unsettled[open.Fingerprint] = doubt
		}
	}
	e.Verifications = slices.DeleteFunc(e.Verifications, func(claim rules.VerificationClaim) bool {
		_, doubted := e.Unsettled[claim.Fingerprint]
		return doubted || seen[claim.Fingerprint] && !verified[claim.Fingerprint]
	})
	for i, claim := range e.Fixes {
		was := fixes[claim.Fingerprint]
		if id, _, _ := strings.Cut(was.FixRef, " "); rules.Names(claim.FixRef, cmp.Or(c.renamed[id], id)) {
			e.Fixes[i].Code = was.Code
		}
	}
}
