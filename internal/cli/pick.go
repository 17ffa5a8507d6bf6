package cli

import (
	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
)

const githubMatrix show.Format = "github-matrix"

func pickCommand(dir *string) *cobra.Command {
	var at asOf
	var format show.Format
	cmd := &cobra.Command{
		Use:   "pick",
		Short: "Rank the scopes for review, and say why",
		Long: `Pick prints the ranking, and the scopes that the next window (one period of the
schedule) would take. Scopes never reviewed come first, then those past twice their
interval, then the rest by a score of age, churn and open P0 and P1 findings. It
writes nothing.`,
		Example: `  rota pick
  rota pick --as-of 2027-01-04 --format json
  rota pick --format github-matrix`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().Var(&at, "as-of", "rank as of `TIME`, or of the log's own time with \"log\" (default SOURCE_DATE_EPOCH, else now)")
	addFormat(cmd, &format, githubMatrix)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		h, err := history(cmd, *dir, at)
		if err != nil {
			return err
		}
		pick := review.NextPick(cmd.Context(), h, *dir)
		if format == githubMatrix {
			err = show.Matrix(cmd.OutOrStdout(), review.DueScopes(h, pick))
		} else {
			err = show.Write(cmd.OutOrStdout(), format, show.PickOf(h, pick))
		}
		if pick.Blocked != "" {
			const blocked = "On the schedule they are blocked (%s) until a person runs rota approve --expires DATE."
			return advise(cmd, err, "rota run --next runs these by hand. "+blocked, pick.Blocked)
		}
		return advise(cmd, err, "rota run --due runs this window's pick; rota run --next runs these by hand.")
	}
	return cmd
}
