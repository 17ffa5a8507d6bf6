package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var (
	baselineTag      = tag{"baseline", "Baseline"}
	newlyReportedTag = tag{"newly_reported", "Newly reported"}
	takenOverTag     = tag{"taken_over", "Taken over"}
	unprovenFixTag   = statusTag(status.Status{State: status.FixedUnproven})
)

// provenTag returns the tag of a class in one run. If the audit could not prove
// the run, "Fixed" becomes "Fixed, unproven".
func provenTag(class rules.Class, r *audit.Review) tag {
	if class == rules.Fixed && !r.Proven() {
		return unprovenFixTag
	}
	return classTag(class)
}

// A summary is a finding as a table shows it.
type summary struct {
	link
	Severity rules.Severity
	Rule     string
	Location link
	Origin   string // the term for why it was no new problem, if it was none
}

// origin returns a tag for a finding that is older than the run that first listed it, or else the zero tag.
func origin(f *audit.Finding) tag {
	switch {
	case f.Baseline():
		return baselineTag
	case f.First().NewlyReported:
		return newlyReportedTag
	}
	return tag{}
}

// summaryOf does not link to the source, so that it is the same from run to run.
func (p *page) summaryOf(step *audit.Step) summary {
	d := step.Details
	where := link{Text: phrase.Location(d.Path, d.Line)}
	return summary{p.findingLink(step), d.Severity, cmp.Or(d.Rule, step.Check), where, strings.ToLower(origin(step.Finding).Text)}
}

// A diff is a run's findings, in the tables of its page. An empty table is nil.
type diff struct {
	Arrived, TakenOver, Changed, Unsettled table

	Carried      table
	CarriedCount int
	Unlisted     *unlisted // in place of Carried, if that is too long
}

// sortedChanges are a run's changes, by the table that lists them. Arrived has the new and the
// reopened findings, and takenOver the others that came from another scope.
type sortedChanges struct{ arrived, takenOver, unsettled, others []transition }

func sortChanges(changes []transition) (c sortedChanges) {
	for _, t := range changes {
		switch {
		case t.Class == rules.New, t.Class == rules.Reopened:
			c.arrived = append(c.arrived, t)
		case t.MovedFrom() != nil:
			c.takenOver = append(c.takenOver, t)
		case t.Unsettled != nil && t.Class.Open():
			c.unsettled = append(c.unsettled, t)
		default:
			c.others = append(c.others, t)
		}
	}
	return c
}

func (p *page) diffOf(o *outline) diff {
	plan := func(name, title string, changes []transition, row func(transition) any) table {
		if changes == nil {
			return nil
		}
		return paginate(p, listing[transition]{
			name: name, title: title, items: changes, row: row, size: fewRows,
			compare: func(a, b transition) int { return byClassAndSeverity(&a.Step, &b.Step) },
			anchor:  func(t transition) string { return t.Finding.ID },
			facets:  func(t transition) facets { return stepFacets(&t.Step) },
		})
	}
	c := sortChanges(o.changes)
	d := diff{
		Arrived:   plan("arrived", "New and reopened findings", c.arrived, p.arrivedRow),
		TakenOver: plan("taken-over", "Findings taken over from other scopes", c.takenOver, p.takenOverRow),
		Changed:   plan("changed", "Findings that changed", c.others, p.changedRow),
		Unsettled: plan("unsettled", "Findings that settling left open", c.unsettled, p.unsettledRow),

		CarriedCount: o.carried(),
	}
	d.Carried, d.Unlisted = p.carriedBy(o)
	return d
}

func stepFacets(step *audit.Step) facets {
	return facets{class: provenTag(step.Class, step.Review).Text, severity: string(step.Details.Severity), check: step.Check}
}

type diffRow struct {
	Class   tag
	Finding summary
	Note    string
	Moves   moves
}

// moves says where a step's finding came from, and where it went next. Either may be empty.
type moves struct{ From, To, ToRun link }

func (p *page) movesOf(step *audit.Step) (m moves) {
	if from := step.MovedFrom(); from != nil {
		m.From = p.scopeLink(from.ID)
	}
	if by := step.MovedBy(); by != nil {
		m.To, m.ToRun = p.scopeLink(by.ScopeID), p.runLink(by)
	}
	return m
}

type arrivedRow struct {
	diffRow
	Show, Fix string
}

type changedRow struct {
	diffRow
	Was string
}

type doubtedRow struct {
	diffRow
	Doubt doubt
}

func (p *page) diffRow(step *audit.Step) diffRow {
	return diffRow{provenTag(step.Class, step.Review), p.summaryOf(step), noteOf(step), p.movesOf(step)}
}

func (p *page) arrivedRow(t transition) any {
	row := arrivedRow{diffRow: p.diffRow(&t.Step)}
	if t.MovedBy() == nil {
		row.Show, row.Fix = showCommand(t.Finding), fixCommand(t.Finding)
	}
	row.Finding.Location = p.source(t.Review, t.Details)
	return row
}

func (p *page) takenOverRow(t transition) any { return p.diffRow(&t.Step) }

// changedRow says how the finding was before, as far as that differs.
func (p *page) changedRow(t transition) any {
	row := changedRow{diffRow: p.diffRow(&t.Step)}
	if t.before == nil {
		return row
	}
	differing := func(was, is string) string {
		if was == is {
			return ""
		}
		return phrase.Clip(was, 300)
	}
	was, is := t.before.Details, t.Details
	row.Was = joinDots(
		differing(string(was.Severity), string(is.Severity)), differing(was.Title, is.Title),
		differing(was.Rule, is.Rule), differing(was.Path, is.Path),
	)
	if carriedClass(t.before.Class) != t.Class {
		row.Was = joinDots(words.Class(t.before.Class), row.Was)
	}
	return row
}

func (p *page) unsettledRow(t transition) any {
	row := doubtedRow{p.diffRow(&t.Step), p.doubtOf(t.Unsettled)}
	if t.MovedBy() != nil {
		row.Doubt.Advice = ""
	}
	return row
}

var codeWords = map[rules.CodeChange]string{rules.Corrected: "The code was corrected. ", rules.Deleted: "The code was deleted. "}

// noteOf is what a run's row says beyond its class.
func noteOf(step *audit.Step) string {
	switch row := step.Row; step.Class {
	case rules.Fixed:
		by := "a different worker"
		if row.VerifiedBy == rules.ByPerson {
			by = "a person"
		}
		return codeWords[step.Code] + row.FixRef + "; verified by " + by + ": " + row.VerificationRef
	case rules.GoneUnverified:
		return row.FixRef + "; not verified"
	case rules.NotChecked:
		if step.MovedFrom() != nil {
			return "Not seen here yet"
		}
		return row.Check + " did not run, or had changed"
	case rules.Reopened:
		return "Undoes: " + row.ClosedRef
	case rules.DecidedSeen, rules.DecidedUnseen:
		return row.DecisionRef
	default:
		if row.FindingRef == step.Finding.ID {
			return ""
		}
		return row.FindingRef
	}
}

func byClassAndSeverity(a, b *audit.Step) int {
	return cmp.Or(classRank(a.Class)-classRank(b.Class), bySeverity(a, b))
}

func classRank(class rules.Class) int {
	classes := rules.Classes()
	if i := slices.Index(classes[:], class); i >= 0 {
		return i
	}
	return len(classes)
}

// bySeverity puts P0 first, and an unknown severity last.
func bySeverity(a, b *audit.Step) int {
	return cmp.Compare(cmp.Or(a.Details.Severity, "P9"), cmp.Or(b.Details.Severity, "P9"))
}
