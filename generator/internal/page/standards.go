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
	All          *number // of its open findings, if Open is only the first few
	NoneOpen     string  // what it means if Open is empty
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
}

func (p *page) addStandards() {
	controls := mapped(p.h.Standards().Rules, func(row rules.Standard) control {
		tried := p.proof.Standard(row.ID)
		return control{row, tried.Trials, status.OfControl(p.h, *tried)}
	})
	open := filter(p.h.Findings(), func(f *audit.Finding) bool { return status.Of(p.h, f).Open() })
	p.addFilled("standards", standardsPage{
		Summary: p.standardsSummary(controls), Proof: p.proofLine(p.h.LastProof()),
		Controls: paginate(p, listing[control]{
			name: "controls", title: "Controls", items: controls, size: 50,
			compare: func(a, b control) int { return cmp.Compare(a.state, b.state) },
			facets:  func(c control) facets { return facets{state: controlTags[c.state].Text, check: c.Check} },
			row:     func(c control) any { return p.controlRow(c, open) },
		}),
	})
}

// standardsSummary has the figures of the features badge, and then what the badge leaves out.
func (p *page) standardsSummary(controls []control) sentence {
	in := func(states ...status.ControlState) number {
		q := query{"state": mapped(states, func(s status.ControlState) string { return controlTags[s].Text })}
		return p.rowsIn(p.path, "controls", "controls", q, count(controls, func(c control) bool { return slices.Contains(states, c.state) }))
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

func (p *page) controlRow(c control, open []*audit.Finding) controlRow {
	row := controlRow{
		ID: c.ID, Enforced: "No check enforces it", Source: link{c.Source.URL, c.Source.Name},
		Edition: "Version " + c.Source.Version + ", " + c.Source.Date, Result: controlTags[c.state], NoneOpen: "No check looks for its findings",
	}
	if c.Check != "" {
		row.Enforced = "By " + c.Check
		if c.Finding != "" {
			row.Enforced += ", as " + c.Finding
		}
		p.listBreaches(&row, c, open)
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

// listBreaches gives a row those of the open findings that break its control.
func (p *page) listBreaches(row *controlRow, c control, open []*audit.Finding) {
	const shown = 5
	ofRule := filter(open, func(f *audit.Finding) bool { return c.Reports(f.Last().Details.Rule) })
	own := filter(ofRule, func(f *audit.Finding) bool { return f.Last().Check == c.Check || slices.Contains(f.Checks(), c.Check) })
	slices.SortStableFunc(own, p.byUrgency)
	for _, f := range own[:min(len(own), shown)] {
		one := p.summaryOf(f.Last())
		one.Location.Text = cmp.Or(one.Location.Text, f.Scope.ID)
		row.Open = append(row.Open, one)
	}
	if len(own) > shown {
		q := query{"state": {"open"}, "check": {c.Check}}
		if c.Finding != "" {
			q["rule"] = distinct(mapped(own, func(f *audit.Finding) string { return f.Last().Details.Rule }))
		}
		row.All = new(p.findingsWhere(q, len(own)))
		if slices.ContainsFunc(own, func(f *audit.Finding) bool { return f.Last().Check != c.Check }) {
			row.All.Href = "" // The list of findings knows only one check of each.
		}
	}
	switch {
	case !p.hasRun(c.Check):
		row.NoneOpen = "None, but no run has used its check"
	case c.state == status.ControlFails:
		row.NoneOpen = "None, but its check does not hold"
	default:
		row.NoneOpen = "No open finding"
	}
}

// hasRun reports whether any run file shows that a check ran.
func (s *site) hasRun(check string) bool {
	return slices.ContainsFunc(s.h.Reviews(), func(r *audit.Review) bool {
		return r.Run != nil && slices.ContainsFunc(r.Run.ChecksRun, func(c rules.CheckRun) bool { return c.Check == check })
	})
}
