package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type coverageFlags struct {
	writerFlags
	from, to timeFlag
	save     bool
	format   show.Format
}

func coverageCommand(dir *string) *cobra.Command {
	f := &coverageFlags{writerFlags: writerFlags{dir: dir}}
	cmd := &cobra.Command{
		Use:   "coverage",
		Short: "Read the log for what the reviews miss",
		Long: `Coverage reads a stretch of the log for scopes that were neglected, checks that
never fail or often cannot run, and findings that come back. It proposes what to
do about each.`,
		Example: `  rota coverage
  rota coverage --from 2026-07-01 --to 2026-09-30 --save`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.addTo(cmd)
	addFormat(cmd, &f.format, show.Markdown)
	cmd.Flags().Var(&f.from, "from", "begin on `DATE` (default so as to cover 90 days)")
	cmd.Flags().Var(&f.to, "to", "end on `DATE` (default today)")
	cmd.Flags().BoolVar(&f.save, "save", false, "record the review, so that the site shows it")
	return cmd
}

func (f *coverageFlags) run(cmd *cobra.Command, _ []string) error {
	review := f.read
	if f.save {
		review = f.record
	}
	view, err := review(cmd)
	if err != nil {
		return err
	}
	if err := show.Write(cmd.OutOrStdout(), f.format, view); err != nil {
		return err
	}
	if f.save {
		next(cmd, "it is saved as %s; rota build puts it on the site.", view.ID)
	} else {
		next(cmd, "rota coverage --save records this.")
	}
	return nil
}

func (f *coverageFlags) read(*cobra.Command) (show.Coverage, error) {
	h, err := (&auditFlags{dir: f.dir}).history()
	if err != nil {
		return show.Coverage{}, err
	}
	return f.review(h)
}

func (f *coverageFlags) record(cmd *cobra.Command) (view show.Coverage, err error) {
	s, err := f.open(cmd)
	if err != nil {
		return view, err
	}
	err = s.Update(cmd.Context(), func(tx *store.Tx) error {
		switch view, err = f.review(tx.History); {
		case err != nil:
			return err
		case view.Window.To.UTC().After(tx.Now):
			return fmt.Errorf("--to is %s, which has not come yet, so this review cannot be saved", view.Window.To)
		case !view.Proven:
			return errors.New("a run or a catalog of this window is not on file, so the audit could not prove the review; choose a later --from")
		}
		record := &rules.CoverageReview{Window: view.Window, Gaps: view.Gaps, Proposals: view.Proposals}
		tx.AddCoverageReview(record)
		view.ID = record.ID
		return nil
	})
	return view, err
}

func (f *coverageFlags) review(h *audit.History) (show.Coverage, error) {
	for _, date := range []timeFlag{f.from, f.to} {
		if !date.IsZero() && len(date.String()) != len(time.DateOnly) {
			return show.Coverage{}, fmt.Errorf("--from and --to take whole days, such as 2026-03-09, and not %s", date)
		}
	}
	window := rules.LastDays(90, h.AsOf())
	if !f.to.IsZero() {
		window = rules.LastDays(90, f.to.UTC())
	}
	if !f.from.IsZero() {
		window.From = f.from.Time
	}
	if window.From.UTC().After(window.To.UTC()) {
		return show.Coverage{}, fmt.Errorf("the window runs backwards, from %s to %s", window.From, window.To)
	}
	gaps, proven := h.PinnedGaps(window)
	return show.Coverage{Window: window, Runs: len(h.Within(window)), Gaps: gaps, Proposals: gaps.Proposals(), Proven: proven}, nil
}
