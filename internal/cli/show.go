package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/ledger"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules/audit"
)

type showFlags struct {
	auditFlags
	filter filterFlags
	format show.Format
}

func showCommand(dir *string) *cobra.Command {
	f := &showFlags{auditFlags: auditFlags{dir: dir}}
	cmd := &cobra.Command{
		Use:   "show [SCOPE|RUN|FINDING]",
		Short: "Show the open findings, or one scope, run or finding",
		Long: `Show prints the open findings, or those that pass the filters, or else the one
scope, run or finding that is named. A finding is named by its id, the start of
its id, or its fingerprint.

A scope in Markdown is a brief for a person or a model who is to review it.`,
		Example: `  rota show
  rota show --scope repo:src --rule 'S*' --format json
  rota show F-3fa9
  rota show page:/signup --format markdown`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completing(dir, scopeNames, runNames, findingNames),
		RunE:              f.run,
	}
	f.filter.addTo(cmd, dir)
	addFormat(cmd, &f.format, show.Markdown)
	return cmd
}

func (f *showFlags) run(cmd *cobra.Command, args []string) error {
	h, err := f.history()
	if err != nil {
		return err
	}
	var view show.View
	if len(args) == 0 || f.filter.given() {
		view, err = f.list(h, args)
	} else {
		view, err = f.named(cmd.Context(), h, args[0])
	}
	if err != nil {
		return err
	}
	if err := show.Write(cmd.OutOrStdout(), f.format, view); err != nil || f.format != show.Text {
		return err
	}
	switch view := view.(type) {
	case show.Scope:
		next(cmd, "rota run %s --settle reviews it.", escape.Line(escape.Word(view.ID)))
	case show.FindingHistory: // It says so itself.
	default:
		if len(h.Reviews()) == 0 {
			next(cmd, "nothing has been reviewed yet; rota run --all does that.")
		} else {
			next(cmd, "rota show FINDING tells one finding's story, and what would close it.")
		}
	}
	return nil
}

func (f *showFlags) list(h *audit.History, args []string) (show.View, error) {
	findings, err := f.filter.choose(h, args)
	list := show.FindingsOf(h, findings)
	for _, scope := range h.CatalogScopes() {
		if !f.filter.given() {
			list.Unlisted += scope.Open().Total() - len(scope.OpenFindings())
		}
	}
	return list, err
}

func (f *showFlags) named(ctx context.Context, h *audit.History, name string) (show.View, error) {
	if scope := h.Scope(name); scope != nil {
		return f.scope(ctx, h, scope)
	}
	if i := slices.IndexFunc(h.Reviews(), func(r *audit.Review) bool { return strings.EqualFold(r.RunID, name) }); i >= 0 {
		return show.RunOf(h, h.Reviews()[i]), nil
	}
	found, err := ledger.Find(h, []string{name})
	if errors.Is(err, ledger.ErrNoFinding) {
		return nil, fmt.Errorf("no scope, run or finding is named %q; for a scope, %s", name, phrase.Instead(name, idsOf(h.Scopes())))
	} else if err != nil {
		return nil, err
	}
	return show.FindingHistoryOf(h, found[0]), nil
}

func (f *showFlags) scope(ctx context.Context, h *audit.History, scope *audit.Scope) (show.View, error) {
	folder, err := source.Open(ctx, *f.dir)
	if err != nil {
		return nil, err
	}
	view := show.ScopeOf(h, scope)
	view.Files = folder.Files(source.ScopeOf(scope.Scope, h.Config()))
	for _, name := range scope.Checks {
		if c, err := check.Resolve(name, h.Config()); err == nil && !c.Runnable() {
			view.Supplied = append(view.Supplied, name)
		}
	}
	return view, nil
}
