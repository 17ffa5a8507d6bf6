package store

import (
	"context"
	"os"
	"time"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Query says how to audit a workspace for a command that only reads it.
type Query struct {
	Dir string
	// AsOf chooses the time to evaluate it as of.
	AsOf func(*rules.Records) (time.Time, error)
}

// Audit reads the workspace and audits it. Provenance, which may be nil, asks git
// about the sign-offs.
func (q Query) Audit(
	options audit.Options, provenance func(*rules.Records) map[string]rules.Provenance,
) (*audit.History, []audit.Problem, error) {
	defer RLock(q.Dir)()
	if err := CheckNotRewriting(q.Dir); err != nil {
		return nil, nil, err
	}
	records, err := workspace.Open(q.Dir)
	if err != nil {
		return nil, nil, err
	}
	if options.AsOf, err = q.AsOf(records); err != nil {
		return nil, nil, err
	}
	if provenance != nil {
		options.Provenance = provenance(records)
	}
	options.SpansOnly = true
	return audit.Run(records, options)
}

// History returns the history, or an [AuditError]. Its sign-offs are unproven.
func (q Query) History() (*audit.History, error) {
	history, problems, err := q.Audit(audit.Options{}, nil)
	if err == nil && history == nil {
		return nil, &AuditError{problems}
	}
	return history, err
}

// ReadAt reads the wanted folders of the workspace in dir as a commit has them. The
// records can be used until they are closed, which must be done even after an error.
func ReadAt(ctx context.Context, dir, ref string, wanted func(dir string) bool) (_ *rules.Records, closer func(), err error) {
	past, err := os.MkdirTemp("", "rota-past-")
	if err != nil {
		return nil, func() {}, err
	}
	closer = func() { _ = os.RemoveAll(past) } // A leftover temporary folder changes no result.
	if err := git.In(dir).Export(ctx, ref, past, wanted); err != nil {
		return nil, closer, err
	}
	records, err := workspace.Open(past)
	return records, closer, err
}
