package show

import (
	"cmp"
	"strings"

	"github.com/rota/rota/rules"
)

// Risk is how much review a change needs, and why.
type Risk rules.Risk

// Print implements [View].
func (r Risk) Print(p *Printer) {
	p.Heading("The change is %s risk", Safe(r.Profile))
	if len(r.Reasons) == 0 {
		p.Line("No risk rule matches it, and it touches one scope at most.")
	}
	p.list(r.Reasons)
}

func (p *Printer) list(texts []string) {
	var rows [][]Safe
	for _, text := range texts {
		rows = append(rows, []Safe{p.Text(text)})
	}
	p.Rows(rows)
}

// Opened is a change's submission.
type Opened struct {
	ID       string                 `json:"id"` // the change's
	Package  string                 `json:"package"`
	Snapshot string                 `json:"snapshot"`
	Profile  rules.Profile          `json:"profile"`
	Claims   []string               `json:"claims"`
	Lenses   []string               `json:"lenses"`
	Result   rules.SelfReviewResult `json:"result"`

	risk rules.Risk
}

// OpenedOf returns a submission that has its id.
func OpenedOf(p *rules.ChangeSubmission) Opened {
	return Opened{cmp.Or(p.Change, p.ID), p.ID, p.Snapshot, p.Risk.Profile, p.Claims, p.Risk.Lenses, p.Result, p.Risk}
}

// Print implements [View].
func (o Opened) Print(p *Printer) {
	p.Heading("%s is open, at the snapshot %s", Safe(o.ID), Safe(o.Snapshot))
	p.list(o.Claims)
	Risk(o.risk).Print(p)
	p.Heading("It adds %s", Count(len(o.Result.Added), "finding"))
	var rows [][]Safe
	for _, f := range o.Result.Added {
		rows = append(rows, []Safe{Safe(f.Severity), p.Text(f.String())})
	}
	p.Rows(rows)
	p.Rows(notRunRows(p, o.Result.ChecksNotRun))
}

// Status is the state of a change.
type Status struct {
	rules.ChangeStatus
	change *rules.Change
	survey *rules.Survey
}

// StatusOf returns the status of a change, which has no id if none is on record.
func StatusOf(c *rules.Change, survey *rules.Survey, status rules.ChangeStatus) Status {
	return Status{status, c, survey}
}

// Print implements [View].
func (s Status) Print(p *Printer) {
	p.Heading("%s: %s", Safe(cmp.Or(s.change.ID, "This change")), Safe(s.State))
	p.Line("It is %s risk, at the snapshot %s.", Safe(s.Profile), Safe(s.survey.Snapshot))
	p.list(s.survey.Risk.Reasons)
	if len(s.Needs) > 0 {
		p.Paragraph("It needs:")
		p.list(s.Needs)
	}
	if last := s.change.LastSubmission(); last != nil {
		p.Paragraph("It claims:")
		p.list(last.Claims)
	}
	var rows [][]Safe
	for _, step := range s.change.Steps {
		switch step := step.(type) {
		case *rules.ChangeReview:
			rows = append(rows, s.reviewRows(p, step)...)
		case *rules.ChangeDecision:
			rows = append(rows, []Safe{Safe(step.ID), p.Sprintf("%s decided on %s: %s", step.By, Words(step.Route), step.Note)})
		}
	}
	if rows != nil {
		p.Paragraph("So far:")
		p.Rows(rows)
	}
}

func (s Status) reviewRows(p *Printer, r *rules.ChangeReview) [][]Safe {
	what := p.Sprintf("%s, a %s: %s", r.By, Safe(r.Role), Words(r.Verdict))
	if r.Early {
		what += ", early"
	} else if r.Snapshot != s.survey.Snapshot {
		what += ", of another snapshot"
	}
	if len(r.Lenses) > 0 {
		what += p.Sprintf(" (%s)", strings.Join(r.Lenses, ", "))
	}
	rows := [][]Safe{{Safe(r.ID), what}}
	for _, f := range r.Findings {
		rows = append(rows, []Safe{Safe(f.Severity), p.Text(f.String())})
	}
	for _, text := range r.Unverified {
		rows = append(rows, []Safe{"unverified", p.Text(text)})
	}
	return rows
}

// A ChangeStep is a review or a decision, and how it leaves its change.
type ChangeStep struct {
	ID       string `json:"id"`
	Change   string `json:"change"`
	Snapshot string `json:"snapshot"`
	Status
}

// After returns the status as what came of a review or a decision.
func (s Status) After(step rules.Record) ChangeStep {
	return ChangeStep{step.Head().ID, s.change.ID, s.survey.Snapshot, s}
}

// Print implements [View].
func (s ChangeStep) Print(p *Printer) {
	p.Line("Recorded as %s. %s is now %s.", Safe(s.ID), Safe(s.Change), Safe(s.State))
	if len(s.Needs) > 0 {
		p.Line("It needs:")
		p.list(s.Needs)
	}
}
