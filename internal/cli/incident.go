package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func incidentCommand(dir *string) *cobra.Command {
	return family(&cobra.Command{
		Use:   "incident",
		Short: "Record what went wrong although the checks passed",
		Long: `An incident is to be closed within 7 days if it is an S1, and 14 if it is an S2.

An open S1 quarantines its scope and fails rota check --strict. It overturns the
scope's earlier sign-offs for good, and never stops a build.`,
		Example: `  rota incident open repo:src/auth --level S1 --note 'Expired tokens were accepted.'
  rota incident close IN-3fa9 --cause 'No test had an expired token.' --guard expiry-ignored`,
	}, incidentOpenCommand(dir), incidentCloseCommand(dir))
}

func incidentOpenCommand(dir *string) *cobra.Command {
	var f actFlags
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
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		admit := func() error { return needs(cmd, "level", "note") }
		return f.record(cmd, admit, func(tx *store.Tx, act rules.RecordHeader) (rules.Record, func() show.View, error) {
			incident.Act, incident.ScopeID, incident.Note = act, args[0], tidy(incident.Note)
			_, err := knownScopes(tx.History.CatalogScopes(), args)
			return &incident, func() show.View { return show.IncidentOf(&incident) }, err
		})
	}
	return cmd
}

func incidentCloseCommand(dir *string) *cobra.Command {
	var f actFlags
	var p rules.Postmortem
	cmd := &cobra.Command{
		Use:   "close ID --cause TEXT [--guard NAME | --no-guard NOTE]",
		Short: "Close an incident, as a person",
		Long: `Close records why the checks passed. An S1 also needs a guard: a standard, or a
mutant that the last saved proof caught. Doing without one counts as a gap, until
the incident is closed again with one.`,
		Example:           `  rota incident close IN-3fa9 --cause 'No test had an expired token.' --guard expiry-ignored`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completing(dir, incidentNames),
	}
	f.addTo(cmd, dir)
	cmd.Flags().StringVar(&p.Cause, "cause", "", "say in `TEXT` why the checks passed")
	cmd.Flags().StringVar(&p.Guard, "guard", "", "the caught mutant or the standard `NAME` now guards against it")
	cmd.Flags().StringVar(&p.NoGuard, "no-guard", "", "say in `NOTE` why nothing does")
	cmd.MarkFlagsMutuallyExclusive("guard", "no-guard")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := needs(cmd, "cause"); err != nil {
			return err
		}
		admit := func() error { return f.personOnly("close an incident") }
		return f.record(cmd, admit, func(tx *store.Tx, act rules.RecordHeader) (rules.Record, func() show.View, error) {
			incident, err := byID(tx.History.Incidents(), func(i *audit.Incident) string { return i.ID }, "incident", args[0])
			if err != nil {
				return nil, nil, err
			}
			p.Act, p.Incident, p.Cause, p.Guard, p.NoGuard = act, incident.ID, tidy(p.Cause), tidy(p.Guard), tidy(p.NoGuard)
			return &p, func() show.View { return show.Made(&p, "%s is closed.", p.Incident) }, refuseClosure(tx.History, incident, &p)
		})
	}
	return cmd
}

func refuseClosure(h *audit.History, incident *audit.Incident, p *rules.Postmortem) error {
	switch last := incident.Postmortem(); {
	case last != nil && p.Guard == last.Guard && p.Guard != "", last != nil && p.Guard == "" && (last.Guard == "" || h.IsGuard(last.Guard)):
		return fmt.Errorf("%s is closed already; only another guard can follow", incident.ID)
	case !p.Closes(incident.Level):
		return store.Block(rules.GuardRequired, "an S1 needs --guard, naming a caught mutant or a standard, or else --no-guard NOTE")
	case p.Guard != "" && !h.IsGuard(p.Guard):
		return store.Block(rules.GuardRequired, "%q is no standard, and no mutant that the last proof caught; add it, and run rota prove --save", p.Guard)
	}
	return nil
}

func incidentNames(h *audit.History) (ids []cobra.Completion) {
	for _, incident := range h.Incidents() {
		if incident.Open() {
			ids = append(ids, incident.ID)
		}
	}
	return ids
}
