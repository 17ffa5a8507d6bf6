package cli

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules/audit"
)

type buildFlags struct {
	auditFlags
	out, churn string
	public     bool
}

func buildCommand(dir *string) *cobra.Command {
	flags := &buildFlags{auditFlags: auditFlags{dir: dir}}
	cmd := &cobra.Command{
		Use:   "build",
		Short: "Audit the workspace, then build its site",
		Long: `Build audits the workspace and writes its site. If a rule blocks, it prints every
problem and writes nothing.

The output folder may hold other files. Build overwrites and removes only its own.`,
		Example: `  rota build
  rota build -C reviews --out docs --as-of log --strict
  rota build --public`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("build takes no argument; if %q is the workspace, write -C before it", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return flags.run(cmd) },
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&flags.out, "out", "site", "write the site into `DIR`")
	return cmd
}

// addTo adds the flags that build and serve share.
func (f *buildFlags) addTo(cmd *cobra.Command) {
	f.auditFlags.addTo(cmd)
	cmd.Flags().StringVar(&f.churn, "churn", "", "take each scope's churn from `FILE`, which maps scope ids to numbers (default from git)")
	cmd.Flags().BoolVar(&f.public, "public", false, "publish scopes, runs, picks and counts, and nothing of any one finding")
}

func (f *buildFlags) run(cmd *cobra.Command) error {
	report, result, err := f.build(cmd)
	switch {
	case err != nil:
		return err
	case !report.OK():
		return violation{fmt.Errorf("%s; %s is as it was", report.Summary(), f.out)}
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Built %s: %d files, %d written, %d removed.\n",
		filepath.Join(f.out, "index.html"), result.Files, result.Written, result.Removed)
	return err
}

// build writes the site if the audit passes, and prints its problems if not.
func (f *buildFlags) build(cmd *cobra.Command) (report show.Audit, result generator.Result, err error) {
	if err := keepApart(*f.dir, f.out); err != nil {
		return report, result, err
	}
	var given map[string]float64
	if f.churn != "" {
		if given, err = workspace.ReadChurn(f.churn); err != nil {
			return report, result, err
		}
	}
	history, problems, err := f.weigh(cmd.Context(), audit.Options{})
	if err != nil {
		return report, result, err
	}
	if report = (show.Audit{Dir: *f.dir, Problems: problems, Strict: f.strict, Building: true}); !report.OK() {
		return report, result, report.Text(cmd.ErrOrStderr())
	}
	if len(problems) > 0 && f.public {
		cmd.PrintErrf("rota: %s; run rota check\n", report.Summary())
	} else if len(problems) > 0 {
		cmd.PrintErrf("rota: %s; see audit.html, or run rota check\n", report.Summary())
	}
	noteStrangers(cmd, history, f.churn, given)
	noteStrangers(cmd, history, "rota.yaml", history.Config().Scopes)

	result, err = generator.Build(history, f.out, generator.Options{Churn: source.Churn(cmd.Context(), history, *f.dir, given), Public: f.public})
	return report, result, err
}

// noteStrangers points out a mistyped scope id, whose value would go unused.
func noteStrangers[T any](cmd *cobra.Command, history *audit.History, file string, byScope map[string]T) {
	for _, id := range slices.Sorted(maps.Keys(byScope)) {
		if history.Scope(id) == nil {
			cmd.PrintErrf("rota: %s names %q, which is not a scope\n", file, id)
		}
	}
}
