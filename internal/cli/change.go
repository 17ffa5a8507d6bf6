package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/change"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func changeCommand(dir *string) *cobra.Command {
	return family(&cobra.Command{
		Use:   "change",
		Short: "Have a change reviewed, as far as its risk calls for",
		Long: `A change is all that differs from the merge base, committed or not. The risk rules
of rota.yaml, as the base has them, give it a profile:

  micro      needs only a self-review that adds no P0 or P1 finding
  standard   also one approval, with every required lens
  high       also an early review, and a final approval that a person has signed

An approval is of one snapshot, so any edit voids it. A change that is sent back
twice needs a decision.`,
		Example: `  rota change open --claim 'Expired tokens are refused.'
  rota change review --verdict approved --lens security
  rota change status`,
	}, changeRiskCommand(dir), changeOpenCommand(dir), changeReviewCommand(dir), changeDecideCommand(dir), changeStatusCommand(dir))
}

// changeFlags are what the commands of a change share.
type changeFlags struct {
	actFlags
	base string
}

func (f *changeFlags) addTo(cmd *cobra.Command, dir *string, formats ...show.Format) {
	f.actFlags.addTo(cmd, dir, formats...)
	cmd.Flags().StringVar(&f.base, "base", "", "the change is for `REF` (default the one that it was opened for, else origin's default branch, main or master)")
	if strings.Contains(cmd.Use, "[ID]") {
		cmd.Args, cmd.ValidArgsFunction = cobra.MaximumNArgs(1), completing(dir, changeNames)
	}
}

func changeNames(h *audit.History) (ids []cobra.Completion) {
	for _, c := range h.Changes() {
		ids = append(ids, c.ID)
	}
	return ids
}

func changeID(c *rules.Change) string { return c.ID }

// find returns the checkout and its change, which is nil if none is on record.
func (f *changeFlags) find(ctx context.Context, s *store.State, args []string) (_ *change.Checkout, named *rules.Change, err error) {
	if err := s.SeesAllActs(); err != nil {
		return nil, nil, err
	}
	if len(args) > 0 {
		if named, err = byID(s.History.Changes(), changeID, "change", args[0]); err != nil {
			return nil, nil, err
		}
	}
	return change.Find(ctx, *f.dir, f.base, s.History.Changes(), named)
}

var errNotOpened = errors.New("no change on record is this branch's or has this snapshot; name one, or have its author run rota change open")

// raiseFlag holds DIMENSION=LEVEL pairs.
type raiseFlag struct{ rules.Dimensions }

func (r *raiseFlag) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(r, "raise", "raise a dimension, as `DIMENSION=LEVEL`: "+phrase.Or(rules.DimensionNames()))
}

func (r *raiseFlag) Type() string   { return "PAIR" }
func (r *raiseFlag) String() string { return "" }

func (r *raiseFlag) Set(text string) error {
	for pair := range strings.SplitSeq(text, ",") {
		name, level, _ := strings.Cut(pair, "=")
		name, err := oneOf(strings.ReplaceAll(name, "-", "_"), rules.DimensionNames())
		if err != nil {
			return fmt.Errorf("before the = %w", err)
		}
		if level, err = oneOf(level, texts(rules.RiskLevels())); err != nil {
			return fmt.Errorf("after the = %w", err)
		}
		r.Raise(name, rules.RiskLevel(level))
	}
	return nil
}

func changeRiskCommand(dir *string) *cobra.Command {
	var f changeFlags
	var raised raiseFlag
	cmd := &cobra.Command{
		Use:   "risk",
		Short: "Say how much review the change needs, and why",
		Long: `Risk applies the base's risk rules to all that differs from the merge base. It
runs no check and records nothing. A dimension can be raised, and never lowered.`,
		Example: `  rota change risk --base origin/main --raise novelty=medium`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := change.Look(cmd.Context(), *dir, f.base)
			if err != nil {
				return err
			}
			return show.Write(cmd.OutOrStdout(), f.format, show.Risk(c.Reach().Risk(c.Config.Risk, raised.Dimensions)))
		},
	}
	f.addTo(cmd, dir, show.Markdown)
	raised.addTo(cmd)
	takeSeveral(cmd, "raise")
	return cmd
}
