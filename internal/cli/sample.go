package cli

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

func sampleCommand(dir *string) *cobra.Command {
	return family(&cobra.Command{
		Use:   "sample",
		Short: "Have people judge a sample of what workers verified",
		Long: `Sampling measures how often each worker's verifications are wrong. A major or
critical defect opens its finding again. A worker whose rate is over 1%, with 95%
confidence and at least 10 judged, may not verify until a person resumes it.`,
		Example: `  rota sample draw
  rota sample judge F-3fa9 --defect none
  rota sample report`,
	}, sampleDrawCommand(dir), sampleJudgeCommand(dir), sampleReportCommand(dir), sampleResumeCommand(dir))
}

func sampleDrawCommand(dir *string) *cobra.Command {
	var f actFlags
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
		return f.record(cmd, func() error { return nil }, func(tx *store.Tx, act rules.RecordHeader) (rules.Record, func() show.View, error) {
			ledger := rules.Ledger{}
			for _, finding := range tx.History.Findings() {
				ledger[finding.Fingerprint] = tx.History.Ledger(finding.Fingerprint)
			}
			d.Act = act
			d.Stratify(ledger, tx.History.Sampling())
			return &d, func() show.View { return show.DrawOf(tx.History, &d) }, nil
		})
	}
	return cmd
}

func sampleReportCommand(dir *string) *cobra.Command {
	var f actFlags
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Say how often each worker was wrong",
		Long: `Report counts the major and critical defects among each worker's verifications
that were drawn, and judged in the last 30 days, with the Wilson 95% interval.`,
		Example: `  rota sample report --format json`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			h, err := (&auditFlags{dir: dir}).history()
			if err != nil {
				return err
			}
			return show.Write(cmd.OutOrStdout(), f.format, show.QualityOf(h))
		},
	}
	f.addTo(cmd, dir, show.Markdown)
	return cmd
}

func sampleResumeCommand(dir *string) *cobra.Command {
	var f actFlags
	cmd := &cobra.Command{
		Use:     "resume NAME",
		Short:   "Let a suspended worker verify again, as a person",
		Long:    `Resume ends a worker's suspension. Only what is judged from now on can start another.`,
		Example: `  rota sample resume 'rota settle'`,
		Args:    cobra.ExactArgs(1),
	}
	f.addTo(cmd, dir)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		admit := func() error { return f.personOnly("resume a worker") }
		return f.record(cmd, admit, func(tx *store.Tx, act rules.RecordHeader) (rules.Record, func() show.View, error) {
			r := &rules.Resume{Act: act, Verifier: tidy(args[0])}
			if !tx.History.Sampling().Suspended(r.Verifier, tx.Now) {
				return nil, nil, fmt.Errorf("%q is not suspended; rota sample report says who is", r.Verifier)
			} else if rules.SameName(r.By, r.Verifier) {
				return nil, nil, store.Block(rules.DistinctReviewerRequired, "%q cannot end their own suspension", r.By)
			}
			return r, func() show.View { return show.Made(r, "%s may verify again.", r.Verifier) }, nil
		})
	}
	return cmd
}
