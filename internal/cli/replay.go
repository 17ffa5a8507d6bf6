package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/replay"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
)

type replayFlags struct {
	writerFlags
	options replay.Options
	since   timeFlag
}

func replayCommand(dir *string) *cobra.Command {
	f := new(replayFlags)
	cmd := &cobra.Command{
		Use:   "replay",
		Short: "Fill an empty log from the repository's history",
		Long: `Replay gives a new workspace its history. For each past date it runs today's checks,
with today's configuration, on the first-parent commit of that date, and proves the
fixes made since the date before. It ends with an ordinary run of every scope.

This runs old code. Linters load plugins and build scripts from the commit that they
check, a check's setup may install its dependencies, and --tests runs its tests. Replay
only a history that you trust.

It works in a temporary checkout, and leaves your files and the index alone. Each
run is marked as replayed, with the real time. If it is stopped, run it again to go on.`,
		Example: `  rota replay
  rota replay --since 2024-01-01 --every 14
  rota replay --tests`,
		Args:              noArgs("replay takes no argument; to start at %q, write --since before it"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              f.run,
	}
	f.addTo(cmd, dir)
	flags := cmd.Flags()
	flags.Var(&f.since, "since", "start at `DATE` (default one year ago)")
	flags.IntVar(&f.options.Every, "every", 0, fmt.Sprintf("leave `DAYS` between runs (default %d)", replay.DefaultEvery))
	flags.BoolVar(&f.options.Tests, "tests", false, "also run the test suites on old commits")
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command, _ []string) error {
	const longest = 36500
	if cmd.Flags().Changed("every") && (f.options.Every < 1 || f.options.Every > longest) {
		return fmt.Errorf("--every is %d, but must be a number of days from 1 to %d", f.options.Every, longest)
	}
	f.options.Since = f.since.UTC().Truncate(time.Second)
	collectGarbageAt(100) // A replay mostly waits for tools, and holds much while it settles a large commit.
	stopped := false
	err := f.runTools(cmd, func(ctx context.Context, r *review.Reviewer) error {
		err := f.replay(ctx, cmd, r)
		stopped = err != nil && ctx.Err() != nil
		return err
	})
	if stopped {
		return fmt.Errorf("%w. Run the same command again to go on", err)
	}
	return err
}

func (f *replayFlags) replay(ctx context.Context, cmd *cobra.Command, r *review.Reviewer) error {
	plan, err := replay.NewPlan(ctx, r, f.options)
	if err != nil {
		return err
	}
	warn(cmd, plan.Warnings(ctx, r)...)
	progress := &replayProgress{cmd: cmd, plan: plan, spinner: r.Progress}
	r.Progress = progress.doing
	err = plan.Run(ctx, r, progress)
	r.Progress = progress.spinner
	r.Progress("")
	if err != nil {
		return err
	}
	if len(plan.AtHead) > 0 {
		cmd.PrintErrf("Running every check at HEAD, on %s.\n", phrase.Count(len(plan.AtHead), "scope"))
	}
	var atHead show.Runs
	request := review.Request{Source: r.WorkingTree(nil), Scopes: plan.AtHead, Settle: true}
	_, err = r.Run(ctx, request, func(result review.Result) {
		if !result.Ran() {
			atHead.NotLogged = append(atHead.NotLogged, show.NotLogged{ScopeID: result.Scope.ID, ChecksNotRun: result.NotRun()})
		}
	})
	if err != nil {
		return err
	}
	err = errors.Join(f.print(cmd, show.ReplayOf(r.Store.History)), atHead.NotLoggedError())
	return advise(cmd, err, "rota serve shows the site. Commit %s to keep this history.", *f.dir)
}

// A replayProgress says which date is being replayed, and how long the rest will take.
type replayProgress struct {
	cmd     *cobra.Command
	plan    *replay.Plan
	started time.Time    // when the first date was done
	spinner func(string) // which does nothing if there is no terminal
	heading string
}

// Begin implements [replay.Observer].
func (p *replayProgress) Begin(i int) {
	plan := p.plan
	if i == 1 {
		p.started = time.Now()
	}
	p.heading = fmt.Sprintf("%s (%d of %d)", plan.Dates[i].At.Format(time.DateOnly), plan.Done+i+1, plan.Done+len(plan.Dates))
	if left, known := plan.TimeLeft(i, time.Since(p.started)); known {
		p.heading += ", " + roughly(left) + " left"
	}
	if !isTerminal(p.cmd.ErrOrStderr()) {
		p.cmd.PrintErrln("Replaying", p.heading)
	}
	p.doing("")
}

// Failed implements [replay.Observer].
func (p *replayProgress) Failed(scopeID string, result check.Result) {
	p.spinner("")
	warn(p.cmd, escape.Line(fmt.Sprintf("%s gave no complete report on old code, first in %s: %s", result.Check, scopeID, result.Reason)))
}

func (p *replayProgress) doing(what string) {
	if what == "" {
		p.spinner(p.heading)
	} else {
		p.spinner(p.heading + ": " + what)
	}
}

func roughly(d time.Duration) string {
	if d < 90*time.Second {
		return fmt.Sprintf("about %d s", max(1, d.Round(time.Second)/time.Second))
	}
	return fmt.Sprintf("about %d min", d.Round(time.Minute)/time.Minute)
}
