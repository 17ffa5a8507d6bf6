package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	loop "github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

const githubMatrix show.Format = "github-matrix"

type pickFlags struct {
	auditFlags
	format show.Format
}

func pickCommand(dir *string) *cobra.Command {
	f := &pickFlags{auditFlags: auditFlags{dir: dir}}
	cmd := &cobra.Command{
		Use:   "pick",
		Short: "Rank the scopes for review, and say why",
		Long: `Pick prints the ranking, and the scopes that the next window would take. Scopes
never reviewed come first, then those past twice their interval, then the rest by
a score of age, churn and open P0 and P1 findings. It writes nothing.`,
		Example: `  rota pick
  rota pick --as-of 2027-01-04 --format json
  rota pick --format github-matrix`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	cmd.Flags().Var(&f.asOf, "as-of", "rank at `TIME`, or at the log's own with \"log\" (default SOURCE_DATE_EPOCH, else now)")
	addFormat(cmd, &f.format, githubMatrix)
	return cmd
}

func (f *pickFlags) run(cmd *cobra.Command, _ []string) error {
	h, err := f.history()
	if err != nil {
		return err
	}
	pick := h.NextPick(source.Churn(cmd.Context(), h, *f.dir, nil))
	if f.format == githubMatrix {
		err = json.NewEncoder(cmd.OutOrStdout()).Encode(matrixOf(h, pick.Picked))
	} else {
		err = show.Write(cmd.OutOrStdout(), f.format, show.PickOf(h, pick))
	}
	if pick.Blocked != "" {
		next(cmd, "rota run --next runs these by hand. On the schedule they are blocked (%s) until a person runs rota approve --expires DATE.", pick.Blocked)
	} else {
		next(cmd, "rota run --due runs this window's pick; rota run --next runs these by hand.")
	}
	return err
}

type matrix struct {
	Include []matrixJob `json:"include"`
}

type matrixJob struct {
	Scope string `json:"scope"`
}

// matrixOf lists the scopes that run --due will want: what is left of this
// window's pick if it has one, and otherwise the next pick.
func matrixOf(h *audit.History, picked []string) matrix {
	if pick := loop.OpenPick(h, h.AsOf()); pick != nil {
		var entries []rules.Entry
		for _, review := range h.Reviews() {
			entries = append(entries, *review.Entry)
		}
		if left := loop.Left(pick, entries); len(left) > 0 {
			picked = left
		}
	}
	m := matrix{Include: []matrixJob{}}
	for _, id := range picked {
		m.Include = append(m.Include, matrixJob{id})
	}
	return m
}
