package show

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Run is a logged run.
type Run struct {
	rules.Entry
	Page          string              `json:"page"`
	FirstRun      bool                `json:"first_run"`
	Open          rules.Open          `json:"open"`
	ChecksRun     []rules.CheckRun    `json:"checks_run"`
	ChecksNotRun  []rules.CheckNotRun `json:"checks_not_run"`
	ChecksChanged []string            `json:"checks_changed"`
	ChecksPartial []string            `json:"checks_partial"`
	CheckNotes    map[string]string   `json:"check_notes"`
	Findings      []Finding           `json:"findings"`
	FileMissing   bool                `json:"file_missing,omitzero"` // so that only its counts are known
	TakenOver     int                 `json:"taken_over,omitzero"`   // from other scopes
	NewlyReported int                 `json:"newly_reported,omitzero"`
	ReplayedAt    time.Time           `json:"replayed_at,omitzero"`

	review *audit.Review // The text counts each finding once, while the JSON has the log's counts.
	brief  bool          // print only what changed, and only the first of that
}

// RunOf returns a run of the history.
func RunOf(h *audit.History, review *audit.Review) Run {
	run := Run{
		Entry: *review.Entry, Open: review.Counts.Open(), FileMissing: review.Run == nil,
		Page:          strings.TrimSuffix(cmp.Or(h.Config().BaseURL, "site"), "/") + "/" + permalink.Run(review.RunID),
		ChecksPartial: review.PartialChecks, CheckNotes: review.CheckNotes,
		TakenOver: review.MovedIn, NewlyReported: review.NewlyReported, ReplayedAt: review.ReplayedAt, review: review,
	}
	if r := review.Run; r != nil {
		run.FirstRun, run.ChecksRun, run.ChecksNotRun, run.ChecksChanged = r.FirstRun, r.ChecksRun, r.ChecksNotRun, r.ChecksChanged
	}
	for _, step := range review.AllSteps() {
		run.Findings = append(run.Findings, findingAt(step))
	}
	sortFindings(run.Findings)
	return run
}

// Print implements [View].
func (run Run) Print(p *Printer) {
	p.Heading("%s %s: %s; %s", Safe(run.RunID), run.ScopeID, run.verdict(p), openParts(p, run.review.Counted().Open()))
	if run.review.Replayed() {
		p.Line("Replayed %s at %s. It stands for %s, when no review took place.",
			run.TargetVersion, rules.At(run.ReplayedAt), run.ReviewedAt)
	} else if !run.brief {
		p.Line("Reviewed %s at %s (%s).", run.TargetVersion, run.ReviewedAt, Safe(run.Trigger))
	}
	if run.FileMissing {
		p.Line("Its file is missing, or one that it rests on, so these counts are unproven; rota check says which.")
	}
	if n := status.WaivedIn(run.review); n > 0 {
		p.Line("  %s waived.", Count(n, "finding"))
	}
	run.printChecks(p)

	findings, most := run.Findings, len(run.Findings)
	if run.brief {
		findings, most = run.changes()
	}
	p.findings(findings[:min(most, len(findings))])
	if len(findings) > most {
		p.Line("  and %d more: %s", len(findings)-most, "rota show "+run.RunID)
	}
	p.Line("  Page: %s", run.Page)
}

func (run Run) verdict(p *Printer) Safe {
	arrivals, counts := status.ArrivalsOf(run.review), run.review.Counted()
	verdict := p.Sprintf("%d new, %d reopened, %d fixed", arrivals.New, counts.Reopened, counts.Fixed)
	if status.IsBaseline(run.review) {
		verdict = "a baseline of " + Count(arrivals.Baseline, "finding")
		if counts.Reopened > 0 {
			verdict += p.Sprintf(", %d reopened", counts.Reopened)
		}
	}
	if arrivals.NewlyReported > 0 {
		verdict += p.Sprintf(", %d newly reported", arrivals.NewlyReported)
	}
	if run.TakenOver > 0 {
		verdict += p.Sprintf(", %d taken over", run.TakenOver)
	}
	return verdict
}

// changes returns the findings that the run changed, and how many of them to print. Old
// problems that are only new to the scope can be hundreds, so a few of those come last.
func (run Run) changes() (findings []Finding, most int) {
	var old []Finding
	for _, f := range run.Findings {
		unchanged := f.Unsettled == nil && slices.Contains([]rules.Class{rules.StillOpen, rules.NotChecked, rules.DecidedSeen}, f.Class)
		switch {
		case f.Class == rules.New && (run.FirstRun || f.NewlyReported), unchanged && f.MovedFrom != "":
			old = append(old, f)
		case !unchanged:
			findings = append(findings, f)
		}
	}
	return append(findings, old...), min(len(findings)+3, 20)
}

func (run Run) printChecks(p *Printer) {
	for _, ran := range run.ChecksRun {
		switch name, note := p.Text(ran.Check), p.Text(run.CheckNotes[ran.Check]); {
		case slices.Contains(run.ChecksPartial, ran.Check):
			p.Row(name, "partial, so it closes nothing", note)
		case slices.Contains(run.ChecksChanged, ran.Check):
			p.Row(name, "changed, so it closes nothing", note)
		case !run.brief:
			p.Row(name, Safe(ran.Result))
		}
	}
	p.notRun(run.ChecksNotRun)
	p.endTable()
}

func (p *Printer) notRun(missed []rules.CheckNotRun) {
	for _, m := range missed {
		p.Row(p.Text(m.Check), "not run", p.Text(m.Reason))
	}
}

func openParts(p *Printer, open rules.Open) Safe {
	if open.Total() == open.Present {
		return p.Sprintf("%d open", open.Total())
	}
	return p.Sprintf("%d open (%d present, %d gone and unconfirmed, %d not checked)",
		open.Total(), open.Present, open.GoneUnconfirmed, open.NotChecked)
}

// Runs is all that one rota run did.
type Runs struct {
	PickID    string      `json:"pick_id,omitzero"`
	Runs      []Run       `json:"runs"`
	NotLogged []NotLogged `json:"not_logged"`
	Saved     []Saved     `json:"saved,omitzero"`
}

// Add adds a scope's run, or else the file that its outputs were saved in, and returns
// that part. It returns nil if there is neither. FixedBy gives the author of a settled fix.
func (all *Runs) Add(h *audit.History, scopeID string, logged *audit.Review, fixedBy func(fingerprint string) string, file string) View {
	if file != "" {
		all.Saved = append(all.Saved, Saved{scopeID, file})
		return Saved{scopeID, file}
	} else if logged == nil {
		return nil
	}
	run := RunOf(h, logged)
	run.brief = true
	run.Findings = slices.DeleteFunc(run.Findings, func(f Finding) bool { return f.Class == rules.DecidedUnseen })
	for i, f := range run.Findings {
		if author := fixedBy(f.Fingerprint); author != "" {
			run.Findings[i].Note += " by " + author
		}
	}
	all.Runs = append(all.Runs, run)
	return run
}

// NotLoggedError says why no check ran in some scopes. It is nil if there are none.
func (all Runs) NotLoggedError() (err error) {
	for _, scope := range all.NotLogged {
		lines := []string{fmt.Sprintf("no check of %s ran, so nothing is logged for it:", escape.Line(scope.ScopeID))}
		for _, missed := range scope.ChecksNotRun {
			lines = append(lines, escape.Line(missed.Check+": "+missed.Reason))
		}
		err = errors.Join(err, errors.New(strings.Join(lines, "\n  ")))
	}
	return err
}

// Print implements [View].
func (all Runs) Print(p *Printer) {
	for _, run := range all.Runs {
		run.Print(p)
	}
	for _, saved := range all.Saved {
		saved.Print(p)
	}
	for _, scope := range all.NotLogged {
		p.Heading("%s: no check ran, so nothing is logged", scope.ScopeID)
		p.notRun(scope.ChecksNotRun)
	}
}

// NotLogged is a scope in which no check ran.
type NotLogged struct {
	ScopeID      string              `json:"scope_id"`
	ChecksNotRun []rules.CheckNotRun `json:"checks_not_run"`
}

// Saved is a scope whose outputs were saved for another job to record.
type Saved struct {
	ScopeID string `json:"scope_id"`
	File    string `json:"file"`
}

// Print implements [View].
func (saved Saved) Print(p *Printer) { p.Line("%s: saved in %s", saved.ScopeID, saved.File) }
