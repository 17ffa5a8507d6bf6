package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/rules/audit"
)

type checkFlags struct {
	auditFlags
	format, since string
	strictPack    bool
}

var formats = map[string]func(show.Audit, io.Writer) error{
	"text": show.Audit.Text, "json": show.Audit.JSON, "github": show.Audit.GitHub,
}

func checkCommand(dir *string) *cobra.Command {
	flags := &checkFlags{auditFlags: auditFlags{dir: dir}}
	cmd := &cobra.Command{
		Use:   "check [RUN_FILE...]",
		Short: "Audit the workspace, or single run files",
		Long: `Check recomputes each record from the others and prints where they disagree.

A problem blocks, warns, or is unproven because a record that its rule needs is
not on file. Run files that are named need no workspace, and get the rules that
need only the run.`,
		Example: `  rota check --strict
  rota check --since origin/main --format github
  rota check RR-12.json`,
		RunE: flags.run,
	}
	flags.addTo(cmd)
	cmd.Flags().Lookup("strict").Usage = "also fail on what is unproven, on a run that is not in the log, and on an open S1"
	cmd.Flags().StringVar(&flags.format, "format", "text", "print problems as `FORMAT`: text, json or github")
	cmd.Flags().StringVar(&flags.since, "since", "", "also fail if a record of the git commit `REF` was changed or removed")
	cmd.Flags().BoolVar(&flags.strictPack, "strict-pack", false, "also hold records to the pack's maxima, which rota lifts")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, files []string) (err error) {
	write, known := formats[f.format]
	report, options := show.Audit{Strict: f.strict}, audit.Options{StrictPack: f.strictPack}
	switch since := cmd.Flags().Changed("since"); {
	case !known:
		return fmt.Errorf("--format is %q, but must be text, json or github", f.format)
	case since && len(files) > 0:
		return errors.New("--since compares a whole workspace, so it cannot go with run files")
	case len(files) > 0:
		report.Problems, err = checkRunFiles(files, options)
	case since:
		report.Dir = *f.dir
		report.Problems, err = f.checkSince(cmd, options)
	default:
		report.Dir = *f.dir
		_, report.Problems, err = f.weigh(cmd.Context(), options)
	}
	if err != nil {
		return err
	}
	if err := write(report, cmd.OutOrStdout()); err != nil {
		return err
	}
	if !report.OK() {
		return violation{errors.New(report.Summary())}
	}
	cmd.PrintErrln("rota:", report.Summary())
	return nil
}

func checkRunFiles(paths []string, options audit.Options) (problems []audit.Problem, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return nil, fmt.Errorf("%s is a folder, not a run file; if it is the workspace, write -C before it", path)
		}
		file, locate, err := workspace.ReadRun(path)
		if err != nil {
			return nil, err
		}
		problems = append(problems, audit.RunFile(file, locate, options)...)
	}
	return problems, nil
}

func (f *checkFlags) checkSince(cmd *cobra.Command, options audit.Options) ([]audit.Problem, error) {
	past, err := os.MkdirTemp("", "rota-since-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(past) //nolint:errcheck // A leftover temporary folder changes no result.
	if err := git.In(*f.dir).Export(cmd.Context(), f.since, past, workspace.Reads); err != nil {
		return nil, fmt.Errorf("--since %q: %w", f.since, err)
	}
	// The change that adds the workspace must be able to pass.
	if options.Since, err = workspace.Open(past); errors.Is(err, workspace.ErrNoCatalog) {
		cmd.PrintErrf("rota: %s has no workspace at %s, so append-only compared nothing\n", f.since, *f.dir)
	} else if err != nil {
		return nil, fmt.Errorf("--since %q: %w", f.since, err)
	}
	options.SinceName = f.since
	_, problems, err := f.weigh(cmd.Context(), options)
	return problems, err
}
