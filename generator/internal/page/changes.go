package page

import (
	"cmp"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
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

func (c recordedChange) title() string { return phrase.Clip(c.LastSubmission().Claims[0], 200) }

type changeRow struct {
	Change           link
	Branch, By, Date string
	State, Profile   tag
}

func (p *page) addChanges() {
	var changes []recordedChange
	for _, c := range p.h.Changes() {
		cycle := c.Cycle()
		survey := c.LastSurvey()
		changes = append(changes, recordedChange{c, cycle.Status(survey, p.h.Register()), survey, cycle})
		p.addChange(changes[len(changes)-1])
	}
	list := paginate(p, listing[recordedChange]{
		name: "changes", title: "Changes", items: changes,
		facets: func(c recordedChange) facets { return facets{state: words.Name(c.State)} },
		row: func(c recordedChange) any {
			last := c.LastSubmission()
			return changeRow{
				Change: p.link(permalink.Change(c.ID), c.title()), Branch: joinDots(c.ID, last.Branch), By: last.By,
				Date: words.Date(c.Steps[0].Head().At.UTC()), State: c.stateTag(), Profile: c.riskTag(),
			}
		},
	})
	p.addFilled("changes", list)
}

type changePage struct {
	ID, Title              string
	Tags                   []tag
	Needs, Claims, Reasons []string
	Facts                  []fact
	Scopes                 links

	Steps, Findings, Paths table
}

type changeStepRow struct {
	ID, Date, By, What, Note string
	Findings                 []rules.ReviewFinding
	Unverified               []string
}

func (s *site) addChange(c recordedChange) {
	last, survey := c.LastSubmission(), c.survey
	p := s.page(permalink.Change(c.ID), permalink.Changes, c.title())
	paths := mapped(survey.Files, func(f rules.FileChange) string { return f.Path })
	p.addFilled("change", changePage{
		ID: c.ID, Title: p.title, Tags: []tag{c.stateTag(), c.riskTag()}, Needs: c.Needs[:min(len(c.Needs), fewRows)],
		Claims: last.Claims, Reasons: survey.Risk.Reasons, Scopes: firstLinks(fewRows, survey.Scopes, p.scopeLink),
		Facts: facts(
			codeFact("Branch", last.Branch), textFact("Opened by", c.Steps[0].Head().By), codeFact("Snapshot", survey.Snapshot[:12]),
			textFact("Lenses", strings.Join(survey.Risk.Lenses, ", ")), textFact("Checks run", strings.Join(survey.Result.ChecksRun, ", ")),
		),
		Steps: paginate(p, listing[rules.Record]{
			name: "change-steps", title: "Its records", size: fewRows, items: c.Steps, fixed: true, row: c.stepRow,
		}),
		Findings: paginate(p, listing[rules.ReviewFinding]{
			name: "remarks", title: "Findings", empty: "The checks that ran found nothing new.", size: fewRows, items: survey.Result.Added,
			compare: func(a, b rules.ReviewFinding) int { return cmp.Compare(a.Severity, b.Severity) },
		}),
		Paths: plainTable(p, "paths", "Changed paths", "None.", fewRows, paths),
	})
}

func (c recordedChange) stepRow(step rules.Record) any {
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
	if refusal := c.cycle.Void[head.ID]; refusal != "" {
		row.Note = joinDots(row.Note, "It does not count: "+string(refusal))
	}
	return row
}
