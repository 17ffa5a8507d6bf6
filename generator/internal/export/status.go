// Package export writes the files of a site that are for programs: status.json,
// the Atom feeds, and the findings as CSV and SARIF.
package export

import (
	"bytes"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type statusFile struct {
	Format       int            `json:"format"`
	AsOf         rules.Time     `json:"as_of"`
	OpenFindings int            `json:"open_findings"`
	Open         rules.Open     `json:"open"`
	RetiredOpen  int            `json:"retired_open_findings"`
	Unscoped     *int           `json:"unscoped_files"`
	Coverage     rules.Coverage `json:"coverage"`
	Capacity     *capacity      `json:"capacity"`
	NextPick     nextPick       `json:"next_pick"`
	Scopes       []scopeStatus  `json:"scopes"`
	Tally
	Owners []ownerStatus `json:"owners,omitzero"`
	Replay *replay       `json:"replay,omitzero"`
}

type replay struct {
	Runs       int        `json:"runs"`
	From       rules.Time `json:"from"`
	To         rules.Time `json:"to"`
	ReplayedAt rules.Time `json:"replayed_at"`
}

// A Tally counts the open findings that are late, and those that the ledger has marked. The log has neither count.
type Tally struct {
	Late  int          `json:"late_findings"`
	Marks status.Marks `json:"since_last_run"`
}

func (t *Tally) add(s status.Status) {
	t.Marks.Add(s.Mark())
	if s.Late() {
		t.Late++
	}
}

type ownerStatus struct {
	Name         string `json:"owner"`
	OpenFindings int    `json:"open_findings"`
	Tally
}

// Tallies are the figures of status.json that come from single findings, which a public history does not have.
type Tallies struct {
	all     Tally
	byScope map[string]Tally
	byOwner []ownerStatus // by name
}

// TalliesOf counts the open findings of the catalog's scopes.
func TalliesOf(h *audit.History, byFile owners.ByFile) Tallies {
	t, byOwner := Tallies{byScope: map[string]Tally{}, byOwner: []ownerStatus{}}, map[string]*ownerStatus{}
	for _, f := range (status.Filter{}).Apply(h) {
		now, ofScope := status.Of(h, f), t.byScope[f.Scope.ID]
		t.all.add(now)
		ofScope.add(now)
		t.byScope[f.Scope.ID] = ofScope
		for _, name := range byFile.Of(h, f) {
			if byOwner[name] == nil {
				byOwner[name] = &ownerStatus{Name: name}
			}
			byOwner[name].OpenFindings++
			byOwner[name].add(now)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byOwner)) {
		t.byOwner = append(t.byOwner, *byOwner[name])
	}
	return t
}

// Public returns the tallies without the owners, who would tell which files have findings.
func (t Tallies) Public() Tallies {
	t.byOwner = nil
	return t
}

type capacity struct {
	rules.Capacity
	KeepsUp bool `json:"keeps_up"`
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
	Tally
}

// Status writes status.json. The count of unscoped files is nil if it is unknown.
func Status(out *bytes.Buffer, h *audit.History, next audit.NextPick, unscopedFiles *int, tallies Tallies) error {
	s := statusFile{
		Format:   1,
		AsOf:     rules.At(h.AsOf()),
		Open:     h.Open(),
		Unscoped: unscopedFiles,
		Coverage: h.Coverage(),
		NextPick: nextPick{Candidates: next.Candidates, Picked: next.Picked},
		Tally:    tallies.all,
		Owners:   tallies.byOwner,
	}
	s.OpenFindings, s.RetiredOpen = s.Open.Total(), retiredOpen(h)
	if r := h.Replay(); r.Runs > 0 {
		s.Replay = &replay{r.Runs, rules.At(r.From), rules.At(r.To), rules.At(r.MadeAt)}
	}
	if next.Blocked != "" {
		s.NextPick.Blocked = &next.Blocked
	}
	if schedule := h.Schedule(); schedule != nil {
		c := schedule.Capacity(h.Catalog().Scopes)
		s.Capacity = &capacity{c, c.KeepsUp()}
	}
	for _, scope := range h.CatalogScopes() {
		row := scopeStatus{
			ID: scope.ID, State: h.State(scope), Partial: scope.Partial(), OpenFindings: scope.Open().Total(),
			Signoff: h.SignoffState(scope), Quarantined: h.Quarantined(scope),
			Page: permalink.Scope(scope.ID), Badge: permalink.ScopeBadge(scope.ID) + ".svg", Tally: tallies.byScope[scope.ID],
		}
		if last := scope.Last(); last != nil {
			row.LastRun = &last.RunID
		}
		s.Scopes = append(s.Scopes, row)
	}
	return writeJSON(out, s)
}

func retiredOpen(h *audit.History) (n int) {
	for _, scope := range h.Scopes() {
		if scope.Retired {
			n += scope.Open().Total()
		}
	}
	return n
}

func writeJSON(out *bytes.Buffer, value any) error {
	err := json.MarshalWrite(out, value, jsontext.WithIndent("  "), jsontext.EscapeForHTML(true))
	out.WriteByte('\n')
	return err
}
