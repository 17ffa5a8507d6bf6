package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/change"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/rules"
)

type changeStatusFlags struct {
	changeFlags
	recheck, ifRisk bool
}

func changeStatusCommand(dir *string) *cobra.Command {
	f := new(changeStatusFlags)
	cmd := &cobra.Command{
		Use:   "status [ID]",
		Short: "Say what the change still needs; exit 0 only when it is complete",
		Long: `Status works out the risk, the snapshot and the authors again, and replays the
change's reviews. If no self-review of this snapshot is on record it runs one. It
records nothing, and exits 1 unless the change is complete.`,
		Example: `  rota change status
  rota change status --base origin/main --recheck --format markdown`,
		RunE: f.run,
	}
	f.addTo(cmd, dir, show.Markdown)
	cmd.Flags().BoolVar(&f.recheck, "recheck", false, "run the checks even if a self-review of this snapshot is on record")
	cmd.Flags().BoolVar(&f.ifRisk, "if-risk", false, "do nothing unless the base's rota.yaml has risk")
	return cmd
}

func (f *changeStatusFlags) run(cmd *cobra.Command, args []string) error {
	if f.ifRisk {
		if c, err := change.Look(cmd.Context(), *f.dir, f.base); errors.Is(err, change.ErrNoPolicy) || err == nil && c.Config.Risk == nil {
			cmd.PrintErrln("rota: the base's rota.yaml has no risk, so changes are not reviewed")
			return nil
		}
	}
	return f.work(cmd, func(ctx context.Context, s *session) error {
		view, err := f.status(ctx, s, args)
		if s.pause(); err != nil {
			return err
		}
		if err := show.Write(cmd.OutOrStdout(), f.format, view); err != nil || view.State == rules.Complete {
			return err
		}
		return violation{fmt.Errorf("%s: the change is not complete", view.State)}
	})
}

func (f *changeStatusFlags) status(ctx context.Context, s *session, args []string) (view show.Status, err error) {
	c, found, err := f.find(ctx, s.Store.State, args)
	if err != nil {
		return view, err
	}
	if missing, err := c.Withheld(ctx, *f.dir); err != nil {
		return view, err
	} else if missing != "" {
		return view, violation{fmt.Errorf("append-only: this branch had the record %s, and has removed it; restore it from git", missing)}
	}
	// What was opened on the base's own branch, and committed, stands as its records say.
	if all := s.Store.History.Changes(); found == nil && len(c.Files) == 0 && len(all) > 0 && c.OnBase(ctx) && all[len(all)-1].LastSubmission().Branch == c.Branch {
		found = all[len(all)-1]
	}
	if found != nil && c.Landed(ctx, found) {
		return show.StatusOf(found, nil, found.LastSurvey(), c.Register), nil
	}
	found = cmp.Or(found, new(rules.Change))
	result, recorded := c.Recorded(found)
	if !recorded || f.recheck || len(result.ChecksNotRun) > 0 {
		if result, err = c.SelfReview(ctx, s.Loop, result); err != nil {
			return view, err
		}
	}
	authors, err := c.Authors(ctx, found)
	return show.StatusOf(found, authors, c.Survey(found.Raised(), result), c.Register), err
}
