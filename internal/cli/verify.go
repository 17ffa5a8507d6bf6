package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/ledger"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type verifyFlags struct {
	ledgerFlags
	level int
}

func verifyCommand(dir *string) *cobra.Command {
	f := new(verifyFlags)
	f.dir = dir
	cmd := &cobra.Command{
		Use:   "verify FINDING...",
		Short: "Record that you checked someone else's fixes",
		Long: `Verify records that you have checked the latest fix of each finding. Whoever made
the fix cannot verify it, under any spelling that .mailmap knows.

The scope's next run calls the finding fixed if it does not see it, and reopened
if it does.

--level says how far you got: 1 asserted it, 2 pointed at a line, 3 traced it,
4 ran code, 5 reproduced it in the running product. It changes no class.`,
		Example: `  rota verify F-3fa9 --level 4
  rota verify --class gone_unverified --scope repo:src`,
		RunE: f.run,
	}
	f.addTo(cmd)
	cmd.Flags().IntVar(&f.level, "level", 0, "record how far you got, as `N` from 1 to 5")
	return cmd
}

func (f *verifyFlags) run(cmd *cobra.Command, names []string) error {
	level := rules.Level(f.level)
	if cmd.Flags().Changed("level") && level.Words() == "" {
		return fmt.Errorf("--level is %d, but must be from 1 to 5; see %s --help", level, cmd.CommandPath())
	}
	ctx, repo, isVerifier, trusted := cmd.Context(), f.repo(), map[string]bool{}, false
	err := f.record(cmd, names, f.named, func(tx *store.Tx, finding *audit.Finding) (*rules.Line, error) {
		if f.role == rules.Worker && !trusted {
			if err := ledger.Trusts(tx.History, f.by, tx.Now); err != nil {
				return nil, err
			}
			trusted = true
		}
		fix, _ := ledger.Standing(tx.History, finding.Fingerprint)
		if last := finding.Last(); ledger.Fixed(tx.History, finding) {
			return nil, inapplicable{fmt.Errorf("%s found %s fixed already", last.Review.RunID, finding.ID)}
		} else if fix == nil {
			return nil, inapplicable{fmt.Errorf("%s has no fix to verify; record one with rota fix %[1]s --ref COMMIT", finding.ID)}
		}
		if _, asked := isVerifier[fix.By]; !asked {
			isVerifier[fix.By] = fix.RefusesVerifier(f.by) != "" || repo.Person(ctx, fix.By).Is(repo.Person(ctx, f.by))
		}
		if isVerifier[fix.By] {
			return nil, store.Block(rules.DistinctReviewerRequired, "%q made the fix %s of %s, so someone else must verify it", fix.By, fix.ID, finding.ID)
		}
		return ledger.Reaching(level, ledger.Verification(tx, fix, f.by, f.role)), nil
	})
	if err == nil {
		next(cmd, "the scope's next run calls it fixed, unless it sees it again.")
	}
	return err
}
