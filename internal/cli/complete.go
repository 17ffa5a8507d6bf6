package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules/audit"
)

// completing returns a completion from what the workspace holds, or from nothing
// if it cannot be read.
func completing(dir *string, sources ...func(*audit.History) []cobra.Completion) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
		if h, err := history(cmd, *dir, asOf{}); err == nil {
			for _, source := range sources {
				offers = append(offers, source(h)...)
			}
		}
		return slices.DeleteFunc(offers, func(offer cobra.Completion) bool {
			name, _, _ := strings.Cut(offer, "\t")
			return !strings.HasPrefix(name, typed) || slices.Contains(args, name)
		}), cobra.ShellCompDirectiveNoFileComp
	}
}

// offer makes a flag complete to one of a few words.
func offer(cmd *cobra.Command, flag string, words ...string) {
	must(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func scopeNames(h *audit.History) []cobra.Completion { return review.ScopeIDs(h.CatalogScopes()) }

func runNames(h *audit.History) (offers []cobra.Completion) {
	for _, scope := range h.Scopes() {
		if last := scope.Last(); last != nil {
			offers = append(offers, cobra.CompletionWithDesc(last.RunID, "the last run of "+escape.Line(scope.ID)))
		}
	}
	return offers
}

func findingNames(h *audit.History) []cobra.Completion { return namesOf(status.Filter{}.Apply(h)) }

func decidedNames(h *audit.History) []cobra.Completion {
	return namesOf(status.Filter{Decided: true}.Apply(h))
}

func namesOf(findings []*audit.Finding) (offers []cobra.Completion) {
	for _, f := range findings {
		offers = append(offers, cobra.CompletionWithDesc(f.ID, escape.Line(f.Last().Details.Title)))
	}
	return offers
}

func changeNames(h *audit.History) (ids []cobra.Completion) {
	for _, c := range h.Changes() {
		ids = append(ids, c.ID)
	}
	return ids
}

func incidentNames(h *audit.History) (ids []cobra.Completion) {
	for _, incident := range h.Incidents() {
		if incident.Open() {
			ids = append(ids, incident.ID)
		}
	}
	return ids
}
