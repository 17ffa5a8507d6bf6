package page

import (
	"cmp"
	"slices"

	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var (
	baselineTag    = tag{"baseline", "Baseline"}
	unprovenFixTag = tag{"unproven", "Fixed, unproven"}
)

// provenTag is the tag of a class, but never shows as plainly fixed what the
// audit could not prove.
func provenTag(class rules.Class, r *audit.Review) tag {
	if class == rules.Fixed && !r.Proven() {
		return unprovenFixTag
	}
	return classTag(class)
}

// A summary is a finding as a table shows it.
type summary struct {
	link
	Fingerprint string
	Severity    rules.Severity
	Rule, Place string
	Baseline    bool
}

func (p *page) summaryOf(step *audit.Step) summary {
	f, d := step.Finding, step.Details
	return summary{p.findingLink(step), f.Fingerprint, d.Severity, cmp.Or(d.Rule, step.Check), place(d.Path, d.Line), f.Baseline()}
}

func (p *page) diffRow(step audit.Step) []piece {
	return []piece{
		{"diff-open", step.Finding.ID},
		{"tag-cell", provenTag(step.Class, step.Review)},
		{"summary", p.summaryOf(&step)},
		{"diff-close", noteOf(&step)},
	}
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
