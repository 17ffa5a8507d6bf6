package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/cifile"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/scaffold"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/site"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type initFlags struct {
	dir                     *string
	ci, recordsBranch, pack string
	pages                   bool
}

func initCommand(dir *string) *cobra.Command {
	flags := &initFlags{dir: dir}
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Cut the repository into scopes, and write its workspace",
		Long: `Init cuts the folder that holds the workspace into scopes that fit one sitting.
Each gets the built-in checks and those whose tools the repository already uses.
It proposes a schedule that keeps up with them, and approves nothing.

Init overwrites no file. Where there is a workspace, --ci adds only the CI file.`,
		Example: `  rota init
  rota init -C services/api/.review
  rota init --ci github --pages
  rota init --ci gitlab --records-branch reviews
  rota init -C example --from-pack pack.json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("init takes no argument; if %q is to be the workspace, write -C before it", args[0])
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return flags.run(cmd) },
	}
	cmd.Flags().StringVar(&flags.ci, "ci", "", "also write a job that runs what is due, for `SERVICE`: github or gitlab")
	cmd.Flags().StringVar(&flags.recordsBranch, "records-branch", "", "have the job keep the workspace on its own branch, `NAME`")
	cmd.Flags().BoolVar(&flags.pages, "pages", false, "have the job publish the site, without its findings, on the service's Pages")
	cmd.Flags().StringVar(&flags.pack, "from-pack", "", "write the examples of the pack in `FILE` instead")
	cobra.CheckErr(errors.Join(
		cmd.RegisterFlagCompletionFunc("ci", cobra.FixedCompletions([]string{string(cifile.GitHub), string(cifile.GitLab)}, cobra.ShellCompDirectiveNoFileComp)),
		cmd.RegisterFlagCompletionFunc("records-branch", cobra.NoFileCompletions),
		cmd.MarkFlagFilename("from-pack", "json"),
	))
	return cmd
}

func (f *initFlags) validate(given func(flag string) bool) error {
	switch service := cifile.Service(f.ci); {
	case *f.dir == "":
		return errors.New("-C needs a folder")
	case given("from-pack") && f.pack == "":
		return errors.New("--from-pack needs a file")
	case given("records-branch") && f.recordsBranch == "":
		return errors.New("--records-branch needs a name")
	case given("ci") && service != cifile.GitHub && service != cifile.GitLab:
		return fmt.Errorf("--ci is %q, but must be github or gitlab", f.ci)
	case f.ci == "" && (f.pages || f.recordsBranch != ""):
		return errors.New("--records-branch and --pages shape the CI job; add --ci github or --ci gitlab")
	}
	return nil
}

func (f *initFlags) run(cmd *cobra.Command) error {
	if err := f.validate(cmd.Flags().Changed); err != nil {
		return err
	}
	s := &setup{initFlags: f}
	if err := s.locate(cmd.Context()); err != nil {
		return err
	}

	records, err := workspace.Open(*f.dir)
	switch {
	case err == nil && (f.ci == "" || f.pack != ""):
		return fmt.Errorf("%s is a workspace already, and init overwrites nothing; edit its catalog, or add a CI job with rota init --ci github|gitlab", *f.dir)
	case err == nil:
		err = s.examine(cmd, records, *f.dir)
	case errors.Is(err, workspace.ErrNoCatalog):
		err = s.create(cmd)
	}
	if err != nil {
		return err
	}
	if f.ci != "" {
		if err := s.job.Create(s.top); err != nil {
			return fmt.Errorf("the workspace is ready, but not the CI file: %w", err)
		}
	}
	if s.plan != nil && s.recordsBranch == "" {
		// Rules such as runs/ are common, and would leave a log without its runs.
		for _, ignored := range git.In(s.root).Ignored(cmd.Context(), s.name+"/log.json", s.name+"/runs/RR-1.json", s.name+"/evidence/RR-1.json") {
			cmd.PrintErrf("rota: git would ignore %s; commit the workspace with git add --force\n", ignored)
		}
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), s.summary())
	return err
}

// A setup is one call of init, and what it has found out.
type setup struct {
	*initFlags
	root, name string // the folder that holds the workspace, and the workspace's name in it
	top        string // of the repository
	prefix     string // root's path from top, as git gives it

	created bool
	plan    *scaffold.Plan // nil unless it cut the repository
	job     cifile.File
}

func (s *setup) locate(ctx context.Context) error {
	dir, err := filepath.Abs(*s.dir)
	if err != nil {
		return err
	}
	s.root, s.name = site.Resolved(filepath.Dir(dir)), filepath.Base(dir)
	if s.pack != "" && s.ci == "" {
		return nil // Examples need no repository.
	}
	repo := git.In(s.root)
	if s.prefix, err = repo.Prefix(ctx); errors.Is(err, git.ErrNoRepository) {
		return fmt.Errorf("%s is not in a git repository; run git init there, or name a workspace in one with -C DIR", s.root)
	} else if err != nil {
		return err
	}
	s.top = filepath.Join(s.root, strings.Repeat("../", strings.Count(s.prefix, "/")))
	switch branch := s.recordsBranch; {
	case branch == "":
	case !repo.IsBranchName(ctx, branch):
		return fmt.Errorf("--records-branch is %q, which git does not take as a branch's name", branch)
	case branch == repo.Branch(ctx):
		return fmt.Errorf("--records-branch is %q, which holds the code; name a branch for the records alone, or leave the flag out", branch)
	}
	return nil
}

func (s *setup) create(cmd *cobra.Command) error {
	if err := store.Vacant(*s.dir); err != nil {
		return err
	}
	files, err := s.files(cmd.Context())
	if err != nil {
		return err
	}
	// The audit reads a copy, since Windows cannot move a folder that is open.
	trial, err := os.MkdirTemp("", "rota-init-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(trial) //nolint:errcheck // A leftover temporary folder changes no result.
	if err := store.Create(filepath.Join(trial, "copy"), files); err != nil {
		return err
	}
	records, err := workspace.Open(filepath.Join(trial, "copy"))
	if err != nil {
		return err
	}
	if err := s.examine(cmd, records, ""); err != nil {
		return err
	}
	s.created = true
	return store.Create(*s.dir, files)
}

func (s *setup) files(ctx context.Context) (scaffold.Files, error) {
	if s.pack != "" {
		pack, err := os.Open(s.pack)
		if err != nil {
			return nil, err
		}
		defer pack.Close() //nolint:errcheck // It was only read.
		files, err := scaffold.Unpack(pack)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.pack, err)
		}
		return files, nil
	}
	repo, err := s.survey(ctx)
	if err != nil {
		return nil, err
	}
	if s.plan, err = scaffold.Propose(repo); err != nil {
		return nil, fmt.Errorf("%s has %w, other than what is ignored, vendored, generated or binary; add some, then run rota init again", s.root, err)
	}
	return s.plan.Files()
}

func (s *setup) survey(ctx context.Context) (scaffold.Repository, error) {
	here := git.In(s.root)
	repo := scaffold.Repository{Title: filepath.Base(s.top), URL: here.WebAddress(ctx), Workspace: s.name}
	if repo.URL != "" {
		repo.Title = path.Base(repo.URL)
	}
	repo.Title = path.Join(repo.Title, s.prefix)

	paths, err := here.Files(ctx)
	if err != nil {
		return repo, err
	}
	generated, err := here.Generated(ctx, paths)
	if err != nil {
		return repo, err
	}
	repo.Files = scaffold.Survey(os.DirFS(s.root), paths, generated)

	folders := []fs.FS{os.DirFS(s.root)}
	for dir := s.root; len(dir) > len(s.top); {
		dir = filepath.Dir(dir)
		folders = append(folders, os.DirFS(dir))
	}
	config := rules.Config{Checks: map[string]rules.CheckConfig{}}
	presets := scaffold.Presets(folders...)
	for _, name := range presets {
		config.Checks[name] = rules.CheckConfig{Use: name}
	}
	for _, name := range append([]string{"todos", "links"}, presets...) {
		c, err := check.Resolve(name, config)
		if err != nil {
			return repo, err
		}
		repo.Checks = append(repo.Checks, scaffold.Check{Name: name, Preset: config.Checks[name].Use != "", Takes: c.Takes})
	}
	return repo, nil
}

// examine audits the workspace in dir and places its CI file, so that whatever
// would stop init does so before it has written anything.
func (s *setup) examine(cmd *cobra.Command, records *rules.Records, dir string) error {
	now, err := new(asOf).resolve(records)
	if err != nil {
		return err
	}
	history, problems, err := audit.Run(records, audit.Options{AsOf: now})
	if err != nil {
		return err
	}
	if report := (show.Audit{Dir: dir, Problems: problems}); !report.OK() {
		return errors.Join(report.Text(cmd.ErrOrStderr()), violation{fmt.Errorf("%s; nothing was written", report.Summary())})
	}
	if s.ci == "" {
		return nil
	}
	schedule := history.Schedule()
	if schedule == nil {
		return fmt.Errorf("%s has no schedule, so a CI job would never find anything due; add one (rota schema schedule prints its format)", *s.dir)
	}
	job := cifile.Job{
		Service: cifile.Service(s.ci), Workspace: s.prefix + s.name, RecordsBranch: s.recordsBranch, Pages: s.pages,
		Version: installedVersion(), WindowSeconds: schedule.PerWindow.MaxRuntimeSeconds,
	}
	for _, scope := range history.Catalog().Scopes {
		for _, name := range scope.Checks {
			if c := history.Config().Checks[name]; c.Use == "" && len(c.Run) > 0 {
				job.Commands = true
			} else {
				job.Presets = append(job.Presets, cmp.Or(c.Use, name))
			}
		}
	}
	s.job, err = job.Place(s.top)
	return err
}

// installedVersion returns this binary's version if go install can fetch it,
// which one built from a checkout cannot count on.
func installedVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		return info.Main.Version
	}
	return "latest"
}
