package page

import (
	"iter"
	"slices"

	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A transition is a span of a finding, with what came before it.
type transition struct {
	*audit.Span
	before   *audit.Span      // nil for the first
	doubt    *rules.Unsettled // what settling last said since the finding was last seen or closed
	newDoubt bool             // it said so first in this span

	seenBefore bool // the last run that looked for the finding before this span saw it
}

func transitions(f *audit.Finding) iter.Seq[transition] {
	return func(yield func(transition) bool) {
		var t transition
		for _, span := range f.Spans {
			t = transition{Span: span, before: t.Span, doubt: t.doubt, seenBefore: t.seenBefore}
			if t.before != nil && t.before.Class != rules.NotChecked {
				t.seenBefore = t.before.Class.Present() || t.before.Class == rules.DecidedSeen
			}
			switch {
			case !span.Class.Open() || span.Class.Present():
				t.doubt = nil
			case span.Unsettled != nil:
				t.newDoubt = t.doubt == nil || !sameWords(*t.doubt, *span.Unsettled)
				t.doubt = span.Unsettled
			}
			if !yield(t) {
				return
			}
		}
	}
}

// sameWords reports whether two doubts read the same. No page shows what they rest on.
func sameWords(a, b rules.Unsettled) bool {
	a.Basis = b.Basis
	return a == b
}

// carriedClass is the class that a finding has in its scope's next run, if nothing changes.
func carriedClass(class rules.Class) rules.Class {
	if class.Present() {
		return rules.StillOpen
	}
	return class
}

// keepsState reports whether the scope's very next run left the finding in the same state.
func (t transition) keepsState() bool {
	return t.before != nil && t.before.End() == t.Review.Previous && carriedClass(t.before.Class) == t.Class
}

// changed reports whether a reader would say that the finding changed in the span's first run.
// Going from new to still open is no change. Nor is another line number, or a doubt that settling only repeats.
func (t transition) changed() bool {
	if t.before == nil || t.MovedFrom() != nil || t.newDoubt || carriedClass(t.before.Class) != t.Class {
		return true
	}
	// A run with no file lists nothing, but that does not mean that it missed the finding.
	missed := t.before.End() != t.Review.Previous && t.Review.Previous.Run != nil
	was, is := t.before.Details, t.Details
	return missed || t.before.Row.FixRef != t.Row.FixRef || t.before.Row.DecisionRef != t.Row.DecisionRef ||
		was.Severity != is.Severity || was.Title != is.Title || was.Rule != is.Rule || was.Path != is.Path
}

// doubted reports whether settling left the finding open in the span's runs.
func (t transition) doubted() bool { return t.Unsettled != nil && t.Class.Open() }

// ongoing reports whether a span reaches its scope's last run, and would go on if nothing changed.
func ongoing(span *audit.Span) bool {
	scope, spans := span.Review.Scope, span.Finding.Spans
	listedAgain := span.Class.Open() || span.Class == rules.DecidedSeen
	return listedAgain && span == spans[len(spans)-1] && span.End() == scope.Last() && !scope.Retired
}

// An outline is what a run's page needs to know of its findings. The work of making one
// follows what the run changed, however many findings it carried.
type outline struct {
	*audit.Review
	nth      int           // among its scope's runs, from 0
	changes  []transition  // in the order of the history's findings
	counts   changeCounts  // of the changes; a public site has these, and no changes
	listed   int           // all that it lists or closes
	doubted  int           // those that settling left open in it
	known    int           // the findings that its scope had listed before it
	handedOn []rules.Class // of each finding that another scope has taken over from it
	linkable *audit.Review // the first run from this one on whose line numbers are those of its commit; may be nil
}

func (o *outline) carried() int { return o.listed - len(o.changes) }

func outlineRuns(h *audit.History) map[*audit.Review]*outline {
	all := make([]outline, len(h.Reviews()))
	outlines := make(map[*audit.Review]*outline, len(all))
	for i, r := range h.Reviews() {
		all[i].Review, outlines[r] = r, &all[i]
	}
	for _, f := range h.Findings() {
		for t := range transitions(f) {
			addToOutlines(outlines, t)
		}
	}
	for i := range all {
		if o := &all[i]; o.Run == nil {
			o.counts = loggedChanges(o.Review)
		} else {
			o.counts = countChanges(o.changes)
		}
	}
	for _, scope := range h.Scopes() {
		runs := mapped(scope.Reviews, func(r *audit.Review) *outline { return outlines[r] })
		for i := 1; i < len(runs); i++ {
			o, previous := runs[i], runs[i-1]
			o.nth = i
			o.listed += previous.listed
			o.doubted += previous.doubted
			o.known = previous.known + count(previous.changes, transition.firstInScope)
		}
		var linkable *audit.Review
		for _, o := range slices.Backward(runs) {
			if hasLinesOfCommit(o.Review) {
				linkable = o.Review
			}
			o.linkable = linkable
		}
	}
	return outlines
}

// outlineShownRuns outlines the runs of the history that a site shows. If that is
// a public one, it has no findings, so the counts of changes come from the full history.
func outlineShownRuns(shown, full *audit.History) map[*audit.Review]*outline {
	outlines := outlineRuns(shown)
	if shown != full {
		private := outlineRuns(full)
		for i, r := range shown.Reviews() {
			outlines[r].counts = private[full.Reviews()[i]].counts
		}
	}
	return outlines
}

// addToOutlines counts a span in its first run, and takes it off in the run after its last.
// The totals of each run are then running sums.
func addToOutlines(outlines map[*audit.Review]*outline, t transition) {
	first, doubted := outlines[t.Review], 0
	if t.doubted() {
		doubted = 1
	}
	first.listed++
	first.doubted += doubted
	if after := outlines[t.End().Next]; after != nil {
		after.listed--
		after.doubted -= doubted
	}
	if t.changed() {
		first.changes = append(first.changes, t)
	}
	if t.MovedFrom() != nil {
		from := outlines[t.before.End()]
		from.handedOn = append(from.handedOn, t.before.Class)
	}
}

// firstInScope reports whether the span's scope had never listed the finding.
func (t transition) firstInScope() bool {
	inScope := func(span *audit.Span) bool { return span.Review.Scope == t.Review.Scope }
	return t.Finding.Spans[slices.IndexFunc(t.Finding.Spans, inScope)] == t.Span
}

// hasLinesOfCommit reports whether the line numbers that a run saw are sure to be those of its commit.
func hasLinesOfCommit(r *audit.Review) bool {
	version := revision.Version(r.TargetVersion)
	return version.Commit() != "" && !version.Dirty() && r.Proven()
}
