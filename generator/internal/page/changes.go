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

// A recordedChange stands at the last snapshot that its records have.
type recordedChange struct {
	*rules.Change
	rules.ChangeStatus
	survey *rules.Survey
	cycle  *rules.Cycle
}

func (c recordedChange) tags() (state, profile tag) {
	colour := map[rules.Profile]string{rules.HighRisk: "high", rules.StandardRisk: "present", rules.MicroRisk: "none"}[c.Profile]
	return tag{changeColours[c.State], words.Name(c.State)}, tag{colour, words.Name(c.Profile) + " risk"}
}

type changeRow struct {
	Change           link
	Branch, By, Date string
	State, Profile   tag
}

func (s *site) addChanges() {
	p := s.page(permalink.Changes, permalink.Changes, "Changes")
	var changes []recordedChange
	for _, c := range s.h.Changes() {
		cycle, survey := c.Cycle(), c.LastSurvey()
		changes = append(changes, recordedChange{c, cycle.Status(survey, s.h.Register()), survey, cycle})
		s.addChange(changes[len(changes)-1])
	}
	list := paginate(p, listing[recordedChange]{
		name: "changes", title: "Changes", items: changes,
		facets: func(c recordedChange) facets { return facets{state: words.Name(c.State)} },
		row: func(c recordedChange) any {
			last := c.LastSubmission()
			row := changeRow{Change: p.link(permalink.Change(c.ID), phrase.Clip(last.Claims[0], 200)), Branch: dotted(c.ID, last.Branch), By: last.By, Date: words.Date(c.Steps[0].Head().At.UTC())}
			row.State, row.Profile = c.tags()
			return row
		},
	})
	p.add("changes", func() (any, error) { return list, nil })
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
	last, result := c.LastSubmission(), c.survey.Result
	p := s.page(permalink.Change(c.ID), permalink.Changes, phrase.Clip(last.Claims[0], 200))
	state, profile := c.tags()
	var paths []string
	for _, f := range c.survey.Files {
		paths = append(paths, f.Path)
	}
	page := changePage{
		ID: c.ID, Title: p.title, Tags: []tag{state, profile}, Needs: c.Needs[:min(len(c.Needs), fewRows)], Claims: last.Claims, Reasons: c.survey.Risk.Reasons,
		Scopes: firstLinks(fewRows, c.survey.Scopes, p.scopeLink),
		Facts: facts(
			code("Branch", last.Branch), said("Opened by", c.Steps[0].Head().By), code("Snapshot", c.survey.Snapshot[:12]),
			said("Lenses", strings.Join(c.survey.Risk.Lenses, ", ")), said("Checks run", strings.Join(result.ChecksRun, ", ")),
		),
		Steps: paginate(p, listing[rules.Record]{name: "change-steps", title: "Its records", size: fewRows, items: c.Steps, fixed: true, row: c.stepRow}),
		Findings: paginate(p, listing[rules.ReviewFinding]{
			name: "remarks", title: "Findings", empty: "The checks that ran found that it adds none.", size: fewRows, items: result.Added, row: asIs[rules.ReviewFinding],
			first: func(a, b rules.ReviewFinding) int { return cmp.Compare(a.Severity, b.Severity) },
		}),
		Paths: paginate(p, listing[string]{name: "paths", title: "Changed paths", empty: "None.", size: fewRows, items: paths, first: inOrder[string], row: asIs[string]}),
	}
	p.add("change", func() (any, error) { return page, nil })
}

func (c recordedChange) stepRow(step rules.Record) any {
	act := step.Head()
	row := changeStepRow{ID: act.ID, Date: words.Date(act.At.UTC()), By: act.By + ", a " + string(act.Role)}
	switch step := step.(type) {
	case *rules.ChangeSubmission:
		row.What, row.Note = "Handed in", "At the snapshot "+step.Snapshot[:12]
	case *rules.ChangeDecision:
		row.What, row.Note = "Decided: "+strings.ToLower(words.Name(step.Route)), step.Note
	case *rules.ChangeReview:
		row.What, row.Findings, row.Unverified = words.Name(step.Verdict), step.Findings, step.Unverified
		if row.Note = "Of the snapshot " + step.Snapshot[:12]; step.Early {
			row.What += ", early"
		}
		if len(step.Lenses) > 0 {
			row.Note += ", for " + phrase.And(step.Lenses)
		}
	}
	if refusal := c.cycle.Void[act.ID]; refusal != "" {
		row.Note = dotted(row.Note, "It counts for nothing: "+string(refusal))
	}
	return row
}
