package cli

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/signoff"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// auditFlags are what build and check share.
type auditFlags struct {
	dir    *string
	asOf   asOf
	strict bool
	// present makes a record that is a moment ahead of the clock count, so that
	// one command sees what the one before it wrote.
	present bool
}

func (f *auditFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(&f.asOf, "as-of", "stand at `TIME`, or at the log's own with \"log\" (default SOURCE_DATE_EPOCH, else now)")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "also fail on what is unproven, and on a run that is not in the log")
}

// audit reads the workspace and audits it at the time that the flags give.
func (f *auditFlags) audit(options audit.Options, witness func(*rules.Records) map[string]rules.Provenance) (*audit.History, []audit.Problem, error) {
	defer store.RLock(*f.dir)()
	records, err := workspace.Open(*f.dir)
	if err != nil {
		return nil, nil, err
	}
	if options.AsOf, err = f.asOf.resolve(records.Log.Valid()); err != nil {
		return nil, nil, err
	}
	if f.present && f.asOf == (asOf{}) {
		options.AsOf = store.Present(records, options.AsOf)
	}
	options.Provenance = witness(records)
	return audit.Run(records, options)
}

// weigh is audit, with what git knows of the scopes that have sign-offs.
func (f *auditFlags) weigh(ctx context.Context, options audit.Options) (*audit.History, []audit.Problem, error) {
	return f.audit(options, func(records *rules.Records) map[string]rules.Provenance { return signoff.Gather(ctx, *f.dir, records) })
}

// history returns the history for a command that only reads it, and shows no sign-off.
func (f *auditFlags) history() (*audit.History, error) {
	f.present = true
	history, problems, err := f.audit(audit.Options{}, func(*rules.Records) map[string]rules.Provenance { return nil })
	if err == nil && history == nil {
		return nil, &store.AuditError{Problems: problems}
	}
	return history, err
}

// asOf is the value of --as-of.
type asOf struct {
	ofLog bool
	time  rules.Time
}

func (a *asOf) Type() string   { return "TIME" }
func (a *asOf) String() string { return a.time.String() }

func (a *asOf) Set(text string) (err error) {
	if *a = (asOf{ofLog: text == "log"}); !a.ofLog {
		a.time, err = rules.ParseTime(text)
	}
	return err
}

// resolve returns the time to stand at. The log may be nil, and then has no
// time of its own to give.
func (a *asOf) resolve(log *rules.Log) (time.Time, error) {
	switch {
	case !a.time.IsZero():
		return a.time.UTC(), nil
	case a.ofLog && log != nil:
		return log.AsOf.UTC(), nil
	}
	now, err := clock()
	if err != nil {
		return time.Time{}, err
	}
	if os.Getenv(epochVariable) == "" && log != nil && log.AsOf.UTC().After(now()) {
		return log.AsOf.UTC(), nil
	}
	return now(), nil
}

const epochVariable = "SOURCE_DATE_EPOCH"

// clock returns the time in whole seconds, which stands still if SOURCE_DATE_EPOCH is set.
func clock() (func() time.Time, error) {
	epoch := os.Getenv(epochVariable)
	if epoch == "" {
		return func() time.Time { return time.Now().UTC().Truncate(time.Second) }, nil
	}
	seconds, err := strconv.ParseInt(epoch, 10, 64)
	if t := time.Unix(seconds, 0).UTC(); err == nil && seconds >= 0 && seconds < 1<<40 && t.Year() <= 9999 {
		return func() time.Time { return t }, nil
	}
	return nil, fmt.Errorf("%s is %q, but must be whole seconds since 1970", epochVariable, epoch)
}
