package page

import (
	"cmp"
	"slices"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var (
	baselineTag    = tag{"baseline", "Baseline"}
	unprovenFixTag = statusTag(status.Status{State: status.FixedUnproven})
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
	Baseline bool
}

// summaryOf does not link to the source, so that it is the same from run to run.
func (p *page) summaryOf(step *audit.Step) summary {
	d := step.Details
	where := link{Text: phrase.Location(d.Path, d.Line)}
	return summary{p.findingLink(step), d.Severity, cmp.Or(d.Rule, step.Check), where, step.Finding.Baseline()}
}

// A diff is a run's findings, in the three tables of its page. An empty table is
// nil. Arrived has the new and the reopened findings.
type diff struct {
	Arrived, Unsettled, Others  table
	UnsettledCount, OthersCount int
}

func (p *page) diffOf(r *audit.Review) diff {
	var arrived, unsettled, others []*audit.Step
	for i := range r.Steps {
		switch step := &r.Steps[i]; {
		case step.Class == rules.New, step.Class == rules.Reopened:
			arrived = append(arrived, step)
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
	return diff{
		Arrived:   plan("arrived", "New and reopened findings", arrived, p.arrivedRow),
		Unsettled: plan("unsettled", "Findings that settling left open", unsettled, p.unsettledRow), UnsettledCount: len(unsettled),
		Others:      plan("diff", "Findings from earlier runs", others, func(step *audit.Step) any { return p.diffRow(step) }),
		OthersCount: len(others),
	}
}

func stepFacets(step *audit.Step) facets {
	return facets{class: provenTag(step.Class, step.Review).Text, severity: string(step.Details.Severity), check: step.Check}
}

type diffRow struct {
	Class   tag
	Finding summary
	Note    string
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
	return diffRow{provenTag(step.Class, step.Review), p.summaryOf(step), noteOf(step)}
}

func (p *page) arrivedRow(step *audit.Step) any {
	row := arrivedRow{p.diffRow(step), showCommand(step.Finding), fixCommand(step.Finding)}
	row.Finding.Location = p.source(step)
	return row
}

func (p *page) unsettledRow(step *audit.Step) any {
	return unsettledRow{p.diffRow(step), p.doubtOf(step.Unsettled)}
}

// noteOf is what a run's row says beyond its class.
func noteOf(step *audit.Step) string {
	switch row := step.Row; step.Class {
	case rules.Fixed:
		by := "a different worker"
		if row.VerifiedBy == rules.ByPerson {
			by = "a person"
		}
		return row.FixRef + "; verified by " + by + ": " + row.VerificationRef
	case rules.GoneUnverified:
		return row.FixRef + "; not verified"
	case rules.NotChecked:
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
