package cli

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/rules"
)

// A choice is a flag that takes one of a few words, in upper or lower case.
type choice[T ~string] struct {
	value *T
	words []string
}

// addChoice adds such a flag, with its completion. Its default is what value holds.
func addChoice[T ~string](cmd *cobra.Command, value *T, name, usage string, options ...T) {
	c := choice[T]{value, texts(options)}
	cmd.Flags().Var(c, name, usage+": "+phrase.Or(c.words))
	offer(cmd, name, c.words...)
}

func (c choice[T]) Type() string   { return "WORD" }
func (c choice[T]) String() string { return string(*c.value) }

func (c choice[T]) Set(text string) error {
	word, err := oneOf(text, c.words)
	*c.value = T(word)
	return err
}

func oneOf(text string, words []string) (string, error) {
	i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, strings.TrimSpace(text)) })
	if i < 0 {
		return "", fmt.Errorf("it must be %s", phrase.Or(words))
	}
	return words[i], nil
}

func texts[T ~string](values []T) []string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return words
}

// addFormat adds --format, which always has text and json.
func addFormat(cmd *cobra.Command, format *show.Format, others ...show.Format) {
	*format = show.Text
	addChoice(cmd, format, "format", "print as `FORMAT`", append([]show.Format{show.Text, show.JSON}, others...)...)
}

// takeSeveral lets flags that may be repeated also be followed by several values,
// as in "--lens security design". The id of a change is never one of those. Call it
// once the command has its flags and its RunE.
func takeSeveral(cmd *cobra.Command, names ...string) {
	owners := map[int]pflag.Value{} // by how many arguments came before the flag
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		flag.DefValue, flag.Value = "", watched{flag.Value, func(v pflag.Value) { owners[cmd.Flags().NArg()] = v }}
	}
	validate, run := cmd.Args, cmd.RunE
	cmd.Args, cmd.RunE = cobra.ArbitraryArgs, func(cmd *cobra.Command, args []string) error {
		var owner pflag.Value
		var rest []string
		for i, arg := range args {
			owner = cmp.Or(owners[i], owner)
			if owner == nil || strings.HasPrefix(strings.ToUpper(arg), "CH-") {
				rest = append(rest, arg)
			} else if err := owner.Set(arg); err != nil {
				return fmt.Errorf("%q: %w", arg, err)
			}
		}
		if err := validate(cmd, rest); err != nil {
			return err
		}
		return run(cmd, rest)
	}
}

// watched reports each time that a flag is set.
type watched struct {
	pflag.Value
	onSet func(pflag.Value)
}

func (w watched) Set(text string) error {
	w.onSet(w.Value)
	return w.Value.Set(text)
}

// A timeFlag is a date or a time, kept as it was typed.
type timeFlag struct{ rules.Time }

func (t *timeFlag) Type() string { return "DATE" }

func (t *timeFlag) Set(text string) error { return t.UnmarshalText([]byte(strings.TrimSpace(text))) }

// An untilFlag is the end of a decision: a date, a time, or a number of days from today, such as 90d.
type untilFlag struct{ timeFlag }

var inDays = regexp.MustCompile(`^(?i)\s*([0-9]{1,5}) ?d(ays?)?\s*$`)

func (u *untilFlag) Set(text string) error {
	match := inDays.FindStringSubmatch(text)
	if match == nil {
		if err := u.timeFlag.Set(text); err != nil {
			return fmt.Errorf("%w, or as a number of days, such as 90d", err)
		}
		return nil
	}
	now, err := clock()
	if err != nil {
		return err
	}
	days, _ := strconv.Atoi(match[1]) // Five digits fit.
	return u.timeFlag.Set(now().AddDate(0, 0, days).Format(time.DateOnly))
}

// needs returns an error for a text flag that is missing or blank.
func needs(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		switch flag := cmd.Flags().Lookup(name); {
		case strings.TrimSpace(flag.Value.String()) != "":
		case flag.Changed:
			return fmt.Errorf("--%s is empty; write %s after it", name, wanted(flag))
		default:
			return fmt.Errorf("%s needs --%s with a value; see %s --help", cmd.Name(), name, cmd.CommandPath())
		}
	}
	return nil
}

// notEmpty returns an error for an optional text flag that is given, but blank.
func notEmpty(cmd *cobra.Command, names ...string) error {
	return needs(cmd, slices.DeleteFunc(names, func(name string) bool { return !cmd.Flags().Changed(name) })...)
}

// wanted says what a flag takes, from the word for it in its help.
func wanted(flag *pflag.Flag) string {
	word, _ := pflag.UnquoteUsage(flag)
	if word == "TEXT" || word == "NOTE" {
		return "a few words"
	}
	return "its " + word
}

// require makes a command check, before it runs, that these flags are given.
func require(cmd *cobra.Command, names ...string) {
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return needs(cmd, names...) }
}

// noArgs refuses any argument, with a message that has a place for the first.
func noArgs(format string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return fmt.Errorf(format, args[0])
		}
		return nil
	}
}

// raiseFlag holds DIMENSION=LEVEL pairs.
type raiseFlag struct{ rules.Dimensions }

func (r *raiseFlag) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(r, "raise", "raise a dimension, as `DIMENSION=LEVEL`: "+phrase.Or(rules.DimensionNames()))
}

func (r *raiseFlag) Type() string   { return "PAIR" }
func (r *raiseFlag) String() string { return "" }

func (r *raiseFlag) Set(text string) error {
	for pair := range strings.SplitSeq(text, ",") {
		name, level, _ := strings.Cut(pair, "=")
		name, err := oneOf(strings.ReplaceAll(name, "-", "_"), rules.DimensionNames())
		if err != nil {
			return fmt.Errorf("before the = %w", err)
		}
		if level, err = oneOf(level, texts(rules.RiskLevels())); err != nil {
			return fmt.Errorf("after the = %w", err)
		}
		r.Raise(name, rules.RiskLevel(level))
	}
	return nil
}

// tidy makes typed text fit a record.
func tidy(text string) string { return strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD") }

func tidyAll(texts []string) (kept []string) {
	for _, text := range texts {
		kept = append(kept, tidy(text))
	}
	return review.Distinct(slices.DeleteFunc(kept, func(text string) bool { return text == "" }))
}
