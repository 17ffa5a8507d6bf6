// Package export writes the files of a site that are for programs: status.json,
// the Atom feeds, and the findings as CSV and SARIF.
package export

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type statusFile struct {
	Format       int             `json:"format"`
	AsOf         rules.Time      `json:"as_of"`
	OpenFindings int             `json:"open_findings"`
	Open         rules.Open      `json:"open"`
	RetiredOpen  int             `json:"retired_open_findings"`
	Unscoped     *int            `json:"unscoped_files"`
	Coverage     rules.Coverage  `json:"coverage"`
	Capacity     *rules.Capacity `json:"capacity"`
	NextPick     nextPick        `json:"next_pick"`
	Scopes       []scopeStatus   `json:"scopes"`
}

type nextPick struct {
	Candidates []rules.Candidate `json:"candidates"`
	Picked     []string          `json:"picked"`
	Blocked    *rules.Refusal    `json:"blocked"`
}

type scopeStatus struct {
	ID           string             `json:"scope_id"`
	State        rules.State        `json:"state"`
	Partial      bool               `json:"partial"`
	Signoff      rules.SignoffState `json:"signoff"`
	Quarantined  bool               `json:"quarantined"`
	OpenFindings int                `json:"open_findings"`
	LastRun      *string            `json:"last_run"`
	Page         string             `json:"page"`
	Badge        string             `json:"badge"`
}

// Status writes status.json. The count of unscoped files is nil if it is unknown.
func Status(out *bytes.Buffer, h *audit.History, next audit.NextPick, unscopedFiles *int) error {
	s := statusFile{
		Format:   1,
		AsOf:     rules.At(h.AsOf()),
		Open:     h.Open(),
		Unscoped: unscopedFiles,
		Coverage: h.Coverage(),
		NextPick: nextPick{Candidates: next.Candidates, Picked: next.Picked},
	}
	s.OpenFindings = s.Open.Total()
	if next.Blocked != "" {
		s.NextPick.Blocked = &next.Blocked
	}
	if schedule := h.Schedule(); schedule != nil {
		s.Capacity = new(schedule.Capacity(h.Catalog().Scopes))
	}
	for _, scope := range h.Scopes() {
		if scope.Retired {
			s.RetiredOpen += scope.Open().Total()
			continue
		}
		row := scopeStatus{
			ID: scope.ID, State: h.State(scope), Partial: scope.Partial(), OpenFindings: scope.Open().Total(),
			Signoff: h.SignoffState(scope), Quarantined: h.Quarantined(scope),
			Page: permalink.Scope(scope.ID), Badge: permalink.ScopeBadge(scope.ID) + ".svg",
		}
		if last := scope.Last(); last != nil {
			row.LastRun = &last.RunID
		}
		s.Scopes = append(s.Scopes, row)
	}
	return writeJSON(out, s)
}

func writeJSON(out *bytes.Buffer, value any) error {
	err := json.MarshalWrite(out, value, jsontext.WithIndent("  "), jsontext.EscapeForHTML(true))
	out.WriteByte('\n')
	return err
}
