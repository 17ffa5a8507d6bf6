package show

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
)

// Risk is how much review a change needs, and why.
type Risk rules.Risk

// Print implements [View].
func (r Risk) Print(p *Printer) {
	p.Heading("The change is %s risk", Safe(r.Profile))
	p.list(status.RiskReasons(rules.Risk(r))...)
}

const noCheckRan = "No check ran, so it may add findings that nothing has looked for."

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
	p.list(o.Claims...)
	Risk(o.risk).Print(p)
	if len(o.Result.ChecksRun)+len(o.Result.Added) == 0 {
		p.Paragraph(noCheckRan)
	} else {
		p.Heading("It adds %s", Count(len(o.Result.Added), "finding"))
	}
	p.reviewFindings(o.Result.Added)
	p.endTable()
	p.notRun(o.Result.ChecksNotRun)
}

func (p *Printer) reviewFindings(findings []rules.ReviewFinding) {
	for _, f := range findings {
		p.Row(Safe(f.Severity), p.Text(f.String()))
	}
}

// Status is the state of a change.
type Status struct {
	rules.ChangeStatus
	change  *rules.Change
	survey  *rules.Survey
	caveats map[string]string
}

// StatusOf returns the status of a change, which has no id if none is on record.
// The caveats say why some of its records do not count, by id.
func StatusOf(c *rules.Change, survey *rules.Survey, now rules.ChangeStatus, caveats map[string]string) Status {
	return Status{now, c, survey, caveats}
}

// Print implements [View].
func (s Status) Print(p *Printer) {
	p.Heading("%s: %s", Safe(cmp.Or(s.change.ID, "This change")), Safe(s.State))
	p.Line("It is %s risk, at the snapshot %s.", Safe(s.Profile), Safe(s.survey.Snapshot))
	p.list(status.RiskReasons(s.survey.Risk)...)
	if len(s.survey.Result.ChecksRun) == 0 {
		p.Paragraph(noCheckRan)
	}
	if len(s.Needs) > 0 {
		p.Paragraph("It needs:")
		p.list(s.Needs...)
	}
	if last := s.change.LastSubmission(); last != nil {
		p.Paragraph("It claims:")
		p.list(last.Claims...)
	}
	if len(s.change.Steps) > len(s.change.Submissions()) {
		p.Paragraph("So far:")
	}
	for _, step := range s.change.Steps {
		switch step := step.(type) {
		case *rules.ChangeReview:
			s.printReview(p, step)
		case *rules.ChangeDecision:
			p.Row(Safe(step.ID), p.Sprintf("%s decided on %s: %s", step.By, Words(step.Route), step.Note))
		}
		if caveat := s.caveats[step.Head().ID]; caveat != "" {
			p.Row("", p.Text(caveat))
		}
	}
}

func (s Status) printReview(p *Printer, r *rules.ChangeReview) {
	what := p.Sprintf("%s, a %s: %s", r.By, Safe(r.Role), Words(r.Verdict))
	if r.Early {
		what += ", early"
	} else if r.Snapshot != s.survey.Snapshot && s.caveats[r.ID] == "" {
		what += ", of another snapshot"
	}
	if len(r.Lenses) > 0 {
		what += p.Sprintf(" (%s)", strings.Join(r.Lenses, ", "))
	}
	p.Row(Safe(r.ID), what)
	p.reviewFindings(r.Findings)
	for _, text := range r.Unverified {
		p.Row("unverified", p.Text(text))
	}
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
	if caveat := s.caveats[s.ID]; caveat != "" {
		p.Line("%s", caveat)
	}
	if len(s.Needs) > 0 {
		p.Line("It needs:")
		p.list(s.Needs...)
	}
}

// A SelfReview is what a change adds.
type SelfReview struct {
	ID            string              `json:"self_review_id,omitzero"` // if it was recorded
	Change        string              `json:"change"`
	Base          string              `json:"base"`
	ChangedPaths  []string            `json:"changed_paths"`
	ScopesTouched []string            `json:"scopes_touched"`
	UnscopedPaths []string            `json:"unscoped_paths"`
	ChecksRun     []rules.OwnCheck    `json:"checks_run"`
	ChecksNotRun  []rules.CheckNotRun `json:"checks_not_run"`
	Added         []Finding           `json:"findings"`
	HandedTo      string              `json:"handed_to,omitzero"`
}

// SelfReviewOf returns a record, saved or not, with the findings that the change adds.
func SelfReviewOf(record *rules.SelfReview, base string, paths []string, added []Finding) SelfReview {
	sortFindings(added)
	return SelfReview{
		ID: record.ID, Change: record.Change, Base: base, ChangedPaths: paths, ScopesTouched: record.ScopesTouched,
		ChecksRun: record.ChecksRun, ChecksNotRun: record.ChecksNotRun, Added: added, HandedTo: record.HandedTo,
	}
}

// Print implements [View].
func (s SelfReview) Print(p *Printer) {
	switch base := Safe(s.Base[:12]); {
	case len(s.ChangedPaths) == 0:
		p.Line("Nothing has changed since commit %s.", base)
	case len(s.ScopesTouched)+len(s.ChecksRun)+len(s.ChecksNotRun) == 0:
		p.Line("%s changed since commit %s, in no scope and of no kind that a check reads.", Count(len(s.ChangedPaths), "file"), base)
	default:
		if len(s.ChecksRun)+len(s.Added) == 0 {
			p.Line(noCheckRan)
		} else {
			p.Heading("The change adds %s", Count(len(s.Added), "finding"))
		}
		places := slices.Clone(s.ScopesTouched)
		if len(s.UnscopedPaths) > 0 {
			places = append(places, fmt.Sprintf("no scope (%s)", Count(len(s.UnscopedPaths), "file")))
		}
		p.Line("%s changed since commit %s, in %s.", Count(len(s.ChangedPaths), "file"), base, strings.Join(places, ", "))
		p.findings(s.Added)
		p.endTable()
		p.notRun(s.ChecksNotRun)
	}
	if s.ID != "" {
		p.Paragraph("Recorded as %s, and handed to %s. It approves nothing.", Safe(s.ID), s.HandedTo)
	}
}

// Annotate writes the review as GitHub Actions annotations: errors from the
// severity failOn up, and otherwise warnings. Paths are below the folder dir.
func (s SelfReview) Annotate(w io.Writer, dir string, failOn rules.Severity) error {
	var out strings.Builder
	for _, f := range s.Added {
		level, file := "warning", ""
		if f.Severity <= failOn {
			level = "error"
		}
		if f.Path != "" {
			file = path.Join(dir, f.Path)
		}
		out.WriteString(escape.Annotation(level, file, max(1, f.Line), fmt.Sprint(f.Severity, " ", cmp.Or(f.Rule, f.Check)), f.Title))
	}
	for _, missed := range s.ChecksNotRun {
		out.WriteString(escape.Annotation("warning", "", 0, missed.Check+" did not run", missed.Reason))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
