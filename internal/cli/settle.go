package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/ledger"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type settleFlags struct {
	writerFlags
	dryRun bool
	format show.Format
}

func settleCommand(dir *string) *cobra.Command {
	f := &settleFlags{writerFlags: writerFlags{dir: dir}}
	cmd := &cobra.Command{
		Use:   "settle [FINDING...]",
		Short: "Find out why findings are gone, and record the real fixes",
		Long: `Settle takes the findings that their last run missed, and runs their checks on
past commits, in a temporary checkout, to find the one in which each went.

If that commit mended the finding, settle records a fix by its author and verifies
it. A finding that was suppressed, moved or hidden stays open, as does any that is
in doubt.`,
		Example: `  rota settle --dry-run
  rota settle F-3fa9`,
		ValidArgsFunction: completing(dir, findingNames),
		RunE:              f.run,
	}
	f.addTo(cmd)
	addFormat(cmd, &f.format, show.Markdown)
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "say what would be recorded, and record nothing")
	return cmd
}

func (f *settleFlags) run(cmd *cobra.Command, names []string) error {
	return f.work(cmd, func(ctx context.Context, s *session) error {
		gone, err := goneAmong(s.Store.History, names)
		if err != nil {
			return err
		}
		verdicts, err := s.Settle(ctx, gone, f.dryRun)
		if err != nil {
			return err
		}
		s.pause()
		settled := show.SettledOf(gone, verdicts, f.dryRun)
		if err := show.Write(cmd.OutOrStdout(), f.format, settled); err != nil {
			return err
		}
		if n := settled.Proved(); n > 0 && f.dryRun {
			next(cmd, "nothing was recorded; without --dry-run the fixes are.")
		} else if n > 0 {
			next(cmd, "the next run of their scopes counts the proved fixes.")
		}
		if settled.Proved() < len(settled.Findings) {
			next(cmd, "those left open need rota fix and rota verify, or a person's rota close.")
		}
		return nil
	})
}

// goneAmong returns the findings that are named, or with no names all that are gone.
func goneAmong(h *audit.History, names []string) ([]*audit.Finding, error) {
	if len(names) == 0 {
		return ledger.Filter{Classes: []rules.Class{rules.GoneUnexplained, rules.GoneUnverified}}.Apply(h), nil
	}
	found, err := ledger.Find(h, names)
	if i := slices.IndexFunc(found, func(f *audit.Finding) bool { return !f.Last().Class.Gone() }); i >= 0 {
		last := found[i].Last()
		return nil, fmt.Errorf("%s is not gone: %s has it as %s; if it has gone since, run its scope with --settle", found[i].ID, last.Review.RunID, last.Class)
	}
	return found, err
}
