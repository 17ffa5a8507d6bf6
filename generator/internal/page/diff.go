package page

import (
	"cmp"
	"slices"
	"strings"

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

// A diff is a run's findings, in the four tables of its page. An empty table is
// nil. Arrived has the new and the reopened findings, and TakenOver the others that came from another scope.
type diff struct {
	Arrived, TakenOver, Unsettled, Others table
	UnsettledCount, OthersCount           int
}

func (p *page) diffOf(r *audit.Review) diff {
	var arrived, takenOver, unsettled, others []*audit.Step
	for _, step := range r.AllSteps() {
		switch {
		case step.Class == rules.New, step.Class == rules.Reopened:
			arrived = append(arrived, step)
		case step.MovedFrom() != nil:
			takenOver = append(takenOver, step)
		case step.Unsettled != nil && step.Class.Open():
			unsettled = append(unsettled, step)
		default:
			others = append(others, step)
		}
	}
	plan := func(name, title string, steps []*audit.Step, row func(*audit.Step) any) table {
		return paginate(p, listing[*audit.Step]{
			name: name, title: title, items: steps, compare: byClassAndSeverity, row: row, size: fewRows, omitEmpty: true,
			anchor: func(step *audit.Step) string { return step.Finding.ID }, facets: stepFacets,
		})
	}
	plainRow := func(step *audit.Step) any { return p.diffRow(step) }
	return diff{
		Arrived:   plan("arrived", "New and reopened findings", arrived, p.arrivedRow),
		TakenOver: plan("taken-over", "Findings taken over from other scopes", takenOver, plainRow),
		Unsettled: plan("unsettled", "Findings that settling left open", unsettled, p.unsettledRow), UnsettledCount: len(unsettled),
		Others: plan("diff", "Findings from earlier runs", others, plainRow), OthersCount: len(others),
	}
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

type unsettledRow struct {
	diffRow
	Doubt doubt
}

func (p *page) diffRow(step *audit.Step) diffRow {
	return diffRow{provenTag(step.Class, step.Review), p.summaryOf(step), noteOf(step), p.movesOf(step)}
}

func (p *page) arrivedRow(step *audit.Step) any {
	row := arrivedRow{diffRow: p.diffRow(step)}
	if step.MovedBy() == nil {
		row.Show, row.Fix = showCommand(step.Finding), fixCommand(step.Finding)
	}
	row.Finding.Location = p.source(step)
	return row
}

func (p *page) unsettledRow(step *audit.Step) any {
	row := unsettledRow{p.diffRow(step), p.doubtOf(step.Unsettled)}
	if step.MovedBy() != nil {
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
