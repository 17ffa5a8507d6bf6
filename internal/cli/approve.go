package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

func approveCommand(dir *string) *cobra.Command {
	var f writerFlags
	var expires timeFlag
	var scopes []string
	var decline bool
	cmd := &cobra.Command{
		Use:   "approve --expires DATE [--scope ID...] [--decline]",
		Short: "Approve the schedule, as a person",
		Long: `Approve records a person's decision on the schedule. Until there is one, rota run
--due does nothing. It is valid until it expires, or until the schedule or the
catalog is edited.`,
		Example: `  rota approve --expires 2027-06-30
  rota approve --expires 2027-06-30 --scope repo:src --scope repo:docs
  rota approve --decline`,
		Args: cobra.NoArgs,
	}
	f.addActorTo(cmd, dir)
	cmd.Flags().Var(&expires, "expires", "keep it valid until the end of `DATE`")
	cmd.Flags().StringArrayVar(&scopes, "scope", nil, "allow only the scope `ID` (default all)")
	cmd.Flags().BoolVar(&decline, "decline", false, "decline the schedule, which stops it")
	must(cmd.RegisterFlagCompletionFunc("scope", completing(dir, scopeNames)))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		a := &rules.Approval{Decision: rules.Approved, Scopes: scopes, Expires: expires.Time}
		advice := "commit %s; rota run --due then runs each window's pick."
		if decline {
			a.Decision, advice = rules.Declined, "commit %s."
		} else if err := needs(cmd, "expires"); err != nil {
			return err
		}
		err := f.write(cmd, func(ctx context.Context, s *store.Store) (show.View, error) {
			err := review.Approve(ctx, s, a)
			return show.Approval(*a), err
		})
		return advise(cmd, err, advice, *dir)
	}
	takeSeveral(cmd, "scope")
	return cmd
}
