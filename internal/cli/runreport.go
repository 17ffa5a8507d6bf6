package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/escape"
	loop "github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
)

// A runReport prints what rota run does: text as each scope is done, and the
// other formats whole at the end.
type runReport struct {
	show.Runs
	cmd     *cobra.Command
	session *session
	format  show.Format
	err     error
}

func (r *runReport) add(result loop.Result) {
	if result.Run == nil {
		r.addNotLogged(result.Observation)
		return
	}
	run := show.RunJustLogged(r.session.Store.History.Config(), result)
	r.Runs.Runs = append(r.Runs.Runs, run)
	r.printNow(run)
}

func (r *runReport) addSaved(o *loop.Observation, file string) {
	saved := show.Saved{ScopeID: o.Scope.ID, File: file}
	r.Saved = append(r.Saved, saved)
	if r.printNow(saved); !o.Ran() {
		r.addNotLogged(o)
	}
}

func (r *runReport) addNotLogged(o *loop.Observation) {
	r.NotLogged = append(r.NotLogged, show.NotLogged{ScopeID: o.Scope.ID, ChecksNotRun: o.NotRun()})
}

func (r *runReport) printNow(view show.View) {
	if r.session.pause(); r.format == show.Text {
		r.err = errors.Join(r.err, show.Write(r.cmd.OutOrStdout(), r.format, view))
	}
}

// finish prints what is left to print, and returns the command's error.
func (r *runReport) finish(err error) error {
	r.session.pause()
	if errors.Is(err, loop.ErrNothingDue) {
		r.cmd.PrintErrln("rota:", err)
		err = nil
	} else if errors.Is(err, loop.ErrOutOfTime) {
		r.cmd.PrintErrf("rota: %v; rota run --due runs what is left\n", err)
		err = nil
	}
	if r.format != show.Text && (err == nil || len(r.Runs.Runs) > 0) {
		r.err = errors.Join(r.err, show.Write(r.cmd.OutOrStdout(), r.format, r.Runs))
	}
	if err == nil && len(r.Runs.Runs) > 0 {
		r.advise()
	}
	for _, scope := range r.NotLogged {
		lines := []string{fmt.Sprintf("no check of %s ran, so nothing is logged for it:", escape.Line(scope.ScopeID))}
		for _, missed := range scope.ChecksNotRun {
			lines = append(lines, escape.Line(missed.Check+": "+missed.Reason))
		}
		err = errors.Join(err, errors.New(strings.Join(lines, "\n  ")))
	}
	return errors.Join(err, r.err)
}

func (r *runReport) advise() {
	if slices.ContainsFunc(r.Runs.Runs, func(run show.Run) bool { return run.Open.GoneUnconfirmed > 0 }) && !r.session.Settling {
		next(r.cmd, "rota settle finds out why findings are gone; rota build makes the site.")
	} else {
		next(r.cmd, "rota show lists the open findings; rota build makes the site.")
	}
}
