package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func showCommand(dir *string) *cobra.Command {
	var filter filterFlags
	var format show.Format
	var group show.Grouping
	cmd := &cobra.Command{
		Use:   "show [SCOPE|RUN|FINDING]",
		Short: "Show the open findings, or one scope, run or finding",
		Long: `Show prints the open findings, or those that pass the filters, or else the one
scope, run or finding that is named. A finding is named by its id, the start of
its id, or its fingerprint.

A finding is marked if it is late, or if it was waived, verified or reopened since
its scope's last run. A filter may be repeated, and then takes any of its values.

A scope in Markdown is a brief for a person or a model who is to review it.`,
		Example: `  rota show
  rota show --scope repo:src --rule 'S*' --format json
  rota show --severity P0,P1 --owner @acme/api
  rota show --group rule
  rota show F-3fa9
  rota show page:/signup --format markdown`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completing(dir, scopeNames, runNames, findingNames),
	}
	filter.addTo(cmd, dir)
	addChoice(cmd, &group, "group", "group the findings by `KEY`, the largest group first", show.ByRule, show.ByPath, show.ByOwner)
	addFormat(cmd, &format, show.Markdown)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		which, err := filter.selection(args)
		if err != nil {
			return err
		} else if group != "" && len(args) > 0 {
			return fmt.Errorf("--group is for a list of findings, so it cannot go with %q; for a scope, write --scope before it", args[0])
		}
		h, err := history(cmd, *dir, asOf{})
		if err != nil {
			return err
		}
		which.Codeowners = codeowners(cmd, h, *dir)
		view, err := viewOf(cmd.Context(), h, *dir, which, group)
		if err != nil {
			return err
		}
		if err := show.Write(cmd.OutOrStdout(), format, view); err != nil || format != show.Text {
			return err
		}
		switch view := view.(type) {
		case show.Scope:
			return advise(cmd, nil, "%s reviews it.", escape.Line(escape.Command("run", view.ID, "--settle")))
		case show.FindingHistory: // It has its own advice.
			return nil
		}
		if len(h.Reviews()) == 0 {
			return advise(cmd, nil, "nothing has been reviewed yet; rota run --all does that.")
		}
		if id := retiredWithFindings(h); id != "" && which.Empty() {
			const text = "%s lists findings that were left open in a scope that the catalog no longer has."
			return advise(cmd, nil, text, escape.Line(escape.Command("show", "--scope", id)))
		}
		if namesFindings(view) {
			return advise(cmd, nil, "rota show FINDING gives one finding's history, and how to close it.")
		}
		fixed := status.Filter{Classes: []rules.Class{rules.Fixed}}.Apply(h)
		if len(fixed) > 0 && which.Empty() && len(args) == 0 {
			return advise(cmd, nil, "rota show --class fixed lists %s.", show.Count(len(fixed), "fixed finding"))
		}
		return nil
	}
	return cmd
}

func namesFindings(view show.View) bool {
	switch view := view.(type) {
	case show.Findings:
		return len(view.Findings) > 0
	case show.Run:
		return len(view.Findings) > 0
	}
	return false
}

// retiredWithFindings returns the id of a retired scope that has open findings, or "".
func retiredWithFindings(h *audit.History) string {
	for _, scope := range h.Scopes() {
		if scope.Retired && len(scope.OpenFindings()) > 0 {
			return scope.ID
		}
	}
	return ""
}

func viewOf(ctx context.Context, h *audit.History, dir string, which review.Selection, group show.Grouping) (show.View, error) {
	byFile := which.Codeowners.ByFile
	if len(which.Names) == 0 {
		findings, err := which.Findings(h)
		list := show.FindingsOf(h, findings, byFile).Grouped(group)
		if which.Empty() {
			list.Unlisted, list.Logged = status.Unlisted(h), new(h.Open().Total())
		}
		return list, err
	}
	name := which.Names[0]
	if scope := h.Scope(name); scope != nil {
		folder, err := source.Open(ctx, dir)
		if err != nil {
			return nil, err
		}
		files := folder.Files(source.ScopeOf(scope.Scope, h.Division()))
		return show.ScopeOf(h, scope, byFile, files, review.WithNoCommand(scope.Checks, h.Config())), nil
	}
	if i := slices.IndexFunc(h.Reviews(), func(r *audit.Review) bool { return strings.EqualFold(r.RunID, name) }); i >= 0 {
		return show.RunOf(h, h.Reviews()[i]), nil
	}
	found, err := which.Findings(h)
	if errors.Is(err, review.ErrNoFinding) {
		return nil, unknownName(h, name, err)
	} else if err != nil {
		return nil, err
	}
	return show.FindingHistoryOf(h, found[0], byFile), nil
}

// unknownName gives advice on the kind of thing that a name looks like.
func unknownName(h *audit.History, name string, noFinding error) error {
	upper, runs := strings.ToUpper(name), h.Reviews()
	switch {
	case strings.HasPrefix(upper, "F-"), len(name) >= 4 && strings.Trim(upper, "0123456789ABCDEF") == "":
		return noFinding
	case strings.HasPrefix(upper, "RR-") && len(runs) == 0:
		return fmt.Errorf("no run is named %q; the log is empty", name)
	case strings.HasPrefix(upper, "RR-"):
		return fmt.Errorf("no run is named %q; the latest is %s", name, runs[len(runs)-1].RunID)
	}
	return fmt.Errorf("no scope, run or finding is named %q; for a scope, %s", name, phrase.Instead(name, review.ScopeIDs(h.Scopes())))
}
