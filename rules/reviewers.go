package rules

import (
	"slices"
	"strings"
	"time"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
)

// SignatureNamespace keeps signatures for rota and for other tools from being swapped.
const SignatureNamespace = "rota"

// A Signature is the output of "ssh-keygen -Y sign -n rota" for a record's digest:
// its 64 hex digits, with no line break.
type Signature string

// By reports whether s is a signature of the digest by a key, which is written
// as in a .pub file.
func (s Signature) By(key, digest string) bool {
	public, _, _, _, err := ssh.ParseAuthorizedKey([]byte(key))
	if err != nil {
		return false
	}
	signature, err := sshsig.Unarmor([]byte(s))
	return err == nil && sshsig.Verify(strings.NewReader(digest), signature, public, signature.HashAlgorithm, SignatureNamespace) == nil
}

// IsPublicKey reports whether text is one line of a .pub file.
//
// Deprecated: For rota's own use.
func IsPublicKey(text string) bool {
	_, _, options, rest, err := ssh.ParseAuthorizedKey([]byte(text))
	return err == nil && len(options)+len(rest) == 0
}

// Register is reviewers.yaml: who may sign off which scopes, and with which keys.
// A nil Register lists nobody.
type Register struct {
	Format    int        `json:"format,omitzero"`
	Reviewers []Reviewer `json:"reviewers"`
}

// A Reviewer is one row of reviewers.yaml. A person may have several, for example after replacing a key.
type Reviewer struct {
	ID         string   `json:"id"`
	Name       string   `json:"name,omitzero"`
	Scopes     []string `json:"scopes"` // globs of scope ids
	Keys       []string `json:"keys"`
	Since      Time     `json:"since"`
	Until      Time     `json:"until,omitzero"`
	Maintainer bool     `json:"maintainer,omitzero"`
}

// Active reports whether t is within the row's dates.
//
// Deprecated: For rota's own use.
func (r Reviewer) Active(t time.Time) bool {
	return !t.Before(r.Since.UTC()) && (r.Until.IsZero() || !t.After(r.Until.End()))
}

// Has reports whether the row lists a scope.
//
// Deprecated: For rota's own use.
func (r Reviewer) Has(scopeID string) bool {
	return slices.ContainsFunc(r.Scopes, func(glob string) bool { return glob == scopeID || Selects(glob, scopeID) })
}

// Rows returns the rows of one person.
//
// Deprecated: For rota's own use.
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
//
// Deprecated: For rota's own use.
func (r *Register) Maintainer(name string, t time.Time) bool {
	return slices.ContainsFunc(r.Rows(name), func(row Reviewer) bool { return row.Maintainer && row.Active(t) })
}

// A Flaw is why a signed record does not count. It is empty if the record counts.
type Flaw string

// The flaws of a signed record.
const (
	Unsigned     Flaw = "unsigned"
	Unregistered Flaw = "not_registered"
	WrongKey     Flaw = "wrong_key"
	NotTheirs    Flaw = "scope_not_theirs"

	// These apply only to sign-offs.
	NotApproved  Flaw = "not_approved"
	Authored     Flaw = "authored_a_change"
	Uncommitted  Flaw = "not_committed"
	HistoryShort Flaw = "unproven"
	Overturned   Flaw = "overturned"
	Withdrawn    Flaw = "withdrawn"
	FilesChanged Flaw = "files_changed"
)

var flawReasons = map[Flaw]string{
	Unsigned:     "it is not signed",
	Unregistered: "reviewers.yaml does not list the reviewer",
	WrongKey:     "its signature is not by one of the reviewer's keys",
	NotTheirs:    "reviewers.yaml does not give the reviewer that scope on that date",
	NotApproved:  "it asks for a correction",
	Authored:     "the reviewer authored a change to the scope since its last counted sign-off",
	Uncommitted:  "the files that it signs off are not committed",
	HistoryShort: "this clone has too little git history to tell who authored the scope, so it is unproven",
	Overturned:   "an S1 incident cancelled it",
	Withdrawn:    "a later sign-off asks for a correction of the same files",
	FilesChanged: "the scope's files have changed since",
}

// Why explains the flaw, in words that can follow "because".
func (f Flaw) Why() string { return flawReasons[f] }

// Flaw says why a signature of a record's digest does not count for all these scopes.
// A key counts only for the dates and scopes of its own rows.
//
// Deprecated: For rota's own use.
func (r *Register) Flaw(header *RecordHeader, digest string, signature Signature, scopeIDs ...string) Flaw {
	rows := r.Rows(header.By)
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
	rows = slices.DeleteFunc(rows, func(row Reviewer) bool { return !row.Active(header.At.UTC()) })
	uncovered := func(id string) bool {
		return !slices.ContainsFunc(rows, func(row Reviewer) bool { return row.Has(id) })
	}
	if len(rows) == 0 || slices.ContainsFunc(scopeIDs, uncovered) {
		return NotTheirs
	}
	return ""
}
