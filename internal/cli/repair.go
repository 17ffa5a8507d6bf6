package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/repair"
	"github.com/rota/rota/internal/show"
)

func repairCommand(dir *string) *cobra.Command {
	var options repair.Options
	var format show.Format
	cmd := &cobra.Command{
		Use:   "repair [--dry-run]",
		Short: "Fix the workspace after a merge, a lost log or a fast clock",
		Long: `Repair fixes what ordinary work does to a workspace, and says what it did.

If two branches each ran, the default branch's runs keep their ids, and the others
are recorded again after them. Run it at the conflict, or after you took one side.
A lost log is rebuilt, a missing run that later ones rest on is restored from
git, and records that are dated in the future are moved back.

A record that cannot be placed honestly is kept in aside/. If the result would
fail the audit, as it does with an edited record, nothing is changed.`,
		Example: `  git merge main; rota repair; git add .review; git commit
  rota repair --dry-run`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "say what would be done, and change nothing")
	cmd.Flags().BoolVar(&options.Force, "force", false, "move records back even if HEAD is ahead of the clock too")
	cmd.Flags().StringVar(&options.Base, "base", "", "take `BRANCH` as the default branch (default the remote's, else main or master)")
	addFormat(cmd, &format)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		now, err := clock()
		if err != nil {
			return err
		}
		options.Dir, options.Now = *dir, now()
		result, err := repair.Repair(cmd.Context(), options)
		if failure, ok := errors.AsType[*repair.Failure](err); ok {
			return violation{errors.Join(err, show.Audit{Dir: *dir, Problems: failure.Problems}.Text(cmd.ErrOrStderr()))}
		} else if err != nil {
			return err
		}
		warn(cmd, result.Warnings...)
		view := show.Repair{Dir: *dir, DryRun: options.DryRun, Run: result.Run, Rewrites: result.Rewrites}
		for _, step := range result.Steps {
			view.Steps = append(view.Steps, show.RepairStep(step))
		}
		err = show.Write(cmd.OutOrStdout(), format, view)
		if options.DryRun || len(result.Steps) == 0 {
			return err
		}
		if result.OwnCheckout {
			return advise(cmd, err, "git -C %s add --all, then commit there, or go on with the merge or the rebase.", *dir)
		}
		return advise(cmd, err, "git add %s, then commit, or go on with the merge or the rebase.", *dir)
	}
	return cmd
}
