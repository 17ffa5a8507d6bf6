package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
)

// filterFlags choose findings, in place of naming them one by one.
type filterFlags struct {
	status.Filter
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
	cmd.Flags().StringSliceVar(&f.classes, "class", nil, "take the findings of a `CLASS`, such as gone_unexplained (default the open)")
	must(cmd.RegisterFlagCompletionFunc("scope", completing(dir, scopeNames)))
	must(cmd.RegisterFlagCompletionFunc("class", cobra.FixedCompletions(classNames(), cobra.ShellCompDirectiveNoFileComp)))
}

func (f *filterFlags) selection(names []string) (review.Selection, error) {
	which := review.Selection{Names: names, Filter: f.Filter}
	for _, text := range f.classes {
		class, err := oneOf(strings.ReplaceAll(text, "-", "_"), classNames())
		if err != nil {
			return which, fmt.Errorf("--class is %q, but %w", text, err)
		}
		which.Classes = append(which.Classes, rules.Class(class))
	}
	if len(names) > 0 && !which.Empty() {
		return which, fmt.Errorf("give findings or filters, not both; %q would be a finding", names[0])
	}
	return which, nil
}
