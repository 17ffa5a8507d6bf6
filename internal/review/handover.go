package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A handover is a finding that a run takes over from another scope, or from a check that is gone.
type handover struct {
	*audit.Finding
	check string // that has it from now on
}

func (h handover) record() rules.Handover {
	last := h.Last()
	return rules.Handover{
		Fingerprint: h.Fingerprint, FromScope: h.Scope.ID, FromRun: last.Review.RunID, FromCheck: checkOf(h.Finding), Check: h.check,
	}
}

func checkOf(f *audit.Finding) string { return reporter(f, func(string) bool { return true }) }

// stillChecks returns a test of whether a finding's scope still runs its check on a path, by the rule that the audit applies.
func (id identifier) stillChecks() func(f *audit.Finding, path string) bool {
	division := id.history.Catalog().Divide(rules.Config{})
	return func(f *audit.Finding, path string) bool {
		return !f.Scope.Retired && policy.Covers(division, &f.Scope.Scope, checkOf(f), cmp.Or(path, f.Last().Details.Path))
	}
}

// fromOtherScopes matches the sightings that have no fingerprint with the findings of other scopes, and fills those in.
func (id identifier) fromOtherScopes(ctx context.Context, sightings []track.Sighting, fingerprints []string) (taken []handover) {
	var left []track.Sighting
	var indexes []int
	for i, s := range sightings {
		if fingerprints[i] == "" {
			left, indexes = append(left, s), append(indexes, i)
		}
	}
	if len(left) == 0 {
		return nil
	}
	others, stillChecks := id.mayHaveMoved(left), id.stillChecks()
	known, byFingerprint, paths := id.known(others), map[string]*audit.Finding{}, map[string]bool{}
	for i, f := range others {
		known[i].OwnScopeHas = func(path string) bool { return stillChecks(f, path) }
		byFingerprint[f.Fingerprint], paths[known[i].Path] = f, true
	}
	for i, fingerprint := range track.Match(id.scope.ID, known, left, id.differWith(ctx, paths)) {
		f := byFingerprint[fingerprint]
		if f != nil && id.sameRule(f, left[i]) {
			fingerprints[indexes[i]], taken = fingerprint, append(taken, handover{f, left[i].Check})
		}
	}
	return taken
}

// mayHaveMoved returns the findings of other scopes that some sightings could be.
func (id identifier) mayHaveMoved(sightings []track.Sighting) (found []*audit.Finding) {
	reported, taken := map[string]bool{}, map[string]bool{}
	for _, s := range sightings {
		for _, rule := range append([]string{s.Rule}, s.FormerRules...) {
			reported[rule] = true
		}
	}
	for _, f := range id.scope.Findings() {
		taken[f.Fingerprint] = true
	}
	redefined, stillChecks := id.redefinedScopes(), id.stillChecks()
	for _, f := range id.history.Findings() {
		if f.Scope.Last().Run == nil { // Its count would go on including the finding.
			continue
		}
		last := f.Last()
		inPlace := last.Class.Present() && last.Review.TargetVersion == string(id.Version)
		givenUp := (redefined[f.Scope] || !last.Class.Present()) && f.Scope != id.scope && !stillChecks(f, "")
		// An upgrade may have renamed the rule of a finding whose file has come to this scope.
		if (givenUp || !inPlace) && !taken[f.Fingerprint] && (reported[last.Details.Rule] || givenUp && id.checkChanged(f)) {
			found, taken[f.Fingerprint] = append(found, f), true
		}
	}
	return found
}

// redefinedScopes returns those that the catalog has removed, or may have changed since they last ran.
func (id identifier) redefinedScopes() map[*audit.Scope]bool {
	h, redefined := id.history, map[*audit.Scope]bool{}
	for _, s := range h.Scopes() {
		if last := s.Last(); last != nil && last.Run != nil && (s.Retired || h.Pinned(last.Run.Catalog) != h.Catalog()) {
			redefined[s] = true
		}
	}
	return redefined
}

// sameRule refuses what the audit would: another rule, from a check that has not changed.
func (id identifier) sameRule(f *audit.Finding, s track.Sighting) bool {
	rule := f.Last().Details.Rule
	return rule == "" || s.Rule == "" || rule == s.Rule || f.CheckChangedIn() != nil ||
		f.Scope.CheckVersion(checkOf(f)) != id.result(s.Check).Version
}

// differWith compares earlier versions with the observation's. That has only its own scope's uncommitted
// changes, so those of some other paths are added, to show code that has left them.
func (id identifier) differWith(ctx context.Context, paths map[string]bool) track.Differ {
	version := id.Version
	if id.onDisk && slices.ContainsFunc(id.Repo.Changed, func(path string) bool { return paths[path] }) {
		own := source.ScopeOf(id.scope.Scope, id.history.Division())
		wider, err := id.Repo.VersionOf(ctx, func(path string) bool { return paths[path] || own.Holds(path) })
		if err == nil {
			version = wider
		}
	}
	return id.Repo.Differ(ctx, version)
}

// leftBehind returns the open findings that the run did not see, and that no other run ever
// would: their scope has been removed, or has lost their check or their file to this one.
func (id identifier) leftBehind(ctx context.Context, s seen) (taken []handover) {
	have := map[string]bool{}
	for _, f := range id.scope.Findings() {
		have[f.Fingerprint] = true
	}
	redefined, stillChecks := id.redefinedScopes(), id.stillChecks()
	for _, giver := range id.history.Scopes() {
		if giver != id.scope && !redefined[giver] {
			continue
		}
		holds := id.heirOf(ctx, giver)
		for _, f := range giver.OpenFindings() {
			if s.has(f.Fingerprint) || giver != id.scope && have[f.Fingerprint] || stillChecks(f, "") {
				continue
			}
			if check := id.successorOf(f); check != "" && (giver != id.scope || check != checkOf(f)) && holds(f) {
				taken, have[f.Fingerprint] = append(taken, handover{f, check}), true
			}
		}
	}
	return taken
}

// successorOf returns the check that ran in place of a finding's own, or "".
func (id identifier) successorOf(f *audit.Finding) string {
	old, names := checkOf(f), Distinct(id.scope.Checks)
	if slices.Contains(names, old) {
		return old
	}
	was := f.Scope.CheckVersion(old)
	// One that is new to the scope is likelier than one that ran beside the old check.
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(f.Scope.CheckVersion(a), f.Scope.CheckVersion(b)) })
	for _, name := range names {
		if result := id.result(name); result.Ran() && policy.SameTool(was, result.Version) {
			return name
		}
	}
	return ""
}

// heirOf returns a test of whether this scope has the place of a finding of the giver.
func (id identifier) heirOf(ctx context.Context, giver *audit.Scope) func(*audit.Finding) bool {
	own := source.ScopeOf(id.scope.Scope, id.history.Division())
	was, diffs := definitionAt(id.history, giver.Last()), map[string]*track.Diff{}
	return func(f *audit.Finding) bool {
		path := f.Last().Details.Path
		switch {
		case giver == id.scope, path != "" && own.Holds(path):
			return true
		case path == "" || own.Glob == "":
			return was.Selector == id.scope.Selector || own.Glob != "" && own.Holds(was.Selector)
		}
		from := revision.Version(lastSeen(f).TargetVersion).Key()
		if _, asked := diffs[from]; !asked {
			diffs[from] = id.Repo.Differ(ctx, id.Version)(from, nil)
		}
		return diffs[from] != nil && renamedInto(diffs[from], path, was, own)
	}
}

// renamedInto reports whether a file of an old scope was renamed into another scope. A file
// that was deleted goes where the old scope's other files went.
func renamedInto(diff *track.Diff, path string, from, to source.Scope) bool {
	if now := diff.Follow(path, 0).Path; now != "" {
		return to.Holds(now)
	}
	return slices.ContainsFunc(diff.Files, func(file git.FileDiff) bool {
		return file.Old != "" && file.New != "" && from.Holds(file.Old) && to.Holds(file.New)
	})
}

// definitionAt returns a run's scope as the catalog then defined it, if that is on file.
func definitionAt(h *audit.History, r *audit.Review) source.Scope {
	if r == nil || r.Run == nil {
		return source.Scope{}
	}
	if catalog := h.Pinned(r.Run.Catalog); catalog != nil {
		if i := slices.IndexFunc(catalog.Scopes, func(s rules.Scope) bool { return s.ID == r.ScopeID }); i >= 0 {
			return source.ScopeOf(catalog.Scopes[i], catalog.Divide(rules.Config{}))
		}
	}
	return source.Scope{}
}
