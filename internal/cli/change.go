package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/governance"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/rules"
)

func changeCommand(dir *string) *cobra.Command {
	return parent(&cobra.Command{
		Use:   "change",
		Short: "Have a change reviewed, as thoroughly as its risk requires",
		Long: `A change is all that differs from the merge base, committed or not. The risk rules
in the base branch's rota.yaml give it a profile:

  micro      needs only a self-review that adds no P0 or P1 finding
  standard   also one approval, with every required lens (a focus, such as security)
  high       also an early review, and a final approval that a person has signed

An approval is of one snapshot of the files, so any edit invalidates it. A change
that is sent back twice needs a decision.`,
		Example: `  rota change open --claim 'Expired tokens are refused.'
  rota change review --verdict approved --lens security
  rota change status`,
	}, changeRiskCommand(dir), changeOpenCommand(dir), changeReviewCommand(dir), changeDecideCommand(dir), changeStatusCommand(dir))
}

// changeFlags are what the commands of a change share.
type changeFlags struct {
	writerFlags
	base string
}

func (f *changeFlags) addTo(cmd *cobra.Command, dir *string, formats ...show.Format) {
	f.writerFlags.addTo(cmd, dir, formats...)
	const base = "the change is for `REF` (default the one that it was opened for, else origin's default branch, main or master)"
	cmd.Flags().StringVar(&f.base, "base", "", base)
	if strings.Contains(cmd.Use, "[ID]") {
		cmd.Args, cmd.ValidArgsFunction = cobra.MaximumNArgs(1), completing(dir, changeNames)
	}
}

func (f *changeFlags) ref(args []string) governance.ChangeRef {
	if len(args) == 0 {
		return governance.ChangeRef{Base: f.base}
	}
	return governance.ChangeRef{ID: &args[0], Base: f.base}
}

func changeRiskCommand(dir *string) *cobra.Command {
	var f changeFlags
	var raised raiseFlag
	cmd := &cobra.Command{
		Use:   "risk",
		Short: "Say how much review the change needs, and why",
		Long: `Risk applies the base's risk rules to all that differs from the merge base. It
runs no check and records nothing. You can raise a dimension of risk, but not lower it.`,
		Example: `  rota change risk --base origin/main --raise novelty=medium`,
		Args:    cobra.NoArgs,
	}
	f.addTo(cmd, dir, show.Markdown)
	raised.addTo(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c, err := governance.Compare(cmd.Context(), *dir, f.base)
		if err != nil {
			return err
		}
		return f.print(cmd, show.Risk(c.Risk(raised.Dimensions)))
	}
	takeSeveral(cmd, "raise")
	return cmd
}

func changeOpenCommand(dir *string) *cobra.Command {
	var f changeFlags
	var raised raiseFlag
	var claims, from []string
	cmd := &cobra.Command{
		Use:   "open --claim TEXT...",
		Short: "Run the self-review, and submit the change for review",
		Long: `Open runs the self-review and records the submission that reviewers start from: the
snapshot, your claims, the required lenses and the result. Opening the same branch
again continues its change.`,
		Example: `  rota change open --claim 'Expired tokens are refused.' --claim 'No API changes.'`,
		Args:    cobra.NoArgs,
	}
	f.addTo(cmd, dir, show.Markdown)
	raised.addTo(cmd)
	cmd.Flags().StringArrayVar(&claims, "claim", nil, "say in `TEXT` what the change does; may be repeated (default the claims so far)")
	cmd.Flags().StringArrayVar(&from, "from", nil, "supply the report of a check that has no command, as `CHECK=FILE`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		given := governance.Submission{Base: f.base, Claims: tidyAll(claims), Raised: raised.Dimensions}
		given.Reports = func(checks []string) (map[string][]byte, error) {
			return readReports(cmd, from, checks, "a check of the catalog that has no command")
		}
		return f.work(cmd, func(ctx context.Context, r *review.Reviewer) error {
			record, changed, err := governance.Submit(ctx, r, given)
			if err != nil {
				return err
			}
			err = f.print(cmd, show.OpenedOf(record))
			if changed {
				warn(cmd, "the checkout changed while the checks ran; if they leave files behind, have git ignore those")
			}
			return advise(cmd, err, "commit the records; rota change status says what the change needs.")
		})
	}
	takeSeveral(cmd, "claim", "raise", "from")
	return cmd
}

func changeStatusCommand(dir *string) *cobra.Command {
	var f changeFlags
	var recheck, ifRisk bool
	cmd := &cobra.Command{
		Use:   "status [ID]",
		Short: "Say what the change still needs; exit 0 only when it is complete",
		Long: `Status works out the risk, the snapshot and the authors again, and goes through
the change's reviews. If no self-review of this snapshot is on record it runs one.
It records nothing, and exits 1 unless the change is complete.`,
		Example: `  rota change status
  rota change status --base origin/main --recheck --format markdown`,
	}
	f.addTo(cmd, dir, show.Markdown)
	cmd.Flags().BoolVar(&recheck, "recheck", false, "run the checks even if a self-review of this snapshot is on record")
	cmd.Flags().BoolVar(&ifRisk, "if-risk", false, "do nothing unless the base's rota.yaml has risk rules")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if ifRisk && governance.NoRiskRules(cmd.Context(), *dir, f.base) {
			warn(cmd, "the base's rota.yaml has no risk rules, so changes are not reviewed")
			return nil
		}
		return f.work(cmd, func(ctx context.Context, r *review.Reviewer) error {
			state, err := governance.Status(ctx, r, f.ref(args), recheck)
			if err != nil {
				return err
			}
			err = f.print(cmd, show.StatusOf(state.Change, state.Survey, state.Status))
			if err != nil || state.Status.State == rules.Complete {
				return err
			}
			return violation{fmt.Errorf("%s: the change is not complete", state.Status.State)}
		})
	}
	return cmd
}
