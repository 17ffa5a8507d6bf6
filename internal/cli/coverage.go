package cli

import (
	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/site"
)

func coverageCommand(dir *string) *cobra.Command {
	var f writerFlags
	var from, to timeFlag
	var save bool
	cmd := &cobra.Command{
		Use:   "coverage",
		Short: "Report on review coverage: what the reviews missed",
		Long: `Coverage reports on review coverage, not test coverage, over a period of the log.
It lists scopes that were not reviewed in time, checks that never fail or often
cannot run, and findings that come back. It proposes what to do about each. It also
lists the files that are in no scope today.`,
		Example: `  rota coverage
  rota coverage --from 2026-07-01 --to 2026-09-30 --save`,
		Args: cobra.NoArgs,
	}
	f.addTo(cmd, dir, show.Markdown)
	cmd.Flags().Var(&from, "from", "begin on `DATE` (default 90 days before the end)")
	cmd.Flags().Var(&to, "to", "end on `DATE` (default today)")
	cmd.Flags().BoolVar(&save, "save", false, "record the review, so that the site shows it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if save {
			s, err := f.open(cmd)
			if err != nil {
				return err
			}
			record, err := review.SaveCoverage(cmd.Context(), s, from.Time, to.Time)
			if err != nil {
				return err
			}
			err = f.print(cmd, show.CoverageOf(s.History, record, true, site.Unscoped(cmd.Context(), s.History, *dir)))
			return advise(cmd, err, "it is saved as %s; rota build puts it on the site.", record.ID)
		}
		h, err := history(cmd, *dir, asOf{})
		if err != nil {
			return err
		}
		record, proven, err := review.Coverage(h, from.Time, to.Time)
		if err != nil {
			return err
		}
		view := show.CoverageOf(h, record, proven, site.Unscoped(cmd.Context(), h, *dir))
		return advise(cmd, f.print(cmd, view), "rota coverage --save records this.")
	}
	return cmd
}
