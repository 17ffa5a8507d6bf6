package page

import (
	"strconv"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A changeKind is what a run did to a finding. Each change is of one kind.
type changeKind uint8

// The kinds, in the order of a run's page.
const (
	kindNew changeKind = iota
	kindNewlyReported
	kindReopened
	kindFixed
	kindVanished
	kindMoved
	kindWaived
	kindNotChecked
	kindOther
	numKinds
)

// changeKinds has the words for each kind.
var changeKinds = [numKinds]struct {
	word   string
	term   tag    // its colour, and its entry in the guide
	name   string // of its section and its table, and so in people's links
	usual  bool   // a run's page counts it even if there is none
	before bool   // its word goes before "finding"
}{
	kindNew:           {word: "New", term: classTag(rules.New), name: "new", usual: true, before: true},
	kindNewlyReported: {word: "Newly reported", term: newlyReportedTag, name: "newly-reported", before: true},
	kindReopened:      {word: "Reopened", term: classTag(rules.Reopened), name: "reopened", usual: true, before: true},
	kindFixed:         {word: "Fixed", term: classTag(rules.Fixed), name: "fixed", usual: true},
	kindVanished:      {word: "Vanished", term: tag{"gone", "Vanished"}, name: "vanished", usual: true},
	kindMoved:         {word: "Moved", term: tag{"moved", "Moved in a run"}, name: "moved", usual: true},
	kindWaived:        {word: "Waived", term: tag{"decided", "Waived in a run"}, name: "waived", usual: true},
	kindNotChecked:    {word: "Not checked", term: notCheckedTag, name: "not-checked"},
	kindOther:         {word: "Otherwise changed", term: tag{"other", "Otherwise changed"}, name: "changed"},
}

// aboutKinds says what a reader may not expect of a kind.
var aboutKinds = [numKinds]string{
	kindNewlyReported: "Their check changed, and their code did not.",
	kindVanished:      "Gone, but open until a fix is verified.",
	kindWaived:        "Closed by a decision, without a fix.",
	kindNotChecked:    "Still open. This run could not look for them.",
}

// kindOfClass has the classes that a finding has only in the run that changed it.
var kindOfClass = map[rules.Class]changeKind{rules.New: kindNew, rules.Reopened: kindReopened, rules.Fixed: kindFixed}

// kind says what the span's first run did to the finding, given that it [transition.changed].
func (t transition) kind() changeKind {
	switch kind, always := kindOfClass[t.Class]; {
	case t.Class == rules.New && t.NewlyReported && !t.Review.Baseline():
		return kindNewlyReported
	case always:
		return kind
	case status.NewlyWaived(t.Span, t.before):
		return kindWaived
	case t.MovedFrom() != nil || t.before != nil && movedFile(t.before.Details.Path, t.Details.Path):
		return kindMoved
	case t.Class.Gone() && t.wasThere():
		if t.Unsettled != nil && t.Unsettled.Doubt == rules.Moved { // No scope has taken it over yet.
			return kindMoved
		}
		return kindVanished
	case t.Class == rules.NotChecked && (t.before == nil || t.before.Class != rules.NotChecked):
		return kindNotChecked
	}
	return kindOther
}

func movedFile(from, to string) bool { return from != "" && to != "" && from != to }

// wasThere reports whether the last run that could look for the finding, before the span, saw it.
func (t transition) wasThere() bool {
	previous := t.Review.Previous
	switch {
	case previous == nil:
		return false
	case previous.Run == nil: // Only its counts can tell that nothing had gone by then.
		return previous.Counted().Open().GoneUnconfirmed == 0 && (t.before == nil || t.seenBefore)
	}
	return t.seenBefore && t.before.End() == previous
}

// changeCounts is how many changes of each kind a run made.
type changeCounts [numKinds]int

func countChanges(changes []transition) (c changeCounts) {
	for _, t := range changes {
		c[t.kind()]++
	}
	return c
}

// loggedChanges are those that the log counts, for a run that has no file.
func loggedChanges(r *audit.Review) changeCounts {
	return changeCounts{kindNew: r.Counted().New, kindReopened: r.Counted().Reopened, kindFixed: r.Counted().Fixed}
}

// knowable reports whether a run's records can tell how many changes of the kind it made.
func (k changeKind) knowable(r *audit.Review) bool {
	return r.Run != nil || k == kindNew || k == kindReopened || k == kindFixed
}

// namedIn returns the kind's word and its term, as they are in one run.
func (k changeKind) namedIn(o *outline) (word string, term tag) {
	switch {
	case k == kindNew && status.IsBaseline(o.Review):
		return baselineTag.Text, baselineTag
	case k == kindFixed && o.counts[k] > 0 && !o.Proven():
		return unprovenFixTag.Text, unprovenFixTag
	}
	return changeKinds[k].word, changeKinds[k].term
}

// headline says what a run changed, as in "2 new findings, 1 fixed, 6 vanished".
func (c changeCounts) headline(r *audit.Review) string {
	var parts []string
	for k := range numKinds {
		n, baseline := c[k], k == kindNew && status.IsBaseline(r)
		if n == 0 && !baseline {
			continue
		}
		word := strings.ToLower(changeKinds[k].word)
		if k == kindFixed && !r.Proven() {
			word = "fixed but unproven"
		}
		switch {
		case baseline:
			parts = append(parts, "A baseline of "+phrase.Count(n, "finding"))
		case parts == nil && k == kindOther:
			parts = append(parts, phrase.Count(n, "finding")+" changed")
		case parts != nil:
			parts = append(parts, strconv.Itoa(n)+" "+word)
		case changeKinds[k].before:
			parts = append(parts, phrase.Count(n, word+" finding"))
		default:
			parts = append(parts, phrase.Count(n, "finding")+" "+word)
		}
	}
	switch {
	case parts == nil && r.Run == nil:
		parts = append(parts, "Nothing new")
	case parts == nil:
		parts = append(parts, "No finding changed")
	}
	if shownAsPartial(r) {
		parts = append(parts, "in a partial review")
	}
	return strings.Join(parts, ", ")
}

// headline is the heading of a run's page. Its link preview, its feed entry and the search repeat it.
func (s *site) headline(r *audit.Review) string { return s.outlines[r].counts.headline(r) }

// leaves gives the totals after a run, which include what earlier runs left.
func leaves(r *audit.Review) string {
	return "In total it leaves " + words.Open(r.Counted().Open()) + "."
}

// verdict sums up a run in two sentences.
func (s *site) verdict(r *audit.Review) string { return s.headline(r) + ". " + leaves(r) }
