// Package cli is rota's command line. A command parses its flags, makes one call
// and prints the result. No other package knows of cobra, the clock, rota's
// environment variables or the terminal.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
)

// The exit codes of every command.
const (
	exitDone      = 0
	exitViolation = 1 // the records break a rule, or a rule blocks the command
	exitCannotRun = 2
)

// A violation says that the command ran, and found that a rule is broken.
type violation struct{ error }

const gcPercent = 300

// Main runs the command that the process was started with, and exits.
func Main() {
	// Most of what an audit allocates is soon garbage. At Go's usual 100, collecting takes a tenth of its time.
	collectGarbageAt(gcPercent)
	dropHookVariables()
	os.Exit(execute(os.Args[1:], os.Stdout, os.Stderr))
}

// collectGarbageAt sets GOGC, unless the user has.
func collectGarbageAt(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

// Help lists the commands in the order in which people use them.
func init() { cobra.EnableCommandSorting = false }

func execute(args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "rota",
		Short: "Review a repository on a rotation, and build a static site from the log",
		Long: `rota reviews a repository, a site or a video one part at a time, and builds a
static site from the log of those reviews. Every figure is recomputed from the
records, any violation fails the build, and a finding that is only gone is never
called fixed.

Start with rota init, which writes the workspace: a folder for settings and records.
Replay fills it from git's history. After that you need only run, show and build.

Exit codes: 0 done, 1 a rule is broken or refuses the command, 2 it could not run.`,
		Example: `  rota init
  rota replay
  rota serve
  rota run --all --settle
  rota show
  rota build`,
		Version:       versionLine(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.Flags().Bool("version", false, "print rota's version")
	workspaceDir := &dirFlag{dir: ".review"}
	dir := &workspaceDir.dir
	root.PersistentFlags().VarP(workspaceDir, "dir", "C", "the workspace is in `DIR`")
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) { warn(cmd, workspaceDir.warnings()...) }
	must(root.MarkPersistentFlagDirname("dir"))
	group := func(title string, commands ...func(dir *string) *cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			cmd := command(dir)
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Every day:", initCommand, replayCommand, runCommand, showCommand, selfReviewCommand, buildCommand, serveCommand, checkCommand)
	group("Closing findings:", settleCommand, fixCommand, verifyCommand, closeCommand, reopenCommand)
	group("Reviewing on a schedule:", approveCommand, pickCommand, coverageCommand)
	group("Several repositories:", portfolioCommand)
	group("Optional, for stricter review:", proveCommand, changeCommand, signoffCommand, sampleCommand, incidentCommand)
	root.AddCommand(repairCommand(dir), exportCommand(dir), schemaCommand(), versionCommand())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	if err := root.Execute(); err != nil {
		return fail(stderr, *dir, err)
	}
	return exitDone
}

// fail reports an error, and returns its exit code.
func fail(stderr io.Writer, dir string, err error) int {
	if failed, ok := errors.AsType[*store.AuditError](err); ok {
		report := show.Audit{Dir: dir, Problems: failed.Problems}
		_ = report.Text(stderr) // There is nowhere else to report to.
		err = violation{fmt.Errorf("%s; fix these problems, then run it again", report.Summary())}
	}
	if errors.Is(err, workspace.ErrNoCatalog) {
		err = fmt.Errorf("%w; name the workspace with -C DIR, or make one with rota init", err)
	}
	fmt.Fprintln(stderr, "rota:", err)
	_, broken := errors.AsType[violation](err)
	if _, blocked := errors.AsType[*policy.Refused](err); broken || blocked {
		return exitViolation
	}
	return exitCannotRun
}

// must is for the errors of cobra that only a misspelt flag name can cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// parent returns a command that only holds others.
func parent(cmd *cobra.Command, subcommands ...*cobra.Command) *cobra.Command {
	cmd.AddCommand(subcommands...)
	// Without these, cobra answers a mistyped subcommand with help and exit 0.
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return fmt.Errorf("%s needs a command; see %s --help", cmd.Name(), cmd.CommandPath())
	}
	return cmd
}

// advise says what to do next, unless there is an error, which it returns. It writes
// to stderr, so that a result can be piped.
func advise(cmd *cobra.Command, err error, format string, args ...any) error {
	if err == nil {
		cmd.PrintErrf("Next: "+format+"\n", args...)
	}
	return err
}

func warn(cmd *cobra.Command, lines ...string) {
	for _, line := range lines {
		cmd.PrintErrln("rota:", line)
	}
}
