package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/change"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/signing"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

type changeReviewFlags struct {
	changeFlags
	verdictFlags
	early              bool
	lenses, unverified []string
	snapshot           string
}

func changeReviewCommand(dir *string) *cobra.Command {
	f := new(changeReviewFlags)
	cmd := &cobra.Command{
		Use:   "review [ID] --verdict VERDICT",
		Short: "Record your verdict on someone else's change",
		Long: `Review records a verdict on the change as it is in this checkout. Its authors
cannot review it. After needs_correction the same reviewer gets one recheck, and a
second needs_correction trips the breaker. P2 and P3 findings start no such loop.

A person's final approval of a high-risk change is signed with their SSH key.`,
		Example: `  rota change review --verdict approved --lens security --snapshot 3f2a9c1e0b7d
  rota change review --verdict needs_correction --finding 'P1:auth/token.go:41:The expiry is not checked.'`,
		RunE: f.run,
	}
	f.changeFlags.addTo(cmd, dir)
	f.verdictFlags.addTo(cmd, rules.ReviewVerdicts()...)
	cmd.Flags().BoolVar(&f.early, "early", false, "review the approach, before the final approval")
	cmd.Flags().StringSliceVar(&f.lenses, "lens", nil, "say that you looked through the lens `NAME`; may be repeated")
	cmd.Flags().StringArrayVar(&f.unverified, "unverified", nil, "say in `TEXT` what you could not check; may be repeated")
	cmd.Flags().StringVar(&f.snapshot, "snapshot", "", "refuse unless the checkout still has the snapshot `DIGEST`, or 12 digits of it")
	takeSeveral(cmd, "lens", "finding", "unverified")
	return cmd
}

func (f *changeReviewFlags) run(cmd *cobra.Command, args []string) error {
	remarks, err := f.remarks(cmd)
	if err != nil {
		return err
	}
	if f.snapshot = strings.ToLower(tidy(f.snapshot)); cmd.Flags().Changed("snapshot") && len(f.snapshot) < 12 {
		return errors.New("--snapshot needs the digest that rota change open or status printed, or at least 12 digits of it")
	}
	return f.work(cmd, func(ctx context.Context, s *session) error {
		c, reviewed, err := f.find(ctx, s.Store.State, args)
		switch err = errors.Join(err, f.named()); {
		case err != nil:
			return err
		case !strings.HasPrefix(c.Snapshot, f.snapshot):
			return store.Block(rules.CheckoutChanged, "the checkout's snapshot is %s, not the one that you reviewed; look at it again", c.Snapshot)
		case reviewed == nil:
			return errNotOpened
		case len(c.Files) == 0 || len(args) > 0 && c.Landed(ctx, reviewed):
			return fmt.Errorf("this checkout does not have %s, or its base has it already; check out its branch", reviewed.ID)
		}
		r := &rules.ChangeReview{
			Change: reviewed.ID, Snapshot: c.Snapshot, Verdict: f.verdict, Early: f.early,
			Lenses: tidied(f.lenses), Findings: remarks, Unverified: tidied(f.unverified),
		}
		result, recorded := c.Recorded(reviewed)
		if !recorded {
			if result, err = c.SelfReview(ctx, s.Loop, result); err != nil {
				return err
			}
			r.Survey = c.Survey(reviewed.Raised(), result)
		}
		s.pause()
		return f.add(ctx, cmd, s.Store, func(tx *store.Tx, act rules.RecordHeader) (rules.Record, func() show.View, error) {
			r.Act = act
			view, err := f.complete(ctx, tx, c, r, result)
			return r, view, err
		})
	})
}

// complete holds the review to the change as it stands under the lock, and signs it.
func (f *changeReviewFlags) complete(ctx context.Context, tx *store.Tx, c *change.Checkout, r *rules.ChangeReview, result rules.SelfReviewResult) (func() show.View, error) {
	reviewed, err := byID(tx.History.Changes(), changeID, "change", r.Change)
	if err != nil {
		return nil, err
	}
	authors, err := c.Authors(ctx, reviewed, r.By)
	if err != nil {
		return nil, err
	}
	cycle, survey := reviewed.Cycle(authors...), c.Survey(reviewed.Raised(), result)
	if err := refuseStep(cycle.RefusesReview(r), reviewed, cycle, r.By); err != nil {
		return nil, err
	}
	final := survey.Risk.Profile == rules.HighRisk && r.Role == rules.Person && r.Approves() && !r.Early
	if key := f.signingKey(ctx, &f.writerFlags); f.key != "" || final && key != "" {
		if r.Signature, err = signing.Sign(ctx, key, r.Digest()); err != nil {
			return nil, err
		}
	}
	return func() show.View { return show.StepOf(reviewed, r, authors, survey, c.Register) }, nil
}

// refuseStep explains a cycle's refusal, which may be none.
func refuseStep(refusal rules.Refusal, c *rules.Change, cycle *rules.Cycle, by string) error {
	var why string
	switch refusal {
	case "":
		return nil
	case rules.DistinctReviewerRequired:
		why = fmt.Sprintf("%q is an author of %s; have someone else review it", by, c.ID)
	case rules.SameReviewerRequired:
		why = fmt.Sprintf("%q sent %s back, so the recheck is theirs, unless they record that they are unavailable", cycle.Rechecker(), c.ID)
	case rules.BreakerTripped:
		why = c.ID + " was sent back twice, and nothing approves it now; it needs rota change decide"
	case rules.ChangeTerminal:
		why = c.ID + " was sent back twice after its redesign, which is final; make a different change"
	case rules.PersonRequired:
		why = "only a person may decide on a redesign; if you are one, say so with --role person"
	default:
		why = "the breaker of " + c.ID + " has not tripped; rota change status says what it needs"
	}
	return store.Block(refusal, "%s", why)
}
