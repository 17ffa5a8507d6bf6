package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/governance"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

func incidentCommand(dir *string) *cobra.Command {
	return parent(&cobra.Command{
		Use:   "incident",
		Short: "Record what went wrong although the checks passed",
		Long: `An incident has a level from S1, the worst, to S3. An S1 should be closed within
7 days, and an S2 within 14.

An open S1 quarantines its scope: the site marks it, and rota check --strict fails.
The scope's earlier sign-offs never count again. No incident stops a build.`,
		Example: `  rota incident open repo:src/auth --level S1 --note 'Expired tokens were accepted.'
  rota incident close IN-3fa9 --cause 'No test had an expired token.' --guard expiry-ignored`,
	}, incidentOpenCommand(dir), incidentCloseCommand(dir))
}

func incidentOpenCommand(dir *string) *cobra.Command {
	var f writerFlags
	var incident rules.Incident
	cmd := &cobra.Command{
		Use:               "open SCOPE --level LEVEL --note TEXT",
		Short:             "Open an incident in a scope",
		Long:              `Open records an incident. Anyone may, and an S1 quarantines the scope at once.`,
		Example:           `  rota incident open repo:src/auth --level S1 --note 'Expired tokens were accepted.'`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completing(dir, scopeNames),
	}
	f.addTo(cmd, dir)
	addChoice(cmd, &incident.Level, "level", "the `LEVEL`", rules.S1, rules.S2, rules.S3)
	cmd.Flags().StringVar(&incident.Note, "note", "", "say in `TEXT` what happened")
	require(cmd, "level", "note")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		incident.ScopeID, incident.Note = args[0], tidy(incident.Note)
		return f.write(cmd, func(ctx context.Context, s *store.Store) (show.View, error) {
			err := governance.OpenIncident(ctx, s, &incident)
			return show.IncidentOf(&incident), err
		})
	}
	return cmd
}

func incidentCloseCommand(dir *string) *cobra.Command {
	var f writerFlags
	var p rules.Postmortem
	cmd := &cobra.Command{
		Use:   "close ID --cause TEXT [--guard NAME | --no-guard NOTE]",
		Short: "Close an incident, as a person",
		Long: `Close records why the checks passed. An S1 also needs a guard, which would catch
it next time: a standard, or a mutant that the last saved proof caught. With
--no-guard it counts as a gap, until the incident is closed again with a guard.`,
		Example:           `  rota incident close IN-3fa9 --cause 'No test had an expired token.' --guard expiry-ignored`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completing(dir, incidentNames),
	}
	f.addTo(cmd, dir)
	cmd.Flags().StringVar(&p.Cause, "cause", "", "say in `TEXT` why the checks passed")
	cmd.Flags().StringVar(&p.Guard, "guard", "", "the caught mutant or the standard `NAME` now guards against it")
	cmd.Flags().StringVar(&p.NoGuard, "no-guard", "", "say in `NOTE` why nothing does")
	cmd.MarkFlagsMutuallyExclusive("guard", "no-guard")
	require(cmd, "cause")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := notEmpty(cmd, "guard", "no-guard"); err != nil {
			return err
		}
		p.Cause, p.Guard, p.NoGuard = tidy(p.Cause), tidy(p.Guard), tidy(p.NoGuard)
		return f.write(cmd, func(ctx context.Context, s *store.Store) (show.View, error) {
			err := governance.CloseIncident(ctx, s, args[0], &p)
			return show.Made(&p, "%s is closed.", p.Incident), err
		})
	}
	return cmd
}
