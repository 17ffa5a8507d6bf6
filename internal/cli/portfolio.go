package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/portfolio"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/site"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

// portfolioFlags are what portfolio and serve --portfolio share, besides some of the [buildFlags].
type portfolioFlags struct {
	file      string
	cache     string
	timeout   time.Duration
	keepGoing bool
}

func (f *portfolioFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.keepGoing, "keep-going", false, "if a project of the portfolio fails, publish the others, and show it as failed")
	cmd.Flags().StringVar(&f.cache, "cache", "", "keep the portfolio's clones in `DIR` (default rota/portfolio in the user's cache folder)")
	cmd.Flags().DurationVar(&f.timeout, "timeout", 10*time.Minute, "allow `DURATION` to fetch a project, and again to read its history")
}

func portfolioCommand(dir *string) *cobra.Command {
	f := portfolioFlags{file: portfolio.DefaultFile}
	var build buildFlags
	cmd := &cobra.Command{
		Use:   "portfolio [FILE]",
		Short: "Audit several projects, and build one site over them all",
		Long: `Portfolio audits each project that FILE lists, and builds its whole site under NAME/.
The top page has the totals, and says which project to look at first.

FILE is portfolio.yaml by default, and rota schema portfolio describes it:

  title: Acme
  projects:
    - {name: api, path: ../api/.review}
    - {name: web, git: "https://example.org/acme/web.git", group: storefront}
    - {name: jobs, git: "git@example.org:acme/jobs.git", branch: rota-records, dir: .}

It fetches with your own git and credentials, and runs nothing of a project's.

If a project fails its audit or cannot be fetched, the site stays as it was. With
--keep-going the others are published. Either way the exit code is not 0.`,
		Example: `  rota portfolio
  rota portfolio acme.yaml --out public --public --keep-going
  rota serve --portfolio portfolio.yaml`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("portfolio takes one file, which lists the projects; see rota portfolio --help")
			}
			return nil
		},
		PersistentPreRun: func(*cobra.Command, []string) {}, // It refuses -C, and so needs no warning of a second one.
	}
	build.readerFlags.addTo(cmd, dir)
	build.addPublic(cmd)
	build.addOut(cmd)
	f.addTo(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := build.validateOut(cmd); err != nil {
			return err
		}
		if len(args) > 0 {
			f.file = args[0]
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		report, err := f.build(ctx, cmd, &build, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		out := cmp.Or(build.options.Out, site.DefaultFolder)
		if built := report.Built; built != nil {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Built %s: %s, %d files, %d written, %d removed.\n", filepath.Join(out, "index.html"),
				phrase.Count(len(report.Outcomes)-len(report.Failed()), "project"), built.Files, built.Written, built.Removed)
		}
		return cmp.Or(err, portfolioVerdict(report, out))
	}
	return cmd
}

// build builds the portfolio, and writes what there is to say of each project.
func (f *portfolioFlags) build(ctx context.Context, cmd *cobra.Command, b *buildFlags, messages io.Writer) (portfolio.Report, error) {
	options, err := f.options(cmd, b)
	if err != nil {
		return portfolio.Report{}, err
	}
	file, err := portfolio.Read(f.file)
	if err != nil {
		return portfolio.Report{}, err
	}
	if _, fetches := file.Workspaces(); fetches && options.Cache == "" {
		return portfolio.Report{}, errors.New("this user has no cache folder; name one for the clones with --cache")
	}
	for _, name := range git.LocationVariables { // They would send git to one repository for all projects.
		_ = os.Unsetenv(name) // It fails only for a name that cannot be set.
	}
	report, err := portfolio.Build(ctx, file, options)
	for _, outcome := range report.Outcomes {
		err = cmp.Or(err, writeOutcome(messages, outcome, options))
	}
	return report, err
}

func (f *portfolioFlags) options(cmd *cobra.Command, b *buildFlags) (o portfolio.Options, err error) {
	if cmd.Flags().Changed("dir") {
		return o, fmt.Errorf("-C does not go with a portfolio; list the workspaces in %s", f.file)
	} else if f.timeout <= 0 {
		return o, errors.New("--timeout must be longer than 0, such as 10m")
	}
	now, err := readClock() // All projects share it, however long the build takes.
	if err != nil {
		return o, err
	}
	o = portfolio.Options{
		Out: cmp.Or(b.options.Out, site.DefaultFolder), Hidden: b.options.Out == "" && !b.options.Public && os.Getenv("CI") == "",
		Cache: f.cache, Timeout: f.timeout, Strict: b.strict, Public: b.options.Public, KeepGoing: f.keepGoing,
	}
	o.AsOf = func(records *rules.Records) (time.Time, []string) {
		t, _ := b.asOf.resolve(records, func() (time.Time, error) { return now, nil }) // This clock cannot fail.
		if b.asOf != (asOf{}) {
			return t, nil
		}
		return store.CatchUpSinceLastRun(records, t), store.FutureWarnings(records, now)
	}
	if own, err := os.UserCacheDir(); err == nil {
		o.Cache = cmp.Or(o.Cache, filepath.Join(own, "rota", "portfolio"))
	}
	return o, nil
}

func writeOutcome(w io.Writer, o portfolio.Outcome, options portfolio.Options) error {
	audited := show.Audit{Dir: o.Workspace, Problems: o.Problems, Strict: options.Strict, Building: true}
	lines := o.Warnings
	switch {
	case o.Err != nil:
		lines = append(lines, o.Err.Error())
	case o.Failure != "":
		if err := audited.Text(w); err != nil {
			return err
		}
		lines = append(lines, audited.Summary())
	case len(o.Problems) > 0 && options.Public:
		lines = append(lines, audited.Summary()+"; run rota check in its repository")
	case len(o.Problems) > 0:
		lines = append(lines, audited.Summary()+"; see "+o.Name+"/audit.html on the site")
	}
	for _, line := range lines {
		fmt.Fprintf(w, "rota: %s: %s\n", o.Name, escape.Line(line))
	}
	return nil
}

// portfolioVerdict returns nil if no project failed. It is a violation if one failed its audit.
func portfolioVerdict(report portfolio.Report, out string) error {
	failed := report.Failed()
	if len(failed) == 0 {
		return nil
	}
	result := out + " was not changed" + adviceToKeepGoing(report)
	if report.Built != nil {
		result = "the site says so, and its totals leave " + phrase.Either(len(failed), "it", "them") + " out"
	}
	err := fmt.Errorf("%s; %s", failedProjects(report), result)
	if slices.ContainsFunc(failed, func(o portfolio.Outcome) bool { return o.Failure == portfolio.FailedAudit }) {
		return violation{err}
	}
	return err
}

func adviceToKeepGoing(report portfolio.Report) string {
	if len(report.Failed()) == len(report.Outcomes) {
		return ""
	}
	return "; --keep-going builds the others"
}

func failedProjects(report portfolio.Report) string {
	const most = 10
	var names []string
	for _, o := range report.Failed() {
		names = append(names, o.Name)
	}
	return fmt.Sprintf("%d of %s failed: %s", len(names), phrase.Count(len(report.Outcomes), "project"), phrase.Quoted(names, most, ", "))
}
