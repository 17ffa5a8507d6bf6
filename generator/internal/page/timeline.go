package page

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// An event is a line of a finding's timeline: a ledger line, or else
// consecutive runs that gave the finding one class.
type event struct {
	line   *rules.Line
	spans  []*audit.Span
	shared bool // more than one scope reports the finding
}

func (e event) at() time.Time {
	if e.line != nil {
		return e.line.At.UTC()
	}
	return e.spans[0].Review.ReviewedAt.UTC()
}

func (s *site) timeline(occurrences []*audit.Finding) []event {
	var events []event
	// Ledger lines go first, so that at equal times they come before the run that uses them.
	for _, line := range s.h.Ledger(occurrences[0].Fingerprint) {
		events = append(events, event{line: line})
	}
	for _, f := range occurrences {
		for spans := f.Spans; len(spans) > 0; {
			n := 1
			for n < len(spans) && continues(spans[n-1], spans[n]) {
				n++
			}
			events = append(events, event{spans: spans[:n], shared: len(occurrences) > 1})
			spans = spans[n:]
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.at().Compare(b.at()) })
	return events
}

// maxEvents is an upper limit on the length of a timeline. It is cheaper than making the timeline.
func (s *site) maxEvents(occurrences []*audit.Finding) int {
	n := len(s.h.Ledger(occurrences[0].Fingerprint))
	for _, f := range occurrences {
		n += len(f.Spans)
	}
	return n
}

// continues reports whether a span only repeats the class of the scope's run before. A move has a line of its own.
func continues(before, span *audit.Span) bool {
	sameDoubt := span.Unsettled == nil || before.Unsettled != nil && *before.Unsettled == *span.Unsettled
	return span.Class == before.Class && span.Review.Previous == before.End() && sameDoubt && before.MovedFrom() == nil
}

type eventRow struct {
	From, To           string // dates
	What               tag
	First, Last        link // runs
	Runs               string
	Line               string // its id
	Note               string
	Commit             link // of a fix
	Doubt              doubt
	MovedFrom, MovedTo link // scopes
	InvalidatedBy      link
	Ended              bool // it is a decision, which ends where a fix is invalidated
	Overturned         string
}

func (p *page) eventRow(e event) any {
	row := eventRow{From: words.Date(e.at())}
	if line := e.line; line != nil {
		row.What, row.Line, row.Note = tag{"ledger", lineNames[line.Type]}, line.ID, lineNote(line)
		commit := revision.Version(line.Ref).Commit()
		row.Commit = link{p.repo.Commit(commit), "See the commit"}
		if j := p.h.OverturnedBy(line); j != nil {
			row.Overturned = joinDots(defectNote(j), j.Note)
		} else {
			row.InvalidatedBy, row.Ended = p.runLink(p.h.InvalidatedBy(line)), line.Type == rules.Decision
		}
		return row
	}
	first, last, runs := e.spans[0], e.spans[len(e.spans)-1].Last(), 0
	for _, span := range e.spans {
		runs += len(span.Reviews())
	}
	row.What, row.Note = provenTag(last.Class, last.Review), noteOf(last)
	row.First = p.runLink(first.Review)
	row.Doubt = p.doubtOf(first.Unsettled)
	if runs > 1 {
		row.To, row.Last = words.Date(last.Review.ReviewedAt.UTC()), p.runLink(last.Review)
		row.Runs = phrase.Count(runs, "run")
	}
	switch from := first.MovedFrom(); {
	case from != nil:
		row.MovedFrom, row.MovedTo = p.scopeLink(from.ID), p.scopeLink(first.Review.ScopeID)
	case first.Review.Baseline():
		row.Note = cmp.Or(row.Note, "Part of the scope's baseline")
	case first.NewlyReported:
		row.Note = "Newly reported: its check changed, and its code did not"
	}
	if e.shared {
		row.Note = strings.TrimSuffix("In "+first.Review.ScopeID+". "+row.Note, " ")
	}
	return row
}

func defectNote(j *rules.SampleJudgement) string {
	return j.By + " found a " + string(j.Defect) + " defect in the fix on " + words.Date(j.At.UTC()) + "."
}

var lineNames = map[rules.LineType]string{rules.Fix: "Fix recorded", rules.Verification: "Verification", rules.Decision: "Decision"}

func lineNote(line *rules.Line) string {
	switch line.Type {
	case rules.Fix:
		return line.Ref + ", by " + line.By
	case rules.Verification:
		note := "It verifies " + line.Fix + ", by " + line.By + " as a " + string(line.Role)
		if how := line.Level.Words(); how != "" {
			note += ", who " + how
		}
		return note
	default:
		note := words.Name(line.Reason) + ", by " + line.By
		if !line.Until.IsZero() {
			note += ", until " + words.Date(line.Until.End())
		}
		return note + ": " + line.Note
	}
}
