package show

import (
	"slices"
	"strings"

	"github.com/rota/rota/generator"
	loop "github.com/rota/rota/internal/review"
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

	brief bool // print only what changed, and only the first of that
}

func runOf(config rules.Config, entry rules.Entry, record *rules.Run) Run {
	site := "site"
	if config.BaseURL != "" {
		site = strings.TrimSuffix(config.BaseURL, "/")
	}
	run := Run{Entry: entry, Page: site + "/" + generator.RunPath(entry.RunID), Open: entry.Counts.Open(), FileMissing: record == nil}
	if record != nil {
		run.FirstRun, run.ChecksRun, run.ChecksNotRun, run.ChecksChanged = record.FirstRun, record.ChecksRun, record.ChecksNotRun, record.ChecksChanged
	}
	return run
}

// RunOf returns a run of the history.
func RunOf(h *audit.History, review *audit.Review) Run {
	run := runOf(h.Config(), *review.Entry, review.Run)
	run.ChecksPartial, run.CheckNotes = review.PartialChecks, review.CheckNotes
	for i := range review.Steps {
		run.Findings = append(run.Findings, findingAt(&review.Steps[i]))
	}
	sortFindings(run.Findings)
	return run
}

// RunJustLogged returns the summary of a run that is not in the history yet.
func RunJustLogged(config rules.Config, result loop.Result) Run {
	e, run := result.Evidence, runOf(config, result.Run.Entry(), result.Run)
	run.ChecksPartial, run.CheckNotes, run.brief = e.ChecksPartial, e.CheckNotes, true
	checkOf := map[string]string{}
	for _, open := range e.PreviousOpen {
		checkOf[open.Fingerprint] = open.Check
	}
	for _, check := range e.ChecksRun {
		for _, fingerprint := range e.SeenNow[check] {
			checkOf[fingerprint] = check
		}
	}
	for row := range result.Run.Rows() {
		f := NewFinding(run.ScopeID, row.Fingerprint, row.Class, result.Details[row.Fingerprint])
		f.Check, f.Note = checkOf[row.Fingerprint], row.FixRef
		if verdict := result.Verdicts[row.Fingerprint]; verdict.Author != "" {
			f.Note = row.FixRef + " by " + verdict.Author
		}
		if doubt, ok := e.Unsettled[row.Fingerprint]; ok {
			f.Unsettled = &doubt
		}
		run.Findings = append(run.Findings, f)
	}
	sortFindings(run.Findings)
	return run
}

// Print implements [View].
func (run Run) Print(p *Printer) {
	verdict := p.Sprintf("%d new, %d reopened, %d fixed", run.Counts.New, run.Counts.Reopened, run.Counts.Fixed)
	if run.FirstRun {
		verdict = "a baseline of " + Count(run.Counts.New, "finding")
	}
	p.Heading("%s %s: %s; %s", Safe(run.RunID), run.ScopeID, verdict, openParts(p, run.Open))
	if !run.brief {
		p.Line("Reviewed %s at %s (%s).", run.TargetVersion, run.ReviewedAt, Safe(run.Trigger))
	}
	if run.FileMissing {
		p.Line("Its file is missing, so these counts are unproven.")
	}
	p.Rows(run.checkRows(p))

	findings, most := run.Findings, len(run.Findings)
	if run.brief {
		unchanged := func(f Finding) bool {
			return f.Unsettled == nil && slices.Contains([]rules.Class{rules.StillOpen, rules.NotChecked, rules.DecidedSeen}, f.Class)
		}
		if findings, most = slices.DeleteFunc(slices.Clone(findings), unchanged), 20; run.FirstRun {
			most = 3
		}
	}
	p.Rows(rowsOf(p, findings[:min(most, len(findings))]))
	if len(findings) > most {
		p.Line("  and %d more: %s", len(findings)-most, "rota show "+run.RunID)
	}
	p.Line("  Page: %s", run.Page)
}

func (run Run) checkRows(p *Printer) (rows [][]Safe) {
	for _, ran := range run.ChecksRun {
		switch name, note := p.Sprintf("%s", ran.Check), p.Sprintf("%s", run.CheckNotes[ran.Check]); {
		case slices.Contains(run.ChecksPartial, ran.Check):
			rows = append(rows, []Safe{name, "partial, so it closes nothing", note})
		case slices.Contains(run.ChecksChanged, ran.Check):
			rows = append(rows, []Safe{name, "changed, so it closes nothing", note})
		case !run.brief:
			rows = append(rows, []Safe{name, Safe(ran.Result)})
		}
	}
	return append(rows, notRunRows(p, run.ChecksNotRun)...)
}

func notRunRows(p *Printer, missed []rules.CheckNotRun) (rows [][]Safe) {
	for _, m := range missed {
		rows = append(rows, []Safe{p.Sprintf("%s", m.Check), "not run", p.Sprintf("%s", m.Reason)})
	}
	return rows
}

func openParts(p *Printer, open rules.Open) Safe {
	if open.Total() == open.Present {
		return p.Sprintf("%d open", open.Total())
	}
	return p.Sprintf("%d open (%d present, %d gone and unconfirmed, %d not checked)", open.Total(), open.Present, open.GoneUnconfirmed, open.NotChecked)
}

// Runs is all that one rota run did.
type Runs struct {
	PickID    string      `json:"pick_id,omitzero"`
	Runs      []Run       `json:"runs"`
	NotLogged []NotLogged `json:"not_logged"`
	Saved     []Saved     `json:"saved,omitzero"`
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
		scope.Print(p)
	}
}

// NotLogged is a scope in which no check ran.
type NotLogged struct {
	ScopeID      string              `json:"scope_id"`
	ChecksNotRun []rules.CheckNotRun `json:"checks_not_run"`
}

// Print implements [View].
func (scope NotLogged) Print(p *Printer) {
	p.Heading("%s: no check ran, so nothing is logged", scope.ScopeID)
	p.Rows(notRunRows(p, scope.ChecksNotRun))
}

// Saved is a scope whose outputs were saved for another job to record.
type Saved struct {
	ScopeID string `json:"scope_id"`
	File    string `json:"file"`
}

// Print implements [View].
func (saved Saved) Print(p *Printer) { p.Line("%s: saved in %s", saved.ScopeID, saved.File) }
