package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

type changeDecideFlags struct {
	changeFlags
	route rules.Route
	note  string
}

func changeDecideCommand(dir *string) *cobra.Command {
	f := new(changeDecideFlags)
	cmd := &cobra.Command{
		Use:   "decide [ID] --route ROUTE --note TEXT",
		Short: "Say where a change goes after it was sent back twice",
		Long: `Decide records what is to become of a change whose breaker has tripped. No route
approves it. Only a person's redesign opens a second cycle of review, and if the
breaker trips in that one too, the change is at its end.`,
		Example: `  rota change decide --route redesign --note 'Keep the sessions in the database.'`,
		RunE:    f.run,
	}
	f.addTo(cmd, dir)
	addChoice(cmd, &f.route, "route", "the `ROUTE`", rules.Routes()...)
	cmd.Flags().StringVar(&f.note, "note", "", "explain the decision in `TEXT`")
	return cmd
}

func (f *changeDecideFlags) run(cmd *cobra.Command, args []string) error {
	if err := needs(cmd, "route", "note"); err != nil {
		return err
	}
	return f.record(cmd, f.named, func(tx *store.Tx, act rules.RecordHeader) (rules.Record, func() show.View, error) {
		c, decided, err := f.find(cmd.Context(), &tx.State, args)
		if err != nil || decided == nil {
			return nil, nil, cmp.Or(err, errNotOpened)
		}
		d, cycle := &rules.ChangeDecision{Act: act, Change: decided.ID, Route: f.route, Note: tidy(f.note)}, decided.Cycle()
		view := func() show.View { return show.StepOf(decided, d, nil, decided.LastSurvey(), c.Register) }
		return d, view, refuseStep(cycle.RefusesDecision(d), decided, cycle, d.By)
	})
}
