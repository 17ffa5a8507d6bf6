package cli

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/portfolio"
	"github.com/rota/rota/internal/serve"
)

type serveFlags struct {
	buildFlags
	addr      string
	portfolio portfolioFlags
}

func serveCommand(dir *string) *cobra.Command {
	flags := new(serveFlags)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Show the site in a browser, and rebuild it as the workspace changes",
		Long: `Serve builds the site into a temporary folder and serves it until interrupted.
When the workspace, CODEOWNERS or the repository changes it builds again, and
open pages reload.

If the audit fails, pages show its problems above the last good site.

With --portfolio it shows what rota portfolio builds. It then watches that file
and its workspaces on this machine, and fetches the others every ten minutes.`,
		Example: `  rota serve
  rota serve --addr 127.0.0.1:9000 --public
  rota serve --portfolio portfolio.yaml --keep-going`,
		Args: noArgs("serve takes no argument; write -C before %q if it is the workspace, or --portfolio if it is that file"),
		RunE: flags.run,
	}
	flags.addTo(cmd, dir)
	cmd.Flags().StringVar(&flags.addr, "addr", "127.0.0.1:7682", "listen on `HOST:PORT`; port 0 takes any that is free")
	cmd.Flags().StringVar(&flags.portfolio.file, "portfolio", "", "show the portfolio that `FILE` lists")
	flags.portfolio.addTo(cmd)
	cmd.MarkFlagsMutuallyExclusive("portfolio", "churn")
	return cmd
}

func (f *serveFlags) run(cmd *cobra.Command, _ []string) (err error) {
	for _, name := range []string{"portfolio", "keep-going", "cache", "timeout"} {
		if cmd.Flags().Changed(name) && f.portfolio.file == "" {
			return fmt.Errorf("--%s needs a portfolio's file, as in --portfolio %s", name, portfolio.DefaultFile)
		}
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", serve.Address(f.addr))
	if err != nil {
		return fmt.Errorf("%w; give --addr another HOST:PORT", err)
	}
	defer listener.Close() //nolint:errcheck // The server may have closed it.
	if f.options.Out, err = os.MkdirTemp("", "rota-serve-"); err != nil {
		return err
	}
	defer os.RemoveAll(f.options.Out) //nolint:errcheck // A leftover temporary folder changes no result.

	// The watch starts first, so that it sees an edit made during the first build.
	watch := f.watch(ctx)
	failure, err := f.rebuild(ctx, cmd)
	if err != nil {
		return err
	}
	server := serve.New(f.options.Out)
	server.Show(failure)
	if !serve.Loopback(listener.Addr()) {
		cmd.PrintErrf("rota: %s is not a loopback address, so anyone who can reach it can read the site\n", listener.Addr())
	}
	if _, err := fmt.Fprintf(cmd.OutOrStdout(), "Serving http://%s/ until you press Ctrl-C.\n", listener.Addr()); err != nil {
		return err
	}
	return server.Run(ctx, listener, watch, func() *serve.Failure {
		failure, err := f.rebuild(ctx, cmd)
		if err != nil {
			warn(cmd, err.Error())
			return f.failure("it could not be built", err.Error())
		} else if failure == nil {
			cmd.PrintErrln("rota: rebuilt at", time.Now().Format(time.TimeOnly))
		}
		return failure
	})
}

func (f *serveFlags) watch(ctx context.Context) *serve.Watch {
	if f.portfolio.file == "" {
		return serve.NewWatch(ctx, *f.dir, f.options.ChurnFile, time.Now)
	}
	return serve.NewPortfolioWatch(ctx, f.portfolio.file, time.Now)
}

// rebuild returns nil if the audit passed and the site was written.
func (f *serveFlags) rebuild(ctx context.Context, cmd *cobra.Command) (*serve.Failure, error) {
	if f.portfolio.file != "" {
		return f.rebuildPortfolio(ctx, cmd)
	}
	report, _, err := f.build(cmd)
	if err != nil || report.OK() {
		return nil, err
	}
	warn(cmd, report.Summary())
	var problems strings.Builder
	err = report.Text(&problems)
	return f.failure(report.Summary(), problems.String()), err
}

// rebuildPortfolio returns nil if the site was written. That then shows which projects failed.
func (f *serveFlags) rebuildPortfolio(ctx context.Context, cmd *cobra.Command) (*serve.Failure, error) {
	var messages strings.Builder
	report, err := f.portfolio.build(ctx, cmd, &f.buildFlags, io.MultiWriter(cmd.ErrOrStderr(), &messages))
	if err != nil || report.Built != nil {
		return nil, err
	}
	summary := failedProjects(report) + adviceToKeepGoing(report)
	warn(cmd, summary)
	return f.failure(summary, messages.String()), nil
}

// failure keeps the details off a public site, since they can quote a finding.
func (f *serveFlags) failure(summary, details string) *serve.Failure {
	if f.options.Public {
		details = "The terminal has the details."
	}
	return &serve.Failure{Summary: summary, Details: strings.Split(strings.TrimSpace(details), "\n")}
}
