package show

import (
	"maps"
	"slices"
	"strings"

	"github.com/rota/rota/rules"
)

// SignedOff is a sign-off, or with no id only what has changed since the last.
type SignedOff struct {
	ID      string     `json:"id,omitzero"`
	ScopeID string     `json:"scope_id"`
	Counts  bool       `json:"counts"`
	Flaw    rules.Flaw `json:"reason,omitzero"`
	Renewal *Renewal   `json:"renewal,omitzero"`

	files int
}

// Of completes the view with the sign-off as it was weighed.
func (s SignedOff) Of(v rules.SignoffResult) SignedOff {
	s.ID, s.Counts, s.Flaw, s.files = v.ID, v.Flaw == "", v.Flaw, len(v.Files)
	return s
}

// Print implements [View].
func (s SignedOff) Print(p *Printer) {
	if s.Renewal != nil {
		s.Renewal.print(p)
	}
	if s.Counts {
		p.Paragraph("%s: %s is reviewed, with %s, until it changes.", Safe(s.ID), s.ScopeID, Count(s.files, "file"))
	} else if s.ID != "" {
		p.Paragraph("%s is on record, and earns nothing (%s): %s.", Safe(s.ID), Safe(s.Flaw), Safe(s.Flaw.Why()))
	}
}

// A Renewal is what has changed since a reviewer's last sign-off.
type Renewal struct {
	Since string     `json:"since"`
	Files []FileDiff `json:"files"`
}

// A FileDiff is how one file has changed.
type FileDiff struct {
	Path   string `json:"path"`
	Change string `json:"change"`         // added, removed or modified
	Patch  string `json:"patch,omitzero"` // none for a binary file, or if this clone lacks its old content
}

// RenewalOf compares a sign-off's files with today's. Patch takes the ids of two contents.
func RenewalOf(last *rules.Signoff, now map[string]string, patch func(from, to string) (string, error)) *Renewal {
	r, both := &Renewal{Since: last.ID}, maps.Clone(now)
	maps.Copy(both, last.Files)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		diff := FileDiff{Path: path, Change: "modified"}
		switch {
		case last.Files[path] == now[path]:
			continue
		case last.Files[path] == "":
			diff.Change = "added"
		case now[path] == "":
			diff.Change = "removed"
		}
		diff.Patch, _ = patch(last.Files[path], now[path]) // Printing says that there is none.
		r.Files = append(r.Files, diff)
	}
	return r
}

func (r *Renewal) print(p *Printer) {
	p.Line("%s changed since %s.", Count(len(r.Files), "file"), Safe(r.Since))
	for _, f := range r.Files {
		if p.Paragraph("%s: %s", Safe(f.Change), f.Path); f.Patch == "" {
			p.Line("Git has no lines to show of it, so read the whole file.")
		}
		for line := range strings.Lines(f.Patch) {
			p.Line("%s", strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
		}
	}
}
