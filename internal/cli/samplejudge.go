package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/ledger"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

type judgeFlags struct {
	actFlags
	defect rules.Defect
	note   string
}

func sampleJudgeCommand(dir *string) *cobra.Command {
	f := new(judgeFlags)
	cmd := &cobra.Command{
		Use:   "judge FINDING --defect DEFECT",
		Short: "Judge a fix that a worker verified, as a person",
		Long: `Judge records what you found wrong with a drawn fix. Whoever made or verified it
cannot judge it. A major or critical defect spends the verification, and the
scope's next run counts the finding as open again.

A fix that no draw took can be judged too, but counts in no rate.`,
		Example: `  rota sample judge F-3fa9 --defect major --note 'The call was only renamed.'`,
		Args:    cobra.ExactArgs(1),
		RunE:    f.run,
	}
	f.addTo(cmd, dir)
	addChoice(cmd, &f.defect, "defect", "the `DEFECT`", rules.Defects()...)
	cmd.Flags().StringVar(&f.note, "note", "", "say in `TEXT` what you found")
	return cmd
}

func (f *judgeFlags) run(cmd *cobra.Command, args []string) error {
	if err := needs(cmd, "defect"); err != nil {
		return err
	}
	ctx, repo := cmd.Context(), f.repo()
	admit := func() error { return f.personOnly("judge a sample") }
	return f.record(cmd, admit, func(tx *store.Tx, act rules.RecordHeader) (rules.Record, func() show.View, error) {
		found, err := ledger.Find(tx.History, args)
		if err != nil {
			return nil, nil, err
		}
		finding, sampling := found[0], tx.History.Sampling()
		lines := tx.History.Ledger(finding.Fingerprint)
		line, draw := ledger.ToJudge(lines, sampling)
		if line == nil {
			return nil, nil, fmt.Errorf("no worker has verified a fix of %s, so there is nothing to judge; rota sample draw lists some", finding.ID)
		}
		for _, own := range []*rules.Line{lines.FixVerifiedBy(line), line} {
			if rules.SameName(own.By, f.by) || repo.Person(ctx, own.By).Is(repo.Person(ctx, f.by)) {
				return nil, nil, store.Block(rules.DistinctReviewerRequired, "%q made the %s %s, so someone else must judge it", own.By, own.Type, own.ID)
			}
		}
		for _, earlier := range sampling.Assessments {
			if earlier.Verification == line.ID && slices.Index(rules.Defects(), earlier.Defect) >= slices.Index(rules.Defects(), f.defect) {
				return nil, nil, fmt.Errorf("%s judged %s already, as %s; only a graver defect can follow", earlier.ID, finding.ID, earlier.Defect)
			}
		}
		a := &rules.SampleJudgement{Act: act, Fingerprint: finding.Fingerprint, Verification: line.ID, Verifier: line.By, Draw: draw, Defect: f.defect, Note: tidy(f.note)}
		for _, other := range lines {
			if f.defect.Invalidates() && other.Type == rules.Verification && other.Fix == line.Fix {
				a.Spends = append(a.Spends, other.ID)
			}
		}
		return a, func() show.View { return show.JudgedOf(sampling, a) }, nil
	})
}
