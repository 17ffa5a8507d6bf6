package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// auditFlags are what build and check share.
type auditFlags struct {
	dir    *string
	asOf   asOf
	strict bool
}

func (f *auditFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(&f.asOf, "as-of", "stand at `TIME`, or at the log's own with \"log\" (default SOURCE_DATE_EPOCH, else now)")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "also fail on what is unproven, and on a run that is not in the log")
}

// audit reads the workspace and audits it at the time that the flags give.
func (f *auditFlags) audit(options audit.Options) (*audit.History, []audit.Problem, error) {
	records, err := workspace.Open(*f.dir)
	if errors.Is(err, workspace.ErrNoCatalog) {
		return nil, nil, fmt.Errorf("%w; name the workspace with -C DIR", err)
	} else if err != nil {
		return nil, nil, err
	}
	if options.AsOf, err = f.asOf.resolve(records.Log.Sound()); err != nil {
		return nil, nil, err
	}
	return audit.Run(records, options)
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
	switch epoch := os.Getenv("SOURCE_DATE_EPOCH"); {
	case !a.time.IsZero():
		return a.time.UTC(), nil
	case a.ofLog && log != nil:
		return log.AsOf.UTC(), nil
	case epoch != "":
		seconds, err := strconv.ParseInt(epoch, 10, 64)
		if t := time.Unix(seconds, 0).UTC(); err == nil && seconds >= 0 && seconds < 1<<40 && t.Year() <= 9999 {
			return t, nil
		}
		return time.Time{}, fmt.Errorf("SOURCE_DATE_EPOCH is %q, but must be whole seconds since 1970", epoch)
	}
	now := time.Now().UTC().Truncate(time.Second)
	if log != nil && log.AsOf.UTC().After(now) {
		return log.AsOf.UTC(), nil
	}
	return now, nil
}
