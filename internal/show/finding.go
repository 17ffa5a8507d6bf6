package show

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Finding is one row of a list.
type Finding struct {
	ID          string           `json:"id"`
	Fingerprint string           `json:"fingerprint"`
	ScopeID     string           `json:"scope_id"`
	Class       rules.Class      `json:"class"`
	Check       string           `json:"check,omitzero"`
	Severity    rules.Severity   `json:"severity,omitzero"`
	Title       string           `json:"title,omitzero"`
	Rule        string           `json:"rule,omitzero"`
	Path        string           `json:"path,omitzero"`
	Line        int              `json:"line,omitzero"`
	Unsettled   *rules.Unsettled `json:"unsettled,omitzero"`
	Note        string           `json:"note,omitzero"` // its fix, or what its next run will take from the ledger
}

func newFinding(scopeID, fingerprint string, class rules.Class, d rules.Details) Finding {
	return Finding{
		ID: rules.FindingID(fingerprint), Fingerprint: fingerprint, ScopeID: scopeID, Class: class,
		Severity: d.Severity, Title: d.Title, Rule: d.Rule, Path: d.Path, Line: d.Line,
	}
}

func findingAt(step *audit.Step) Finding {
	f := newFinding(step.Finding.Scope.ID, step.Finding.Fingerprint, step.Class, *step.Details)
	f.Check, f.Unsettled, f.Note = step.Check, step.Unsettled, step.Row.FixRef
	return f
}

// FindingOf returns a finding as it is now, with what the ledger has added since its last run.
func FindingOf(h *audit.History, of *audit.Finding) Finding {
	f, current := findingAt(of.Last()), status.Of(h, of)
	f.Class = current.Class
	fix, verification := current.Fix()
	switch decision := current.Decision(); {
	case current.State == status.Lapsed:
		f.Note = h.Lapsed(of).ID + " lapsed on " + h.Lapsed(of).Until.String() + ", so it is open again"
	case decision != nil:
		f.Note = "closed by " + decision.ID + " as " + string(decision.Reason)
	case current.State == status.Overturned:
		f.Note = h.Overturned(of).ID + " invalidated its verification, so it is open again"
	case !current.Counted():
	case verification != nil && f.Unsettled == nil:
		f.Note = fix.ID + " is verified; its next run decides"
	case fix != nil && verification == nil:
		f.Note = fix.ID + " awaits verification"
	}
	return f
}

func (f Finding) place() string {
	if f.Path != "" && f.Line > 0 {
		return f.Path + ":" + strconv.Itoa(f.Line)
	}
	return f.Path
}

func (f Finding) row(p *Printer) []Safe {
	what := p.Text(cmp.Or(f.Title, f.Fingerprint))
	if f.Unsettled != nil {
		what += p.Sprintf(" — %s: %s", Safe(f.Unsettled.Doubt), f.Unsettled.Detail)
	} else if f.Note != "" {
		what += p.Sprintf(" — %s", f.Note)
	}
	return []Safe{Safe(f.ID), Words(f.Class), Safe(f.Severity), p.Text(f.place()), p.Text(f.Rule), what}
}

func rowsOf(p *Printer, findings []Finding) [][]Safe {
	rows := make([][]Safe, len(findings))
	for i, f := range findings {
		rows[i] = f.row(p)
	}
	return rows
}

// sortFindings puts the most important first.
func sortFindings(findings []Finding) {
	classes := rules.Classes()
	order := append(classes[:], rules.DecidedSeen, rules.DecidedUnseen)
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(slices.Index(order, a.Class)-slices.Index(order, b.Class),
			cmp.Compare(cmp.Or(a.Severity, rules.P3), cmp.Or(b.Severity, rules.P3)), cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
}

// Findings is a list of findings, scope by scope.
type Findings struct {
	Findings []Finding `json:"findings"`
	// Unlisted counts the open findings of scopes whose last run has no file to name them.
	Unlisted int `json:"unlisted,omitzero"`
}

// FindingsOf lists findings, which come scope by scope.
func FindingsOf(h *audit.History, findings []*audit.Finding) Findings {
	var list Findings
	for _, f := range findings {
		list.Findings = append(list.Findings, FindingOf(h, f))
	}
	list.eachScope(sortFindings)
	return list
}

func (list Findings) eachScope(do func([]Finding)) {
	for rest := list.Findings; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(f Finding) bool { return f.ScopeID != rest[0].ScopeID })
		if n < 0 {
			n = len(rest)
		}
		do(rest[:n])
		rest = rest[n:]
	}
}

// Print implements [View].
func (list Findings) Print(p *Printer) {
	list.eachScope(func(findings []Finding) {
		p.Heading("%s: %s", findings[0].ScopeID, Count(len(findings), "finding"))
		p.Rows(rowsOf(p, findings))
	})
	if list.Unlisted > 0 {
		p.Paragraph("%s cannot be listed, since the runs that left them open have no file.", Count(list.Unlisted, "open finding"))
	} else if len(list.Findings) == 0 {
		p.Line("No findings.")
	}
}
