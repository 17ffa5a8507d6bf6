package rules

import (
	"slices"
	"time"
)

// The Register is reviewers.yaml: who may vouch for what, and with which keys.
// A nil Register has nobody.
type Register struct {
	Format    int        `json:"format,omitzero"`
	Reviewers []Reviewer `json:"reviewers"`
}

// A Reviewer is one row of the register. Someone may have several, as when a key
// is replaced.
type Reviewer struct {
	ID         string   `json:"id"`
	Name       string   `json:"name,omitzero"`
	Scopes     []string `json:"scopes"` // globs of scope ids
	Keys       []string `json:"keys"`
	Since      Time     `json:"since"`
	Until      Time     `json:"until,omitzero"`
	Maintainer bool     `json:"maintainer,omitzero"`
}

// Active reports whether the row holds at t.
func (r Reviewer) Active(t time.Time) bool {
	return !t.Before(r.Since.UTC()) && (r.Until.IsZero() || !t.After(r.Until.End()))
}

// Has reports whether the row lists a scope.
func (r Reviewer) Has(scopeID string) bool {
	return slices.ContainsFunc(r.Scopes, func(glob string) bool { return glob == scopeID || Selects(glob, scopeID) })
}

// Rows returns someone's rows.
func (r *Register) Rows(name string) (rows []Reviewer) {
	if r == nil {
		return nil
	}
	for _, row := range r.Reviewers {
		if SameName(row.ID, name) {
			rows = append(rows, row)
		}
	}
	return rows
}

// Maintainer reports whether someone is a maintainer at t.
func (r *Register) Maintainer(name string, t time.Time) bool {
	return slices.ContainsFunc(r.Rows(name), func(row Reviewer) bool { return row.Maintainer && row.Active(t) })
}

// A Flaw is why someone's word counts for nothing. The empty Flaw is none.
type Flaw string

// The flaws of a signed record.
const (
	Unsigned     Flaw = "unsigned"
	Unregistered Flaw = "not_registered"
	WrongKey     Flaw = "wrong_key"
	NotTheirs    Flaw = "scope_not_theirs"

	// These are only a sign-off's.
	NotApproved  Flaw = "not_approved"
	Authored     Flaw = "authored_a_change"
	Uncommitted  Flaw = "not_committed"
	HistoryShort Flaw = "unproven"
	Overturned   Flaw = "overturned"
	Withdrawn    Flaw = "withdrawn"
	FilesChanged Flaw = "files_changed"
)

var flawWords = map[Flaw]string{
	Unsigned:     "it is not signed",
	Unregistered: "the register does not list the reviewer",
	WrongKey:     "its signature is not by one of the reviewer's keys",
	NotTheirs:    "the register does not give the reviewer that scope on that date",
	NotApproved:  "it asks for a correction",
	Authored:     "the reviewer authored a change to the scope since its last counted sign-off",
	Uncommitted:  "the files that it vouches for are not committed",
	HistoryShort: "git cannot tell here who authored the scope, so it is unproven",
	Overturned:   "an S1 incident overturned it",
	Withdrawn:    "a later sign-off asks for a correction of the same files",
	FilesChanged: "the scope's files have changed since",
}

// Why says the flaw in a clause.
func (f Flaw) Why() string { return flawWords[f] }

// Flaw says why a signature of a record's digest does not vouch for all of some
// scopes. A key counts only with the dates and scopes of its own rows.
func (r *Register) Flaw(act *RecordHeader, digest string, signature Signature, scopeIDs ...string) Flaw {
	rows := r.Rows(act.By)
	switch {
	case signature == "":
		return Unsigned
	case rows == nil:
		return Unregistered
	}
	rows = slices.DeleteFunc(rows, func(row Reviewer) bool {
		return !slices.ContainsFunc(row.Keys, func(key string) bool { return signature.By(key, digest) })
	})
	if len(rows) == 0 {
		return WrongKey
	}
	rows = slices.DeleteFunc(rows, func(row Reviewer) bool { return !row.Active(act.At.UTC()) })
	lacked := func(id string) bool {
		return !slices.ContainsFunc(rows, func(row Reviewer) bool { return row.Has(id) })
	}
	if len(rows) == 0 || slices.ContainsFunc(scopeIDs, lacked) {
		return NotTheirs
	}
	return ""
}
