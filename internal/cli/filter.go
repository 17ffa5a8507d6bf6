package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// filterFlags choose findings, in place of naming them one by one.
type filterFlags struct {
	status.Filter
	classes, severities wordList
}

var severities = []rules.Severity{rules.P0, rules.P1, rules.P2, rules.P3, status.None}

func (f *filterFlags) addTo(cmd *cobra.Command, dir *string) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.Scopes, "scope", nil, "take the findings of the scope `ID`")
	flags.StringArrayVar(&f.Rules, "rule", nil, "take the findings whose rule matches `GLOB`")
	flags.StringArrayVar(&f.Paths, "path", nil, "take the findings in the files or folders that match `GLOB`")
	flags.Var(&f.classes, "class", "take the findings of a `CLASS`, such as gone_unexplained (default all open)")
	flags.Var(&f.severities, "severity", "take the findings of a `SEVERITY`, or of several, as in P0,P1")
	flags.StringArrayVar(&f.Checks, "check", nil, "take the findings of the check `NAME`")
	flags.StringArrayVar(&f.Owners, "owner", nil, "take the findings of the owner `NAME`, or with '(none)' those of nobody")
	flags.BoolVar(&f.Late, "late", false, "take the findings that are past their deadline")

	offer(cmd, "class", texts(status.Classes())...)
	offer(cmd, "severity", texts(severities)...)
	must(cmd.RegisterFlagCompletionFunc("scope", completing(dir, scopeNames)))
	must(cmd.RegisterFlagCompletionFunc("check", completing(dir, review.KnownChecks)))
	must(cmd.RegisterFlagCompletionFunc("owner", completing(dir, func(h *audit.History) []cobra.Completion {
		return review.KnownOwners(h, source.Codeowners(cmd.Context(), h, *dir, nil))
	})))
}

func (f *filterFlags) selection(names []string) (which review.Selection, err error) {
	which = review.Selection{Names: names, Filter: f.Filter}
	for _, glob := range f.Rules {
		if strings.Contains(glob, ",") && !strings.ContainsAny(glob, "{[") { // The whole stays too, for a rule with a comma in its name.
			which.Rules = append(which.Rules, strings.Split(glob, ",")...)
		}
	}
	if which.Classes, err = parseWords("class", f.classes, status.Classes()); err != nil {
		return which, err
	}
	if which.Severities, err = parseWords("severity", f.severities, severities); err != nil {
		return which, err
	}
	if len(names) > 0 && !which.Empty() {
		return which, fmt.Errorf("give findings or filters, not both; %q would be a finding", names[0])
	}
	return which, nil
}

// A wordList is a flag that may be repeated, and takes words with commas between them. Unlike
// pflag's, it keeps an empty value, so that an unset shell variable cannot switch a filter off.
type wordList []string

func (l *wordList) Type() string   { return "WORDS" }
func (l *wordList) String() string { return strings.Join(*l, ",") }

func (l *wordList) Set(text string) error {
	*l = append(*l, strings.Split(text, ",")...)
	return nil
}

func parseWords[T ~string](flag string, typed []string, options []T) (values []T, err error) {
	for _, text := range typed {
		word, err := oneOf(strings.ReplaceAll(text, "-", "_"), texts(options))
		if err != nil {
			return nil, fmt.Errorf("--%s is %q, but %w", flag, text, err)
		}
		values = append(values, T(word))
	}
	return values, nil
}

// codeowners reads the CODEOWNERS file around the workspace dir, and warns of what it skips.
func codeowners(cmd *cobra.Command, h *audit.History, dir string) owners.Codeowners {
	file := source.Codeowners(cmd.Context(), h, dir, nil)
	warn(cmd, file.Warnings...)
	return file
}
