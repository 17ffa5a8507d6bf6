package review

import (
	"slices"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules/audit"
)

// An heir is a scope that has yet to take over some open findings of a check, since an edit of
// a nested catalog gave it their files.
type heir struct{ scopeID, check string }

// heirsOf returns the heirs of a scope's findings. The scope itself can no longer see those.
func heirsOf(h *audit.History, scope *audit.Scope) (heirs []heir) {
	if !h.Catalog().Nested {
		return nil
	}
	own, lastRan := source.ScopeOf(scope.Scope, h.Division()), map[*audit.Scope]source.Scope{}
	for _, f := range scope.OpenFindings() {
		path := f.Last().Details.Path
		if path == "" || own.Glob == "" || own.Holds(path) {
			continue
		}
		other := h.Scope(h.Division().ScopeOf(path))
		if other == nil || !slices.Contains(other.Checks, checkOf(f)) {
			continue
		}
		if _, known := lastRan[other]; !known {
			lastRan[other] = definitionAt(h, other.Last())
		}
		// One that has run on the file has taken over all that it ever will.
		if one := (heir{other.ID, checkOf(f)}); !lastRan[other].Holds(path) && !slices.Contains(heirs, one) {
			heirs = append(heirs, one)
		}
	}
	return heirs
}

// heirsFirst returns the ids of scopes in their order, except that each comes after its heirs.
func heirsFirst(h *audit.History, ids []string) (ordered []string) {
	left := map[string]bool{}
	for _, id := range ids {
		left[id] = true
	}
	var add func(id string)
	add = func(id string) {
		if !left[id] {
			return
		}
		delete(left, id)
		if scope := h.Scope(id); scope != nil {
			for _, one := range heirsOf(h, scope) {
				add(one.scopeID)
			}
		}
		ordered = append(ordered, id)
	}
	for _, id := range ids {
		add(id)
	}
	return ordered
}

// awaitHeirs makes a check's result partial while it has an heir, so that the run calls no finding gone for want of its file.
func (o *Observation) awaitHeirs(h *audit.History, scope *audit.Scope) {
	for _, one := range heirsOf(h, scope) {
		for i := range o.Results {
			if result := &o.Results[i]; result.Check == one.check && result.Complete() {
				result.Status = check.Partial
				result.Reason = one.scopeID + " now has the files of some of its findings; run that scope, which takes them over"
			}
		}
	}
}
