package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/phrase"
	loop "github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules/audit"
)

type runFlags struct {
	writerFlags
	all, next, due, settle bool
	from                   []string
	save, load             string
	format                 show.Format
}

func runCommand(dir *string) *cobra.Command {
	f := &runFlags{writerFlags: writerFlags{dir: dir}}
	cmd := &cobra.Command{
		Use:   "run SCOPE... | --all | --next | --due",
		Short: "Run a scope's checks, and log what they find",
		Long: `Run runs the checks of each scope, sorts what they report against the scope's
last run, and appends a run to the log. It exits 0 whatever they find, and 2 if
in some scope no check could run.

A finding that is no longer reported stays open until a fix is verified. With
--settle, rota looks for that fix in the history and verifies it.`,
		Example: `  rota run --all
  rota run repo:src --settle
  rota run page:/signup --from design-review=report.json
  rota run --due --settle`,
		ValidArgsFunction: completing(dir, scopeNames),
		RunE:              f.run,
	}
	f.addTo(cmd)
	addFormat(cmd, &f.format, show.Markdown)
	flags := cmd.Flags()
	flags.BoolVar(&f.all, "all", false, "run every scope")
	flags.BoolVar(&f.next, "next", false, "run the scopes at the top of the ranking, a window's worth")
	flags.BoolVar(&f.due, "due", false, "run what is left of this window's pick, on the approved schedule")
	flags.BoolVar(&f.settle, "settle", false, "find out why findings went, and record the fixes that can be proved")
	flags.StringArrayVar(&f.from, "from", nil, "with `CHECK=FILE`, read that report (- for stdin) instead of running the check")
	flags.StringVar(&f.save, "save", "", "save the checks' outputs in `DIR`, and record nothing")
	flags.StringVar(&f.load, "load", "", "record the outputs saved in `DIR`, and run no check")
	cmd.MarkFlagsMutuallyExclusive("save", "load")
	cmd.MarkFlagsMutuallyExclusive("save", "due")
	cmd.MarkFlagsMutuallyExclusive("from", "load")
	must(errors.Join(cmd.MarkFlagDirname("save"), cmd.MarkFlagDirname("load")))
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	if given := slices.DeleteFunc([]bool{len(args) > 0, f.all, f.next, f.due}, func(b bool) bool { return !b }); len(given) != 1 {
		return errors.New("say what to run with one of: the ids of scopes, --all, --next or --due")
	}
	for _, name := range []string{"save", "load"} {
		if err := needs(cmd, name); cmd.Flags().Changed(name) && err != nil {
			return fmt.Errorf("--%s needs a folder", name)
		}
	}
	return f.work(cmd, func(ctx context.Context, s *session) (err error) {
		scopes, err := f.scopes(ctx, s.Store.History, args)
		if err != nil {
			return err
		}
		if err := f.prepare(cmd, s.Loop, scopes); err != nil {
			return err
		}
		out := &runReport{cmd: cmd, session: s, format: f.format}
		switch {
		case f.due:
			err = runDue(ctx, s.Loop, out)
		case f.save != "":
			err = saveEach(ctx, s.Loop, scopes, f.save, out)
		default:
			err = runEach(ctx, s.Loop, scopes, out)
		}
		return out.finish(err)
	})
}

// scopes returns those to run, or with --due those that may come up.
func (f *runFlags) scopes(ctx context.Context, h *audit.History, args []string) ([]string, error) {
	switch {
	case f.all, f.due:
		return idsOf(h.CatalogScopes()), nil
	case f.next:
		return h.NextPick(source.Churn(ctx, h, *f.dir, nil)).Picked, nil
	}
	return knownScopes(h.CatalogScopes(), args)
}

// prepare finds what is wrong with the inputs before anything is recorded.
func (f *runFlags) prepare(cmd *cobra.Command, l *loop.Loop, scopes []string) error {
	var names []string
	for _, id := range scopes {
		checks, err := l.Checks(l.Store.History.Scope(id).Scope)
		if err != nil {
			return err
		}
		for _, c := range checks {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)

	l.Settling, l.Supplied = f.settle, map[string][]byte{}
	for _, pair := range f.from {
		name, file, ok := strings.Cut(pair, "=")
		if _, twice := l.Supplied[name]; !ok || twice {
			return fmt.Errorf("--from is %q, but must be CHECK=FILE, once for each check", pair)
		} else if !slices.Contains(names, name) {
			return fmt.Errorf("--from names %q, which is no check of what is to run; %s", name, phrase.Instead(name, slices.Compact(names)))
		}
		var err error
		if l.Supplied[name], err = readReport(cmd.InOrStdin(), file); err != nil {
			return fmt.Errorf("--from %s: %w", name, err)
		}
	}
	if f.load != "" {
		return l.Load(f.load)
	}
	return nil
}

// readReport reads a byte past the limit, for the check to refuse.
func readReport(stdin io.Reader, path string) ([]byte, error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // It was only read.
		if info, err := file.Stat(); err == nil && info.Size() > check.MaxOutput {
			return nil, fmt.Errorf("%s is past the limit of %d MiB for a report", path, check.MaxOutput>>20)
		}
		stdin = file
	}
	return io.ReadAll(io.LimitReader(stdin, check.MaxOutput+1))
}

func runEach(ctx context.Context, l *loop.Loop, scopes []string, out *runReport) error {
	for _, id := range scopes {
		result, err := l.Review(ctx, id)
		if err != nil {
			return err
		}
		out.add(result)
	}
	return nil
}

func saveEach(ctx context.Context, l *loop.Loop, scopes []string, dir string, out *runReport) error {
	for _, id := range scopes {
		o, err := l.Observe(ctx, id)
		if err != nil {
			return err
		}
		file, err := o.Save(dir)
		if err != nil {
			return err
		}
		out.addSaved(o, file)
	}
	return nil
}

func runDue(ctx context.Context, l *loop.Loop, out *runReport) error {
	pick, err := l.Due(ctx)
	if err != nil {
		return err
	}
	out.PickID = pick.ID
	for result, err := range l.RunPick(ctx, pick) {
		if err != nil {
			return err
		}
		out.add(result)
	}
	return nil
}
