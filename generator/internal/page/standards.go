package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type standardsPage struct {
	Summary  sentence
	Proof    proofLine
	Controls table
}

type controlRow struct {
	ID, Enforced string
	Source       link
	Edition      string
	Cases        []caseRow
	Result       tag
	Why          string
	Open         []summary
	Breaches     sentence // how many findings are open, of which Open has the first few
}

type caseRow struct{ Kind, Assert, Path, Text string }

var notTriedTag = tag{"not_run", "Not tried"}

var controlTags = map[status.ControlState]tag{
	status.ControlHolds: {"pass", "Holds"}, status.ControlFails: {"fail", "Does not hold"},
	status.ControlUntried: notTriedTag, status.ControlUntriable: {"not_run", "Cannot be tried"},
}

// A control is a standard with its result in the last proof.
type control struct {
	rules.Standard
	trials []rules.Trial
	state  status.ControlState
	open   []*audit.Finding // that break it, the most urgent first
}

// breachedClass is the value of the "class" filter for a control that has open findings.
const breachedClass = "Has open findings"

func (c control) breached() bool { return len(c.open) > 0 }

func (c control) facets() facets {
	return facets{state: controlTags[c.state].Text, check: c.Check, class: onlyIf(c.breached(), breachedClass)}
}

func (s *site) controls() []control {
	open := filter(s.h.Findings(), func(f *audit.Finding) bool { return status.Of(s.h, f).Open() })
	return mapped(s.h.Standards().Rules, func(row rules.Standard) control {
		own := filter(open, func(f *audit.Finding) bool {
			sameCheck := f.Last().Check == row.Check || slices.Contains(f.Checks(), row.Check)
			return row.Check != "" && sameCheck && row.Reports(f.Last().Details.Rule)
		})
		slices.SortStableFunc(own, s.byUrgency)
		tried := s.proof.Standard(row.ID)
		return control{row, tried.Trials, status.OfControl(s.h, *tried), own}
	})
}

func (p *page) addStandards() {
	controls := p.controls()
	summary := p.standardsSummary(controls)
	if n := count(controls, control.breached); n > 0 {
		breached := p.rowsIn(p.path, "controls", "controls", query{"class": {breachedClass}}, n)
		summary = say(summary, " Open findings break ", breached.of("control"), ".")
	}
	p.addFilled("standards", standardsPage{
		Summary: summary, Proof: p.proofLine(p.h.LastProof()),
		Controls: paginate(p, listing[control]{
			name: "controls", title: "Controls", items: controls, size: 50, facets: control.facets, row: p.controlRow,
			compare: func(a, b control) int { return cmp.Or(cmp.Compare(a.state, b.state), len(b.open)-len(a.open)) },
		}),
	})
}

// standardsSummary has the figures of the features badge, and then what the badge leaves out.
func (p *page) standardsSummary(controls []control) sentence {
	in := func(states ...status.ControlState) number {
		q := query{"state": mapped(states, func(s status.ControlState) string { return controlTags[s].Text })}
		n := count(controls, func(c control) bool { return slices.Contains(states, c.state) })
		return p.rowsIn(p.path, "controls", "controls", q, n)
	}
	held, triable := in(status.ControlHolds), in(status.ControlHolds, status.ControlFails, status.ControlUntried)
	summary := say(held, " of ", triable.of("control"), " that rota can try held in the last proof.")
	if triable.N == 0 {
		summary = say("There is no control that rota can try.")
	} else if p.h.LastProof() == nil {
		return say("No proof is saved, so none of the controls has been tried.")
	}
	if n := in(status.ControlFails); n.N > 0 {
		summary = say(summary, " For ", n, ", the check gave the wrong result on a fixture.")
	}
	if n := in(status.ControlUntried); n.N > 0 {
		summary = say(summary, " ", n, phrase.Either(n.N, " has", " have"), " not been tried yet.")
	}
	if n := in(status.ControlUntriable); n.N > 0 {
		summary = say(summary, " The badge leaves out ", n, " more, for which rota has no check to run.")
	}
	return summary
}

func (p *page) controlRow(c control) any {
	const shown = 5
	row := controlRow{
		ID: c.ID, Enforced: "No check enforces it", Source: link{c.Source.URL, c.Source.Name},
		Edition: "Version " + c.Source.Version + ", " + c.Source.Date, Result: controlTags[c.state], Breaches: p.breaches(c),
	}
	if c.Check != "" {
		row.Enforced = "By " + c.Check
		if c.Finding != "" {
			row.Enforced += ", as " + c.Finding
		}
	}
	for _, f := range c.open[:min(len(c.open), shown)] {
		one := p.summaryOf(f.Last())
		one.Location.Text = cmp.Or(one.Location.Text, f.Scope.ID)
		row.Open = append(row.Open, one)
	}
	row.Cases = mapped(c.Cases, func(one rules.Case) caseRow {
		return caseRow{words.Name(one.Kind), one.Assert, one.Path(), phrase.Clip(p.h.Fixture(one).Text, 1500)}
	})
	if i := slices.IndexFunc(c.trials, func(t rules.Trial) bool { return !t.Holds() }); i >= 0 {
		wrong := c.trials[i]
		did := map[rules.CaseKind]string{rules.Negative: "missed", rules.Positive: "reported"}[wrong.Kind]
		row.Why = fmt.Sprintf("The check %s %s in %s.", did, wrong.Fixture, wrong.Scope)
	} else if c.state == status.ControlHolds {
		row.Why = "Its check was right in " + phrase.Count(len(c.trials), "trial")
	}
	return row
}

// breaches counts a control's open findings. If it has none, it says how much that means.
func (p *page) breaches(c control) sentence {
	switch {
	case c.breached():
	case c.Check == "":
		return say("No check looks for its findings")
	case !p.hasRun(c.Check):
		return say("No finding, but no run has used its check")
	case c.state == status.ControlFails:
		return say("No finding, but its check cannot be trusted")
	default:
		return say("No open finding")
	}
	q := query{"state": {"open"}, "check": {c.Check}}
	if c.Finding != "" {
		q["rule"] = distinct(mapped(c.open, func(f *audit.Finding) string { return f.Last().Details.Rule }))
	}
	all := p.findingsWhere(q, len(c.open))
	if slices.ContainsFunc(c.open, func(f *audit.Finding) bool { return f.Last().Check != c.Check }) {
		all.Href = "" // The list of findings knows only one check of each.
	}
	return say(all.of("open finding"), ":")
}

// hasRun reports whether any run file shows that a check ran.
func (s *site) hasRun(check string) bool {
	return slices.ContainsFunc(s.h.Reviews(), func(r *audit.Review) bool {
		return r.Run != nil && slices.ContainsFunc(r.Run.ChecksRun, func(c rules.CheckRun) bool { return c.Check == check })
	})
}
