package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/ledger"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type closeFlags struct {
	ledgerFlags
	reason rules.Reason
	note   string
	until  timeFlag
}

func closeCommand(dir *string) *cobra.Command {
	f := new(closeFlags)
	f.dir = dir
	cmd := &cobra.Command{
		Use:   "close FINDING... --reason REASON --note TEXT [--until DATE]",
		Short: "Close findings without a fix, as a person",
		Long: `Close records a person's decision that a finding needs no fix. From the scope's
next run it is not open, and is never counted as fixed. With --until it is open
again after that date.

The waivers of rota.yaml can limit how long a decision holds, and whose it may be.`,
		Example: `  rota close F-3fa9 --reason false_positive --note 'The input is a constant.' --until 2027-06-30
  rota close --path legacy --reason wont_fix --note 'To be replaced.' --until 2027-06-30`,
		RunE: f.run,
	}
	f.addTo(cmd)
	addChoice(cmd, &f.reason, "reason", "the `REASON`", rules.WontFix, rules.FalsePositive, rules.Duplicate)
	cmd.Flags().StringVar(&f.note, "note", "", "explain the decision in `TEXT`")
	cmd.Flags().Var(&f.until, "until", "hold until the end of `DATE` (default for good)")
	return cmd
}

func (f *closeFlags) run(cmd *cobra.Command, names []string) error {
	if err := needs(cmd, "reason", "note"); err != nil {
		return err
	}
	admit := func() error { return f.personOnly("close a finding without a fix") }
	err := f.record(cmd, names, admit, func(tx *store.Tx, finding *audit.Finding) (*rules.Line, error) {
		line := ledger.NewLine(tx, finding.Fingerprint, rules.Line{
			Type: rules.Decision, By: f.by, Reason: f.reason, Note: tidy(f.note), Until: f.until.Time,
		})
		if line.Lapsed(line.At.UTC()) {
			return nil, fmt.Errorf("--until is %s, which has passed", line.Until)
		}
		h := tx.History
		if refusal, why := h.Config().Waivers.Refuses(line, finding.Last().Details.Rule, h.Register()); refusal != "" {
			return nil, store.Block(refusal, "%s: %s", finding.ID, why)
		}
		return line, nil
	})
	if err == nil {
		next(cmd, "the scope's next run takes it off the open findings.")
	}
	return err
}
