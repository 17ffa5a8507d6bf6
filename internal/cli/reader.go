package cli

import (
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// readerFlags are what the commands that only read a workspace share.
type readerFlags struct {
	dir    *string
	asOf   asOf
	strict bool
}

func (f *readerFlags) addTo(cmd *cobra.Command, dir *string) {
	f.dir = dir
	cmd.Flags().Var(&f.asOf, "as-of", "evaluate as of `TIME`, or of the log's own time with \"log\" (default SOURCE_DATE_EPOCH, else now)")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "also fail on what is unproven, and on a run that is not in the log")
}

func (f *readerFlags) query(cmd *cobra.Command) store.Query {
	return f.asOf.query(cmd, *f.dir, store.CatchUpSinceLastRun)
}

// history audits the workspace. By default it includes what the previous command has just
// written, even if that is dated a moment ahead of the clock.
func history(cmd *cobra.Command, dir string, at asOf) (*audit.History, error) {
	return at.query(cmd, dir, store.CatchUp).History()
}

// warnOfFuture points out a record that is dated ahead of the clock, which a command would pass over in silence.
func warnOfFuture(cmd *cobra.Command, records *rules.Records) {
	if now, err := clock(); err == nil { // The command reports a bad clock.
		warn(cmd, store.FutureWarnings(records, now())...)
	}
}

// asOf is the value of --as-of.
type asOf struct {
	ofLog bool
	time  rules.Time
}

func (a *asOf) Type() string   { return "TIME" }
func (a *asOf) String() string { return a.time.String() }

func (a *asOf) Set(text string) (err error) {
	*a = asOf{ofLog: text == "log"}
	if !a.ofLog {
		a.time, err = rules.ParseTime(text)
	}
	return err
}

// query asks for a workspace as of the flag's time. Without the flag, catchUp may advance the clock's time.
func (a *asOf) query(cmd *cobra.Command, dir string, catchUp func(*rules.Records, time.Time) time.Time) store.Query {
	return store.Query{Dir: dir, AsOf: func(records *rules.Records) (time.Time, error) {
		t, err := a.resolve(records, readClock)
		if *a == (asOf{}) {
			warnOfFuture(cmd, records)
			t = catchUp(records, t)
		}
		return t, err
	}}
}

// resolve returns the time to evaluate a workspace as of. With no log, "log" means now. Its only error is that of now.
func (a *asOf) resolve(records *rules.Records, now func() (time.Time, error)) (time.Time, error) {
	log := records.Log.Valid()
	switch {
	case !a.time.IsZero():
		return a.time.UTC(), nil
	case a.ofLog && log != nil:
		return log.AsOf.UTC(), nil
	}
	t, err := now()
	if err == nil && os.Getenv(epochVariable) == "" && log != nil && log.AsOf.UTC().After(t) {
		return log.AsOf.UTC(), nil
	}
	return t, err
}

func readClock() (time.Time, error) {
	now, err := clock()
	if err != nil {
		return time.Time{}, err
	}
	return now(), nil
}

const epochVariable = "SOURCE_DATE_EPOCH"

// clock returns the time in whole seconds, which is fixed if SOURCE_DATE_EPOCH is set.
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
