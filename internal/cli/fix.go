package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/ledger"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type fixFlags struct {
	ledgerFlags
	ref string
}

func fixCommand(dir *string) *cobra.Command {
	f := new(fixFlags)
	f.dir = dir
	cmd := &cobra.Command{
		Use:   "fix FINDING... --ref COMMIT|TEXT",
		Short: "Record that you fixed findings",
		Long: `Fix records a fix in the ledger. The finding stays open until someone else has
verified that fix, and a run no longer sees it.

Where a command reported the finding, rota run --settle does both for you.`,
		Example: `  rota fix F-3fa9 --ref HEAD
  rota fix --scope page:/signup --rule contrast --ref 'the theme of 12 May'`,
		RunE: f.run,
	}
	f.addTo(cmd)
	cmd.Flags().StringVar(&f.ref, "ref", "", "the `COMMIT` that holds the fix, or other words for it")
	return cmd
}

func (f *fixFlags) run(cmd *cobra.Command, names []string) error {
	if err := needs(cmd, "ref"); err != nil {
		return err
	}
	ref := tidy(f.ref)
	if commit, err := f.repo().Commit(cmd.Context(), ref); err == nil {
		ref = string(revision.AtCommit(commit))
	}
	err := f.record(cmd, names, f.named, func(tx *store.Tx, finding *audit.Finding) (*rules.Line, error) {
		if last := finding.Last(); ledger.Fixed(tx.History, finding) {
			return nil, inapplicable{fmt.Errorf("%s found %s fixed already; if it is back, run its scope first", last.Review.RunID, finding.ID)}
		}
		return ledger.NewLine(tx, finding.Fingerprint, rules.Line{Type: rules.Fix, By: f.by, Ref: ref}), nil
	})
	if err == nil {
		next(cmd, "someone else checks the fix and runs rota verify; the run after that calls it fixed.")
	}
	return err
}
