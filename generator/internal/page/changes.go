package page

import (
	"cmp"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
)

var changeColours = map[rules.ChangeState]string{
	rules.Terminal: "fail", rules.CircuitBreaker: "fail", rules.NeedsCorrection: "warn", rules.ChangedSinceReview: "warn",
	rules.MissingEvidence: "unproven", rules.ReviewUnavailable: "unproven", rules.NeedsReview: "present", rules.Complete: "pass",
}

// A recordedChange is a change as of the last snapshot in its records.
type recordedChange struct {
	*rules.Change
	rules.ChangeStatus
	survey *rules.Survey
	cycle  *rules.Cycle
}

func (c recordedChange) stateTag() tag { return tag{changeColours[c.State], words.Name(c.State)} }

func (c recordedChange) riskTag() tag {
	colours := map[rules.Profile]string{rules.HighRisk: "high", rules.StandardRisk: "present", rules.MicroRisk: "none"}
	return tag{colours[c.Profile], words.Name(c.Profile) + " risk"}
}

var (
	noCheckRanTag   = tag{"unproven", "No check ran"}
	doesNotCountTag = tag{"none", "Does not count"}
)

func (c recordedChange) unchecked() bool { return len(c.survey.Result.ChecksRun) == 0 }

// stateTags never shows a change that no check looked at as just "Complete".
func (c recordedChange) stateTags() []tag {
	state := c.stateTag()
	if !c.unchecked() {
		return []tag{state}
	}
	if c.State == rules.Complete {
		state.Key = "none"
	}
	return []tag{state, noCheckRanTag}
}

func (c recordedChange) title() string { return phrase.Clip(c.LastSubmission().Claims[0], 200) }

func (c recordedChange) facets() facets {
	return facets{
		state: c.stateTag().Text, reviewer: several(reviewersOf(c.Change)...), class: onlyIf(c.unchecked(), noCheckRanTag.Text),
	}
}

// reviewersOf returns the filter values of all who have reviewed a change.
func reviewersOf(c *rules.Change) []string {
	var names []string
	for _, step := range c.Steps {
		if r, ok := step.(*rules.ChangeReview); ok {
			names = append(names, nameFilter(r.By))
		}
	}
	return distinct(names)
}

type changesPage struct {
	Summary sentence
	Changes table
}

type changeRow struct {
	Change           link
	Branch, By, Date string
	Tags             []tag
	Profile          tag
}

func (p *page) addChanges() {
	var changes []recordedChange
	var unfinished []string // the state of each
	for _, c := range p.h.Changes() {
		cycle, survey := c.Cycle(), c.LastSurvey()
		change := recordedChange{c, cycle.Status(survey, p.h.Register()), survey, cycle}
		if change.State != rules.Complete {
			unfinished = append(unfinished, change.stateTag().Text)
		}
		changes = append(changes, change)
		p.addChange(change)
	}
	summary := say("Every change has what its risk calls for.")
	if n := len(unfinished); n > 0 {
		summary = say(p.rowsOf(p.path, query{"state": distinct(unfinished)}, n), " of ", p.rowsOf(p.path, nil, len(changes)).of("change"),
			phrase.Either(n, " is", " are"), " not complete.")
	}
	if n := count(changes, recordedChange.unchecked); n > 0 {
		summary = say(summary, " No check ran on ", p.rowsOf(p.path, query{"class": {noCheckRanTag.Text}}, n).of("change"), ".")
	}
	p.addFilled("changes", changesPage{
		Summary: summary,
		Changes: paginate(p, listing[recordedChange]{
			name: "changes", title: "Changes", items: changes, facets: recordedChange.facets,
			row: func(c recordedChange) any {
				last := c.LastSubmission()
				return changeRow{
					Change: p.link(permalink.Change(c.ID), c.title()), Branch: joinDots(c.ID, last.Branch), By: last.By,
					Date: words.Date(c.Steps[0].Head().At.UTC()), Tags: c.stateTags(), Profile: c.riskTag(),
				}
			},
		}),
	})
}

type changePage struct {
	ID, Title, Summary     string
	WhyHeading, Calls      string
	Tags                   []tag
	Needs, Claims, Reasons []string
	Facts                  []fact
	Scopes                 links

	Steps, Findings, Paths table
}

type changeStepRow struct {
	ID, Date, By, What, Note string
	Tags                     []tag
	Caveat                   string // why it does not count
	Findings                 []rules.ReviewFinding
	Unverified               []string
}

func (s *site) addChange(c recordedChange) {
	last, survey := c.LastSubmission(), c.survey
	p := s.page(permalink.Change(c.ID), permalink.Changes, c.title())
	paths := mapped(survey.Files, func(f rules.FileChange) string { return f.Path })
	p.addFilled("change", changePage{
		ID: c.ID, Title: p.title, Summary: c.summary(), Tags: append(c.stateTags(), c.riskTag()),
		Needs: c.Needs[:min(len(c.Needs), fewRows)], Claims: last.Claims,
		WhyHeading: "Why it is " + string(c.Profile) + " risk", Reasons: status.RiskReasons(survey.Risk), Calls: callsFor[c.Profile],
		Scopes: firstLinks(fewRows, survey.Scopes, p.scopeLink),
		Facts: facts(
			codeFact("Branch", last.Branch), textFact("Opened by", c.Steps[0].Head().By), codeFact("Snapshot", survey.Snapshot[:12]),
			textFact("Lenses", strings.Join(survey.Risk.Lenses, ", ")),
			textFact("Checks run", cmp.Or(strings.Join(survey.Result.ChecksRun, ", "), "None")),
			textFact("Not run", strings.Join(c.checksNotRun(), ", ")),
		),
		Steps: paginate(p, listing[rules.Record]{
			name: "change-steps", title: "Its records", size: fewRows, items: c.Steps, fixed: true,
			row: func(step rules.Record) any { return c.stepRow(step, s.h.Register()) },
		}),
		Findings: paginate(p, listing[rules.ReviewFinding]{
			name: "remarks", title: "Findings", empty: c.noFindings(), size: fewRows, items: survey.Result.Added,
			compare: func(a, b rules.ReviewFinding) int { return cmp.Compare(a.Severity, b.Severity) },
		}),
		Paths: plainTable(p, "paths", "Changed paths", "None.", fewRows, paths),
	})
}

var callsFor = map[rules.Profile]string{
	rules.MicroRisk:    "So it needs no review. Its checks only have to run, and find no added P0 or P1.",
	rules.StandardRisk: "So it needs one approval by someone who is not an author.",
	rules.HighRisk:     "So it needs an early review, and then a final approval that a person has signed.",
}

func (c recordedChange) summary() string {
	switch {
	case c.State == rules.Terminal:
		return "It can never be approved."
	case c.State != rules.Complete:
		return "It does not yet have what its risk calls for."
	case c.Profile == rules.MicroRisk && c.unchecked():
		return "It needs no review, and no check has looked at it."
	case c.Profile == rules.MicroRisk:
		return "It needs no review, and its checks found no added P0 or P1."
	case c.unchecked():
		return "It has the approval that it needs, but no check has looked at it."
	}
	return "It has the approval that it needs, and its checks found no added P0 or P1."
}

func (c recordedChange) checksNotRun() []string {
	return mapped(c.survey.Result.ChecksNotRun, func(missed rules.CheckNotRun) string { return missed.Check })
}

// noFindings says what it means that the change's record has no finding.
func (c recordedChange) noFindings() string {
	ran, missed := phrase.And(c.survey.Result.ChecksRun), phrase.And(c.checksNotRun())
	switch {
	case ran == "" && missed == "" && len(c.survey.Scopes) == 0:
		return "No check ran, because none of its files is in a scope. It may add findings that nothing has looked for."
	case ran == "":
		return "No check ran. It may add findings that nothing has looked for."
	case missed != "":
		return "The checks that ran (" + ran + ") found none, but " + missed + " did not run."
	}
	return "Its checks (" + ran + ") found none."
}

func (c recordedChange) stepRow(step rules.Record, register *rules.Register) changeStepRow {
	head := step.Head()
	row := changeStepRow{ID: head.ID, Date: words.Date(head.At.UTC()), By: head.By + ", a " + string(head.Role)}
	switch step := step.(type) {
	case *rules.ChangeSubmission:
		row.What, row.Note = "Submitted", "Snapshot "+step.Snapshot[:12]
	case *rules.ChangeDecision:
		row.What, row.Note = "Decided: "+strings.ToLower(words.Name(step.Route)), step.Note
	case *rules.ChangeReview:
		row.What, row.Findings, row.Unverified = words.Name(step.Verdict), step.Findings, step.Unverified
		row.Note = "Snapshot " + step.Snapshot[:12]
		if step.Early {
			row.What += ", early"
		}
		if len(step.Lenses) > 0 {
			row.Note += ", for " + phrase.And(step.Lenses)
		}
	}
	row.Caveat = c.cycle.Caveat(step, c.survey, register)
	if row.Caveat != "" {
		row.Tags = []tag{doesNotCountTag}
	}
	return row
}
