package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/rules"
)

const githubAnnotations show.Format = "github"

func selfReviewCommand(dir *string) *cobra.Command {
	var f writerFlags
	var base, to string
	var failOn rules.Severity
	cmd := &cobra.Command{
		Use:   "self-review",
		Short: "Report the findings that your change adds",
		Long: `Self-review takes all that differs from the merge base, committed or not, runs the
checks of the scopes that it touches before and after, and reports only what the
change adds. A changed file that is in no scope gets the checks that read its kind.
It records nothing unless --to names who reviews the change next.

With --fail-on it exits 1 if the change adds a finding of that severity or higher,
and 2 if a check could not tell.`,
		Example: `  rota self-review
  rota self-review --base origin/main --fail-on P1 --format github
  rota self-review --to reviewer@example.org`,
		Args: cobra.NoArgs,
	}
	f.addTo(cmd, dir, show.Markdown, githubAnnotations)
	cmd.Flags().StringVar(&base, "base", "", "compare with the merge base of `REF` (default origin's default branch, else main or master)")
	cmd.Flags().StringVar(&to, "to", "", "record the self-review, and hand it to `NAME`")
	addChoice(cmd, &failOn, "fail-on", "fail on an added finding of `SEVERITY` or higher", rules.P0, rules.P1, rules.P2, rules.P3)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if tidy(to) == "" && cmd.Flags().Changed("to") {
			return errors.New("--to needs the name of whoever reviews the change next")
		}
		return f.runTools(cmd, func(ctx context.Context, r *review.Reviewer) error {
			s, record, err := r.SelfReview(ctx, base, tidy(to))
			if err != nil {
				return err
			}
			var added []show.Finding
			for _, a := range s.Added {
				added = append(added, show.NewFinding(a.ScopeID, a.Fingerprint, a.Check, rules.New, a.Details))
			}
			view := show.SelfReviewOf(record, s.Base, s.Paths, added)
			view.UnscopedPaths = s.Unscoped
			if f.format == githubAnnotations {
				prefix, failed := r.Repo.Git.Prefix(ctx)
				err = errors.Join(failed, view.Annotate(cmd.OutOrStdout(), prefix, failOn))
			} else {
				err = f.print(cmd, view)
			}
			switch {
			case err != nil, len(s.Paths) == 0:
				return err
			case failOn != "" && s.AddsAtLeast(failOn):
				return violation{fmt.Errorf("the change adds a finding of %s or higher; fix it", failOn)}
			case s.Broken() && (failOn != "" || len(record.ChecksRun)+len(s.Added) == 0):
				return errors.New("a check could not compare the two sides, so the change may add more; fix the check")
			case record.ID != "":
				return advise(cmd, nil, "commit %s with the change.", *dir)
			}
			return advise(cmd, nil, "rota self-review --to NAME records this, and hands the change on.")
		})
	}
	return cmd
}
