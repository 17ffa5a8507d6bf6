package cli

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/governance"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

func sampleCommand(dir *string) *cobra.Command {
	return parent(&cobra.Command{
		Use:   "sample",
		Short: "Have people judge a sample of the fixes that bots verified",
		Long: `Sampling measures how often the verifications of each worker (a bot or a script)
are wrong. A major or critical defect opens its finding again. A worker whose rate
is over 1%, with 95% confidence and at least 10 judged, is suspended: it may not
verify until a person resumes it.`,
		Example: `  rota sample draw
  rota sample judge F-3fa9 --defect none
  rota sample report`,
	}, sampleDrawCommand(dir), sampleJudgeCommand(dir), sampleReportCommand(dir), sampleResumeCommand(dir))
}

func sampleDrawCommand(dir *string) *cobra.Command {
	var f writerFlags
	var d rules.Draw
	cmd := &cobra.Command{
		Use:   "draw",
		Short: "Draw from the fixes that each worker verified",
		Long: `Draw takes a random share of each worker's recent verifications that nobody has
judged, and twice as many after a critical defect. It records its seed, so that the
audit can draw again.`,
		Example: `  rota sample draw --rate 0.1 --days 30`,
		Args:    cobra.NoArgs,
	}
	f.addTo(cmd, dir, show.Markdown)
	cmd.Flags().Int64Var(&d.Seed, "seed", 0, "draw with the seed `N` (default a random one)")
	cmd.Flags().Float64Var(&d.Rate, "rate", 0.05, "draw this `SHARE` of each worker's verifications")
	cmd.Flags().IntVar(&d.Min, "min", 10, "draw at least `N` of them")
	cmd.Flags().IntVar(&d.Days, "days", 7, "draw from the last `N` days")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case !(d.Rate >= 0 && d.Rate <= 1):
			return fmt.Errorf("--rate is %v, but must be from 0 to 1, such as 0.05 for 5%%", d.Rate)
		case d.Min < 0 || d.Days < 0 || max(d.Min, d.Days) > 1e9:
			return errors.New("--min and --days must be from 0 to 1000000000")
		case d.Min == 0 && d.Rate == 0:
			return errors.New("--rate and --min are both 0, which would draw nothing")
		case d.Seed < 0 || d.Seed > rules.MaxSeed:
			return fmt.Errorf("--seed must be from 0 to %d", int64(rules.MaxSeed))
		case !cmd.Flags().Changed("seed"):
			d.Seed = rand.Int64N(1 << 31)
		}
		return f.write(cmd, func(ctx context.Context, s *store.Store) (show.View, error) {
			err := governance.Draw(ctx, s, &d)
			return show.DrawOf(s.History, &d), err
		})
	}
	return cmd
}

func sampleJudgeCommand(dir *string) *cobra.Command {
	var f writerFlags
	var j rules.SampleJudgement
	cmd := &cobra.Command{
		Use:   "judge FINDING --defect DEFECT",
		Short: "Judge a fix that a worker verified, as a person",
		Long: `Judge records what you found wrong with a drawn fix. Whoever made or verified it
cannot judge it. A major or critical defect invalidates the verification, and the
scope's next run counts the finding as open again.

You can also judge a fix that was not drawn, but that does not affect the defect rate.`,
		Example: `  rota sample judge F-3fa9 --defect major --note 'The call was only renamed.'`,
		Args:    cobra.ExactArgs(1),
	}
	f.addTo(cmd, dir)
	addChoice(cmd, &j.Defect, "defect", "the `DEFECT`", rules.Defects()...)
	cmd.Flags().StringVar(&j.Note, "note", "", "say in `TEXT` what you found")
	require(cmd, "defect")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		j.Note = tidy(j.Note)
		return f.write(cmd, func(ctx context.Context, s *store.Store) (show.View, error) {
			err := governance.Judge(ctx, s, args[0], &j)
			return show.JudgedOf(s.History, &j), err
		})
	}
	return cmd
}

func sampleReportCommand(dir *string) *cobra.Command {
	var f writerFlags
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Say how often each worker was wrong",
		Long: `Report counts the major and critical defects among each worker's verifications
that were drawn, and judged in the last 30 days, with the Wilson 95% interval.`,
		Example: `  rota sample report --format json`,
		Args:    cobra.NoArgs,
	}
	f.addTo(cmd, dir, show.Markdown)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		h, err := history(cmd, *dir, asOf{})
		if err != nil {
			return err
		}
		return f.print(cmd, show.QualityOf(h))
	}
	return cmd
}

func sampleResumeCommand(dir *string) *cobra.Command {
	var f writerFlags
	cmd := &cobra.Command{
		Use:     "resume NAME",
		Short:   "Let a suspended worker verify again, as a person",
		Long:    `Resume ends a worker's suspension. Only what is judged from now on can start another.`,
		Example: `  rota sample resume 'rota settle'`,
		Args:    cobra.ExactArgs(1),
	}
	f.addTo(cmd, dir)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r := &rules.Resume{Verifier: tidy(args[0])}
		return f.write(cmd, func(ctx context.Context, s *store.Store) (show.View, error) {
			err := governance.Resume(ctx, s, r)
			return show.Made(r, "%s may verify again.", r.Verifier), err
		})
	}
	return cmd
}
