package page

import (
	"cmp"
	"html/template"
	"slices"
	"sync/atomic"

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
	ID, Fingerprint string
	Severity        rules.Severity
	Rule, Place     string
	Baseline        bool
}

func (p *page) summaryOf(step *audit.Step) summary {
	f, d := step.Finding, step.Details
	return summary{p.findingLink(step), f.ID, f.Fingerprint, d.Severity, cmp.Or(d.Rule, step.Check), place(d.Path, d.Line), f.Baseline()}
}

type diffRow struct {
	Class   tag
	Finding summary
	Note    string
}

// A rowCache holds the last row written for a finding. Most findings are listed
// alike run after run, and runs are written in order, so one is enough.
type rowCache = atomic.Pointer[writtenRow]

type writtenRow struct {
	key  rowKey
	html template.HTML
}

// rowKey is all that can differ between two rows of one finding.
type rowKey struct {
	class   tag
	details *rules.Details
	check   string
	row     rules.Row
}

func newRowCaches(h *audit.History) map[*audit.Finding]*rowCache {
	caches := make(map[*audit.Finding]*rowCache, len(h.Findings()))
	for _, f := range h.Findings() {
		caches[f] = new(rowCache)
	}
	return caches
}

func (p *page) diffRow(step audit.Step) (template.HTML, error) {
	cache, key := p.lastRows[step.Finding], rowKey{provenTag(step.Class, step.Review), step.Details, step.Check, *step.Row}
	if last := cache.Load(); last != nil && last.key == key {
		return last.html, nil
	}
	html, err := p.render("diff-row", diffRow{key.class, p.summaryOf(&step), noteOf(&step)})
	if err == nil {
		cache.Store(&writtenRow{key, html})
	}
	return html, err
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
