package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type approveFlags struct {
	writerFlags
	expires timeFlag
	scopes  []string
	decline bool
}

func approveCommand(dir *string) *cobra.Command {
	f := &approveFlags{writerFlags: writerFlags{dir: dir}}
	cmd := &cobra.Command{
		Use:   "approve --expires DATE [--scope ID...] [--decline]",
		Short: "Approve the schedule, as a person",
		Long: `Approve records a person's decision on the schedule. Until there is one, rota run
--due does nothing. It holds until it expires, or until the schedule or the
catalog is edited.`,
		Example: `  rota approve --expires 2027-06-30
  rota approve --expires 2027-06-30 --scope repo:src --scope repo:docs
  rota approve --decline`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.addTo(cmd)
	cmd.Flags().Var(&f.expires, "expires", "hold until the end of `DATE`")
	cmd.Flags().StringArrayVar(&f.scopes, "scope", nil, "allow only the scope `ID` (default all)")
	cmd.Flags().BoolVar(&f.decline, "decline", false, "decline the schedule, which stops it")
	must(cmd.RegisterFlagCompletionFunc("scope", completing(dir, scopeNames)))
	takeSeveral(cmd, "scope")
	return cmd
}

func (f *approveFlags) run(cmd *cobra.Command, _ []string) error {
	if err := needs(cmd, "expires"); err != nil && !f.decline {
		return err
	}
	s, err := f.open(cmd)
	if err != nil {
		return err
	}
	if err := f.personOnly("decide on the schedule"); err != nil {
		return err
	}
	var approval *rules.Approval
	err = s.Update(cmd.Context(), func(tx *store.Tx) error {
		if approval, err = f.decide(tx.History, f.scopes); err != nil {
			return err
		}
		tx.AddApproval(approval)
		return nil
	})
	if err != nil {
		return err
	}
	if f.decline {
		fmt.Fprintf(cmd.OutOrStdout(), "%s declines the schedule. Nothing runs on it until a person approves it.\n", approval.ID)
		next(cmd, "commit %s.", *f.dir)
		return nil
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s approves %s until %s: %s\n", approval.ID, show.Count(len(approval.Scopes), "scope"), approval.Expires, approval.Allowance)
	next(cmd, "commit %s; rota run --due then runs each window's pick.", *f.dir)
	return nil
}

func (f *approveFlags) decide(h *audit.History, scopes []string) (a *rules.Approval, err error) {
	schedule := h.Schedule()
	if schedule == nil {
		return nil, errors.New("there is no schedule to decide on; add schedule.yaml to the workspace (rota schema schedule describes it)")
	}
	if !f.decline && f.expires.End().Before(h.AsOf()) {
		return nil, fmt.Errorf("--expires is %s, which has passed", f.expires)
	}
	a = &rules.Approval{
		PlanRef: rules.PlanRef(schedule, h.Catalog()), Decision: rules.Approved, Scopes: idsOf(h.CatalogScopes()),
		DecidedByRole: "person: " + f.by, Expires: f.expires.Time,
		Allowance: fmt.Sprintf("%s in each window of %s, within %d seconds.",
			show.Count(schedule.ScopesPerWindow, "scope"), show.Count(schedule.Cadence.Days(), "day"), schedule.PerWindow.MaxRuntimeSeconds),
	}
	if len(scopes) > 0 {
		if a.Scopes, err = knownScopes(h.CatalogScopes(), scopes); err != nil {
			return nil, err
		}
	}
	if f.decline {
		a.Decision, a.Allowance = rules.Declined, "Nothing."
	} else if all := len(h.CatalogScopes()); len(a.Scopes) < all {
		a.Decision, a.Changes = rules.ApprovedWithChanges, []string{fmt.Sprintf("Only %d of the %d scopes are approved.", len(a.Scopes), all)}
	}
	return a, nil
}
