package rules

import (
	"maps"
	"slices"
)

// A Signoff is a person's signed word on a scope's files as they were.
type Signoff struct {
	Act
	ScopeID   string            `json:"scope_id"`
	Verdict   ReviewVerdict     `json:"verdict"`
	Checklist *ChecklistPin     `json:"checklist,omitzero"`
	Findings  []ReviewFinding   `json:"findings,omitempty"`
	Renews    string            `json:"renews,omitzero"`
	Files     map[string]string `json:"files"` // path → git's id of the content
	Signature Signature         `json:"signature"`
}

// Digest returns what is signed.
func (s Signoff) Digest() string {
	s.ID, s.Signature = "", ""
	return Digest(s)
}

// WantID implements [Record].
func (s Signoff) WantID() string { return "SO-" + s.Digest()[:10] }

// Folder implements [Record].
func (Signoff) Folder() string { return "signoffs" }

// A Checklist is what a reviewer goes through, from checklists/NAME.md.
type Checklist struct {
	Name     string `json:"-"`
	Version  string `json:"version"`
	Markdown string `json:"-"`
}

// A ChecklistPin names one exact text of a checklist.
type ChecklistPin struct {
	Name    string `json:"name"`
	Version string `json:"version,omitzero"`
	SHA256  string `json:"sha256"`
}

// Pin returns the pin of the checklist as it is.
func (c Checklist) Pin() ChecklistPin {
	return ChecklistPin{c.Name, c.Version, hexSum([]byte(c.Markdown))}
}

// Provenance is what git knows of a scope. The zero Provenance knows nothing.
type Provenance struct {
	Files map[string]string // as in a sign-off, and as they are now; nil if unknown
	// Revisions are the changes to the scope along the first parents, oldest first.
	Revisions []Revision
	Whole     bool // they go back to its beginning
}

// A Revision is one change to a scope.
type Revision struct {
	Files   map[string]string // those that it changed; "" for one that it deleted
	Authors []string          // and co-authors, each by the name that they sign with
}

// at returns how many revisions had been made when the scope first had these
// files, and when it last did, or -1. It goes by content, since a squash keeps
// that and no commit.
func (p Provenance) at(files map[string]string) (first, last int) {
	first, last = -1, -1
	differing, state := len(files), map[string]string{}
	for i, revision := range p.Revisions {
		for path, id := range revision.Files {
			if state[path] == files[path] {
				differing++
			}
			if state[path] = id; id == files[path] {
				differing--
			}
		}
		if differing == 0 {
			if last = i + 1; first < 0 {
				first = last
			}
		}
	}
	return first, last
}

// SignoffState says whether a person vouches for a scope as it is.
type SignoffState string

// The states of a scope's sign-off.
const (
	Reviewed     SignoffState = "reviewed"
	Changed      SignoffState = "changed"
	NotSignedOff SignoffState = "none"
)

// A SignoffResult is a sign-off, and why it earns nothing if it does not.
type SignoffResult struct {
	*Signoff
	Flaw Flaw
}

// SignoffResults are one scope's, oldest first.
type SignoffResults []SignoffResult

// State returns the scope's state, and the sign-off that gives it, if one does.
func (vs SignoffResults) State() (state SignoffState, by *Signoff) {
	state = NotSignedOff
	for _, v := range vs {
		if v.Flaw == "" {
			state, by = Reviewed, v.Signoff
		} else if v.Flaw == FilesChanged && state != Reviewed {
			state, by = Changed, v.Signoff
		}
	}
	return state, by
}

// Evaluate judges one scope's sign-offs, which come oldest first. The scope's latest
// S1 may be nil.
func (p Provenance) Evaluate(signoffs []*Signoff, register *Register, s1 *Incident) SignoffResults {
	var vouches SignoffResults
	var counted []int // where each sign-off that once counted stands among the revisions
	for _, s := range signoffs {
		flaw := register.Flaw(&s.Act, s.Digest(), s.Signature, s.ScopeID)
		switch {
		case flaw != "":
		case s.Verdict != Approve || HasSerious(s.Findings):
			flaw = NotApproved
			vouches.withdraw(s.Files)
		case s1 != nil && s1.After(&s.Act):
			flaw = Overturned
		default:
			// If the files were changed and changed back, it clears neither change and answers for both.
			first, at := p.at(s.Files)
			if flaw = p.flaw(s, at, counted); p.Whole && at >= 0 && (flaw == "" || flaw == FilesChanged) {
				counted = append(counted, first)
			}
		}
		vouches = append(vouches, SignoffResult{s, flaw})
	}
	return vouches
}

func (vs SignoffResults) withdraw(files map[string]string) {
	for i, v := range vs {
		if (v.Flaw == "" || v.Flaw == FilesChanged || v.Flaw == HistoryShort) && maps.Equal(v.Files, files) {
			vs[i].Flaw = Withdrawn
		}
	}
}

// flaw judges a duly signed approval by who wrote its files, and by whether they
// are still the scope's.
func (p Provenance) flaw(s *Signoff, at int, counted []int) Flaw {
	since, until := 0, at
	if at < 0 { // No commit has those files, so any revision may be among them.
		until = len(p.Revisions)
	}
	for _, n := range counted {
		if n <= until {
			since = max(since, n)
		}
	}
	theirs := func(r Revision) bool {
		return slices.ContainsFunc(r.Authors, func(author string) bool { return SameName(author, s.By) })
	}
	switch {
	case p.Files == nil:
		return HistoryShort
	case p.Whole && slices.ContainsFunc(p.Revisions[since:until], theirs):
		return Authored
	case !maps.Equal(p.Files, s.Files):
		return FilesChanged
	case !p.Whole:
		return HistoryShort
	case at < 0:
		return Uncommitted
	}
	return ""
}
