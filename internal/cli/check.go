package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/repair"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/site"
	"github.com/rota/rota/rules/audit"
)

var auditFormats = map[string]func(show.Audit, io.Writer) error{
	"text": show.Audit.Text, "json": show.Audit.JSON, "github": show.Audit.GitHub,
}

func checkCommand(dir *string) *cobra.Command {
	var f readerFlags
	var options audit.Options
	var format, since string
	cmd := &cobra.Command{
		Use:   "check [RUN_FILE...]",
		Short: "Audit the workspace, or single run files",
		Long: `Check recomputes each record from the others and prints where they disagree.

A problem blocks, warns, or is unproven because a record that its rule needs is
missing. Named run files need no workspace: they get only the rules that read
nothing but the run.`,
		Example: `  rota check --strict
  rota check --since origin/main --format github
  rota check RR-12.json`,
	}
	f.addTo(cmd, dir)
	cmd.Flags().Lookup("strict").Usage = "also fail on what is unproven, a run that the log lacks, an open S1 incident or a late finding"
	cmd.Flags().StringVar(&format, "format", "text", "print problems as `FORMAT`: text, json or github")
	cmd.Flags().StringVar(&since, "since", "", "also fail if a record of the git commit `REF` was changed or removed")
	cmd.Flags().BoolVar(&options.StrictPack, "strict-pack", false, "also apply the size limits of the original record format")
	cmd.RunE = func(cmd *cobra.Command, files []string) (err error) {
		var report site.Report
		audited := show.Audit{Dir: *dir, Strict: f.strict}
		switch compare := cmd.Flags().Changed("since"); {
		case auditFormats[format] == nil:
			err = fmt.Errorf("--format is %q, but must be text, json or github", format)
		case compare && len(files) > 0:
			err = errors.New("--since compares a whole workspace, so it cannot go with run files")
		case len(files) > 0:
			audited.Dir = ""
			report, err = site.CheckRunFiles(files, options)
		case compare:
			report, err = site.Check(cmd.Context(), f.query(cmd), options, &since)
		default:
			report, err = site.Check(cmd.Context(), f.query(cmd), options, nil)
		}
		warn(cmd, report.Warnings...)
		if err != nil {
			return err
		}
		audited.Problems = report.Problems
		if err := auditFormats[format](audited, cmd.OutOrStdout()); err != nil {
			return err
		} else if !audited.OK() {
			adviseSince(cmd, *dir, since, report.Problems)
			return violation{errors.New(audited.Summary())}
		}
		warn(cmd, audited.Summary())
		return nil
	}
	return cmd
}

// adviseSince names rota repair for records that have changed since a commit, but only if that has something to do.
func adviseSince(cmd *cobra.Command, dir, since string, problems []audit.Problem) {
	now, err := clock()
	if err != nil || !slices.ContainsFunc(problems, func(p audit.Problem) bool { return p.Rule == "append-only" }) {
		return
	}
	if advice := repair.Advice(cmd.Context(), repair.Options{Dir: dir, Now: now()}, since); advice != "" {
		warn(cmd, advice)
	}
}
