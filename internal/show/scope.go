package show

import (
	"cmp"
	"strings"
	"time"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Scope is a scope as it is now. In Markdown it is the brief for a person or a
// model who is to review it.
type Scope struct {
	rules.Scope
	Owner    string       `json:"owner,omitzero"`
	State    rules.State  `json:"state"`
	Partial  bool         `json:"partial"`
	Open     rules.Open   `json:"open"`
	LastRun  *rules.Entry `json:"last_run"`
	Supplied []string     `json:"checks_supplied"` // those that have no command
	Files    []string     `json:"files"`
	Findings []Finding    `json:"findings"`
	Tally
	TakesRest         bool      `json:"takes_rest,omitzero"` // it has every file that no other scope has
	Without           []string  `json:"without,omitzero"`    // the scopes that take files from it
	LastRunReplayedAt time.Time `json:"last_run_replayed_at,omitzero"`
}

// ScopeOf returns a scope with its files, and with the checks whose reports someone has to supply.
func ScopeOf(h *audit.History, s *audit.Scope, byFile owners.ByFile, files, supplied []string) Scope {
	list := FindingsOf(h, status.Filter{Scopes: []string{s.ID}}.Apply(h), byFile)
	scope := Scope{
		Scope: s.Scope, Owner: h.Config().Scopes[s.ID].Owner, State: cmp.Or(h.State(s), "retired"), Partial: s.Partial(), Open: s.Open(),
		Files: files, Supplied: supplied, Findings: list.Findings, Tally: list.Tally,
	}
	scope.TakesRest = h.Division().TakesRest(s.Scope)
	if !scope.TakesRest {
		for _, inner := range h.Division().Inside(s.Scope) {
			scope.Without = append(scope.Without, inner.ID)
		}
	}
	if s.Last() != nil {
		scope.LastRun, scope.LastRunReplayedAt = s.Last().Entry, s.Last().ReplayedAt
	}
	return scope
}

// Print implements [View].
func (s Scope) Print(p *Printer) {
	state := Words(s.State)
	if s.Partial {
		state += ", but its last run was partial"
	}
	p.Heading("%s: %s; %s%s", s.ID, state, openParts(p, s.Open), s.suffix())
	p.Row("covers", p.Sprintf("%s (%s, %s)", s.Selector, Words(s.Kind), Count(len(s.Files), "file")))
	if s.TakesRest {
		p.Row("without", "the files of every other scope")
	} else if s.Without != nil {
		p.Row("without", p.Text(strings.Join(s.Without, ", ")))
	}
	p.Row("checks", p.Text(strings.Join(s.Checks, ", ")))
	p.Row("interval", Count(s.Interval, "day"))
	if s.Owner != "" {
		p.Row("owner", p.Text(s.Owner))
	}
	if last := s.LastRun; last != nil {
		p.Row("last run", p.Sprintf("%s at %s, of %s", Safe(last.RunID), last.ReviewedAt, last.TargetVersion)+
			replayedNote(!s.LastRunReplayedAt.IsZero()))
	}
	if len(s.Findings) > 0 {
		p.Heading("Open findings")
		p.findings(s.Findings)
	}
	if p.markdown {
		s.printBrief(p)
	}
}

const reportExample = `{
  "version": "checklist 1",
  "findings": [
    {"title": "What is wrong", "rule": "a-stable-name", "path": "from/the/top.txt", "line": 12, "severity": "P2"},
    {"title": "An open finding that is still there", "fingerprint": "F-0123456789ab"}
  ]
}`

func (s Scope) printBrief(p *Printer) {
	if len(s.Files) > 0 {
		p.Heading("Files")
		p.list(s.Files...)
	}

	p.Heading("What to hand back")
	p.Line("Write one JSON report for each check that you carry out. List all that you find, the open findings that are " +
		"still there included, with their ids as `fingerprint`. One that you leave out counts as gone, and not as fixed. " +
		"Only `title` is required; `severity` runs from P0, the most severe, to P3. Change `version` when your way of reviewing changes.")
	p.Line("```json\n%s\n```", Safe(reportExample))
	var from []string
	for _, check := range s.Supplied {
		from = append(from, "--from", escape.Word(check)+"=report.json")
	}
	if from == nil {
		from = []string{"--from CHECK=report.json"}
	}
	p.Line("Record it with %s.", escape.Command("run", s.ID, from...))
}
