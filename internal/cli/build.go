package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/site"
)

// buildFlags are what build and serve share.
type buildFlags struct {
	readerFlags
	options site.Options
}

func (f *buildFlags) addTo(cmd *cobra.Command, dir *string) {
	f.readerFlags.addTo(cmd, dir)
	const churn = "take each scope's churn from `FILE`, which maps scope ids to numbers (default from git)"
	cmd.Flags().StringVar(&f.options.ChurnFile, "churn", "", churn)
	f.addPublic(cmd)
}

func (f *buildFlags) addPublic(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.options.Public, "public", false, "publish scopes, runs, picks and counts, but no individual findings")
}

func (f *buildFlags) addOut(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.options.Out, "out", "", "write the site into `DIR` (default site)")
}

func (f *buildFlags) validateOut(cmd *cobra.Command) error {
	if cmd.Flags().Changed("out") && f.options.Out == "" {
		return errors.New("--out needs a folder")
	}
	return nil
}

func buildCommand(dir *string) *cobra.Command {
	var f buildFlags
	cmd := &cobra.Command{
		Use:   "build",
		Short: "Audit the workspace, then build its site",
		Long: `Build audits the workspace and writes its site. If a rule blocks, it prints every
problem and writes nothing.

The output folder may hold other files. Build overwrites and removes only its own.

If ./site is the project's own, a workspace that init wrote builds into ./rota-site.

When build creates ./site or ./rota-site, it keeps that folder out of git status
with a .gitignore, unless the site is --public. In CI, give --out to publish it.`,
		Example: `  rota build
  rota build -C reviews --out docs --as-of log --strict
  rota build --public`,
		Args: noArgs("build takes no argument; if %q is the workspace, write -C before it"),
	}
	f.addTo(cmd, dir)
	f.addOut(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := f.validateOut(cmd); err != nil {
			return err
		}
		f.options.CI = os.Getenv("CI") != ""
		audited, report, err := f.build(cmd)
		if err != nil {
			return err
		} else if report.Built == nil {
			return violation{fmt.Errorf("%s; %s was not changed", audited.Summary(), cmp.Or(f.options.Out, site.DefaultFolder))}
		}
		built := report.Built
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Built %s: %d files, %d written, %d removed.\n",
			filepath.Join(report.Out, "index.html"), built.Files, built.Written, built.Removed)
		return err
	}
	return cmd
}

// build writes the site if the audit passes, and prints its problems if not.
func (f *buildFlags) build(cmd *cobra.Command) (show.Audit, site.Report, error) {
	f.options.Strict = f.strict
	report, err := site.Build(cmd.Context(), f.query(cmd), f.options)
	audited := show.Audit{Dir: *f.dir, Problems: report.Problems, Strict: f.strict, Building: true}
	switch {
	case err != nil:
	case report.Built == nil:
		err = audited.Text(cmd.ErrOrStderr())
	case len(report.Problems) > 0 && f.options.Public:
		warn(cmd, audited.Summary()+"; run rota check")
	case len(report.Problems) > 0:
		warn(cmd, audited.Summary()+"; see audit.html, or run rota check")
	}
	warn(cmd, report.Warnings...)
	return audited, report, err
}
