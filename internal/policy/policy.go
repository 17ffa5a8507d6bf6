// Package policy says whether a record may be added, given those before it. A command
// asks before it writes, and the audit can ask the same of what is on file. Like
// package rules, it touches nothing.
package policy

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/rota/rota/rules"
)

// A Refused error is a rule's refusal.
type Refused struct {
	Reason rules.Refusal
	Why    string // and what to do next
}

func (r *Refused) Error() string { return string(r.Reason) + ": " + r.Why }

// Refuse returns a [Refused] error.
func Refuse(reason rules.Refusal, format string, args ...any) error {
	return &Refused{reason, fmt.Sprintf(format, args...)}
}

// An Actor is whoever adds a record. Both the name and the role are only declared.
type Actor struct {
	Name    string // "" if none was given
	Role    rules.Role
	Account string // stands in for a missing name, where a record only notes it
}

// Label returns the name, or else the account, or else the role.
func (a Actor) Label() string { return cmp.Or(a.Name, a.Account, "an unnamed "+string(a.Role)) }

// RequireName is for a record that must say who made it.
func (a Actor) RequireName() error {
	if a.Name == "" {
		return errors.New("say who you are with --by NAME, ROTA_BY or git's user.email")
	}
	return nil
}

// RequirePerson refuses a worker, for an action that needs a person's judgement.
func (a Actor) RequirePerson(action string) error {
	if a.Role != rules.Person {
		return Refuse(rules.PersonRequired, "only a person may %s; if you are one, say so with --role person", action)
	}
	return a.RequireName()
}
