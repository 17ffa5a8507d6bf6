package rules

import (
	"maps"
	"slices"
)

// A Signoff is a person's signed verdict on one version of a scope's files.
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

// Digest returns the digest that the reviewer signs.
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

// Provenance is a scope's files and history in git. The zero value means unknown.
type Provenance struct {
	Files map[string]string // as in a sign-off, and as they are now; nil if unknown
	// Revisions are the changes to the scope along the first parents, oldest first.
	Revisions []Revision
	Whole     bool // the revisions are complete, unlike in a shallow clone
}

// A Revision is one change to a scope.
type Revision struct {
	Files   map[string]string // those that it changed; "" for one that it deleted
	Authors []string          // and co-authors, each by the name that they sign with
}

// at returns how many revisions had been made when the scope first had these files,
// and when it last had them, or -1. It compares content, because a squash changes commit ids.
func (p Provenance) at(files map[string]string) (first, last int) {
	first, last = -1, -1
	differing, state := len(files), map[string]string{}
	for i, revision := range p.Revisions {
		for path, id := range revision.Files {
			if state[path] == files[path] {
				differing++
			}
			state[path] = id
			if id == files[path] {
				differing--
			}
		}
		if differing == 0 {
			last = i + 1
			if first < 0 {
				first = last
			}
		}
	}
	return first, last
}

// SignoffState says whether a scope's current files are signed off.
type SignoffState string

// The states of a scope's sign-off.
const (
	Reviewed        SignoffState = "reviewed"
	SignoffUnproven SignoffState = "unproven" // a sign-off may count, but git has too little history to tell
	Changed         SignoffState = "changed"
	NotSignedOff    SignoffState = "none"
)

// A SignoffResult is a sign-off, and why it does not count, if it does not.
type SignoffResult struct {
	*Signoff
	Flaw Flaw
}

// SignoffResults are the results of one scope's sign-offs, oldest first.
type SignoffResults []SignoffResult

// State returns the scope's state, and the sign-off that gives it, if one does.
func (rs SignoffResults) State() (state SignoffState, by *Signoff) {
	for _, best := range []struct {
		flaw  Flaw
		state SignoffState
	}{{"", Reviewed}, {HistoryShort, SignoffUnproven}, {FilesChanged, Changed}} {
		for _, v := range slices.Backward(rs) {
			if v.Flaw == best.flaw {
				return best.state, v.Signoff
			}
		}
	}
	return NotSignedOff, nil
}

// Evaluate decides which of a scope's sign-offs count. They come oldest first, and s1
// is the scope's latest S1 incident, or nil.
//
// Deprecated: For rota's own use.
func (p Provenance) Evaluate(signoffs []*Signoff, register *Register, s1 *Incident) SignoffResults {
	var results SignoffResults
	var counted []int // for each sign-off that once counted, the number of revisions before it
	for _, s := range signoffs {
		flaw := register.Flaw(&s.Act, s.Digest(), s.Signature, s.ScopeID)
		switch {
		case flaw != "":
		case s.Verdict != Approve || HasSerious(s.Findings):
			flaw = NotApproved
			results.withdraw(s.Files)
		case s1 != nil && s1.After(&s.Act):
			flaw = Overturned
		default:
			// If the files were changed and changed back, the authors of both changes still matter.
			first, at := p.at(s.Files)
			flaw = p.flaw(s, at, counted)
			if p.Whole && at >= 0 && (flaw == "" || flaw == FilesChanged) {
				counted = append(counted, first)
			}
		}
		results = append(results, SignoffResult{s, flaw})
	}
	return results
}

func (rs SignoffResults) withdraw(files map[string]string) {
	for i, v := range rs {
		if (v.Flaw == "" || v.Flaw == FilesChanged || v.Flaw == HistoryShort) && maps.Equal(v.Files, files) {
			rs[i].Flaw = Withdrawn
		}
	}
}

// flaw checks who wrote the files of a validly signed approval, and whether they have changed.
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
	byReviewer := func(r Revision) bool {
		return slices.ContainsFunc(r.Authors, func(author string) bool { return SameName(author, s.By) })
	}
	switch {
	case p.Files == nil:
		return HistoryShort
	case p.Whole && slices.ContainsFunc(p.Revisions[since:until], byReviewer):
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
