package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/selfreview"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

const githubAnnotations show.Format = "github"

type selfReviewFlags struct {
	writerFlags
	base, to string
	failOn   rules.Severity
	format   show.Format
}

func selfReviewCommand(dir *string) *cobra.Command {
	f := &selfReviewFlags{writerFlags: writerFlags{dir: dir}}
	cmd := &cobra.Command{
		Use:   "self-review",
		Short: "Report the findings that your change adds",
		Long: `Self-review takes all that differs from the merge base, committed or not, runs the
checks of the scopes that it touches before and after, and reports only what the
change adds. It records nothing unless --to names who reviews the change next.

With --fail-on it exits 1 if the change adds a finding that grave, and 2 if a
check could not tell.`,
		Example: `  rota self-review
  rota self-review --base origin/main --fail-on P1 --format github
  rota self-review --to reviewer@example.org`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.addTo(cmd)
	addFormat(cmd, &f.format, show.Markdown, githubAnnotations)
	cmd.Flags().StringVar(&f.base, "base", "", "compare with the merge base of `REF` (default origin's default branch, else main or master)")
	cmd.Flags().StringVar(&f.to, "to", "", "record the self-review, and hand it to `NAME`")
	addChoice(cmd, &f.failOn, "fail-on", "fail on an added finding of `SEVERITY` or graver", rules.P0, rules.P1, rules.P2, rules.P3)
	return cmd
}

func (f *selfReviewFlags) run(cmd *cobra.Command, _ []string) error {
	if f.to = strings.TrimSpace(f.to); f.to == "" && cmd.Flags().Changed("to") {
		return errors.New("--to needs the name of whoever reviews the change next")
	}
	return f.work(cmd, func(ctx context.Context, s *session) error {
		if err := f.checkRecipient(ctx, s); err != nil {
			return err
		}
		review, err := selfreview.Run(ctx, s.Loop, f.base)
		if err != nil {
			return err
		}
		record := review.Record(f.to)
		if f.to != "" && len(review.Paths) > 0 {
			if err := s.Store.Update(ctx, func(tx *store.Tx) error { tx.AddSelfReview(record); return nil }); err != nil {
				return err
			}
		}
		s.pause()
		if err := f.print(ctx, cmd, s, show.SelfReviewOf(review, record)); err != nil {
			return err
		}
		return f.conclude(cmd, review, record)
	})
}

func (f *selfReviewFlags) checkRecipient(ctx context.Context, s *session) error {
	if f.to == "" {
		return nil
	}
	base, err := s.Repo.MergeBase(ctx, f.base)
	if err != nil {
		return err
	}
	wrote, err := selfreview.Wrote(ctx, s.Repo, base, s.By, f.to)
	if wrote {
		return store.Block(rules.DistinctReviewerRequired, "%q is an author of this change; hand it to someone else", f.to)
	}
	return err
}

func (f *selfReviewFlags) print(ctx context.Context, cmd *cobra.Command, s *session, view show.SelfReview) error {
	if f.format != githubAnnotations {
		return show.Write(cmd.OutOrStdout(), f.format, view)
	}
	prefix, err := s.Repo.Prefix(ctx)
	return errors.Join(err, view.Annotate(cmd.OutOrStdout(), prefix, f.failOn))
}

func (f *selfReviewFlags) conclude(cmd *cobra.Command, review *selfreview.Review, record *rules.SelfReview) error {
	switch {
	case f.failOn != "" && review.Reaches(f.failOn):
		return violation{fmt.Errorf("the change adds a finding of %s or graver; mend it", f.failOn)}
	case review.Broken() && (f.failOn != "" || len(record.ChecksRun)+len(review.Added) == 0):
		return errors.New("a check could not compare the two sides, so the change may add more; mend the check")
	case record.ID != "":
		next(cmd, "commit %s with the change.", *f.dir)
	case len(review.Paths) > 0:
		next(cmd, "rota self-review --to NAME records this, and hands the change on.")
	}
	return nil
}
