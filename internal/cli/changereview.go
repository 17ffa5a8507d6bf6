package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/governance"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

func changeReviewCommand(dir *string) *cobra.Command {
	var f changeFlags
	var verdict verdictFlags
	var v rules.ChangeReview
	cmd := &cobra.Command{
		Use:   "review [ID] --verdict VERDICT",
		Short: "Record your verdict on someone else's change",
		Long: `Review records a verdict on the change as it is in this checkout. Its authors
cannot review it. After needs_correction the same reviewer checks it once more.
After a second needs_correction it needs rota change decide. A review with only
P2 and P3 findings does not send the change back.

A person's final approval of a high-risk change is signed with their SSH key.`,
		Example: `  rota change review --verdict approved --lens security --snapshot 3f2a9c1e0b7d
  rota change review --verdict needs_correction --finding 'P1:auth/token.go:41:The expiry is not checked.'`,
	}
	f.addTo(cmd, dir)
	verdict.addTo(cmd, rules.ReviewVerdicts()...)
	cmd.Flags().BoolVar(&v.Early, "early", false, "review the approach, before the final approval")
	cmd.Flags().StringSliceVar(&v.Lenses, "lens", nil, "say that you reviewed it with the focus `NAME`; may be repeated")
	cmd.Flags().StringArrayVar(&v.Unverified, "unverified", nil, "say in `TEXT` what you could not check; may be repeated")
	cmd.Flags().StringVar(&v.Snapshot, "snapshot", "", "refuse unless the checkout still has the snapshot `DIGEST`, or 12 digits of it")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if v.Findings, err = verdict.parse(cmd); err != nil {
			return err
		}
		v.Verdict, v.Snapshot = verdict.verdict, strings.ToLower(tidy(v.Snapshot))
		v.Lenses, v.Unverified = tidyAll(v.Lenses), tidyAll(v.Unverified)
		if cmd.Flags().Changed("snapshot") && len(v.Snapshot) < 12 {
			return errors.New("--snapshot needs the digest that rota change open or status printed, or at least 12 digits of it")
		}
		return f.work(cmd, func(ctx context.Context, r *review.Reviewer) error {
			state, err := governance.ReviewChange(ctx, r, f.ref(args), &v, verdict.signer(cmd))
			if err != nil {
				return err
			}
			return f.print(cmd, show.StatusOf(state.Change, state.Survey, state.Status).After(&v))
		})
	}
	takeSeveral(cmd, "lens", "finding", "unverified")
	return cmd
}

func changeDecideCommand(dir *string) *cobra.Command {
	var f changeFlags
	var d rules.ChangeDecision
	cmd := &cobra.Command{
		Use:   "decide [ID] --route ROUTE --note TEXT",
		Short: "Say where a change goes after it was sent back twice",
		Long: `Decide records what happens to a change that was sent back twice. No route approves
it. Only a person's redesign starts a second cycle of review. If the change is sent
back twice in that one too, it can never be approved.`,
		Example: `  rota change decide --route redesign --note 'Keep the sessions in the database.'`,
	}
	f.addTo(cmd, dir)
	addChoice(cmd, &d.Route, "route", "the `ROUTE`", rules.Routes()...)
	cmd.Flags().StringVar(&d.Note, "note", "", "explain the decision in `TEXT`")
	cmd.RunE = needing(func(cmd *cobra.Command, args []string) error {
		d.Note = tidy(d.Note)
		return f.write(cmd, func(ctx context.Context, s *store.Store) (show.View, error) {
			state, err := governance.Decide(ctx, s, f.ref(args), &d)
			if err != nil {
				return nil, err
			}
			return show.StatusOf(state.Change, state.Survey, state.Status).After(&d), nil
		})
	}, "route", "note")
	return cmd
}
