package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/ledger"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func idsOf(scopes []*audit.Scope) []string {
	ids := make([]string, len(scopes))
	for i, scope := range scopes {
		ids[i] = scope.ID
	}
	return ids
}

// knownScopes returns the ids, each once, or an error for one that is not among the scopes.
func knownScopes(scopes []*audit.Scope, ids []string) (once []string, err error) {
	known := idsOf(scopes)
	for _, id := range ids {
		if !slices.Contains(known, id) {
			return nil, fmt.Errorf("the catalog has no scope %q; %s", id, phrase.Instead(id, known))
		}
		if !slices.Contains(once, id) {
			once = append(once, id)
		}
	}
	return once, nil
}

// completing returns a completion from what the workspace holds, or from nothing
// if it cannot be read.
func completing(dir *string, sources ...func(*audit.History) []cobra.Completion) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
		if h, err := (&auditFlags{dir: dir}).history(); err == nil {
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

func scopeNames(h *audit.History) []cobra.Completion { return idsOf(h.CatalogScopes()) }

func runNames(h *audit.History) (offers []cobra.Completion) {
	for _, scope := range h.Scopes() {
		if last := scope.Last(); last != nil {
			offers = append(offers, cobra.CompletionWithDesc(last.RunID, "the last run of "+escape.Line(scope.ID)))
		}
	}
	return offers
}

func findingNames(h *audit.History) (offers []cobra.Completion) {
	for _, f := range (ledger.Filter{}).Apply(h) {
		offers = append(offers, cobra.CompletionWithDesc(f.ID, escape.Line(f.Last().Details.Title)))
	}
	return offers
}

// filterFlags stand in for naming findings one by one.
type filterFlags struct {
	ledger.Filter
	classes []string
}

func classNames() []string {
	classes := rules.Classes()
	return texts(append(classes[:], rules.DecidedSeen, rules.DecidedUnseen))
}

func (f *filterFlags) addTo(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringArrayVar(&f.Scopes, "scope", nil, "take the findings of the scope `ID`")
	cmd.Flags().StringArrayVar(&f.Rules, "rule", nil, "take the findings whose rule matches `GLOB`")
	cmd.Flags().StringArrayVar(&f.Paths, "path", nil, "take the findings in the files or folders that match `GLOB`")
	cmd.Flags().StringSliceVar(&f.classes, "class", nil, "take the findings of a `CLASS`, such as gone_unexplained (default those that are open)")
	must(cmd.RegisterFlagCompletionFunc("scope", completing(dir, scopeNames)))
	must(cmd.RegisterFlagCompletionFunc("class", cobra.FixedCompletions(classNames(), cobra.ShellCompDirectiveNoFileComp)))
}

func (f *filterFlags) given() bool { return !f.Empty() || len(f.classes) > 0 }

// choose returns the findings that are named, or else those that pass the filter.
func (f *filterFlags) choose(h *audit.History, names []string) ([]*audit.Finding, error) {
	if len(names) > 0 && f.given() {
		return nil, fmt.Errorf("give findings or filters, not both; %q would be a finding", names[0])
	} else if len(names) > 0 {
		return ledger.Find(h, names)
	}
	if _, err := knownScopes(h.Scopes(), f.Scopes); err != nil {
		return nil, err
	}
	filter := f.Filter
	for _, text := range f.classes {
		class, err := oneOf(strings.ReplaceAll(text, "-", "_"), classNames())
		if err != nil {
			return nil, fmt.Errorf("--class is %q, but %w", text, err)
		}
		filter.Classes = append(filter.Classes, rules.Class(class))
	}
	return filter.Apply(h), nil
}
