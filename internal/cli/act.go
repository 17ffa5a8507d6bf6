package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

// actFlags are what the commands that record someone's judgement share.
type actFlags struct {
	writerFlags
	format show.Format
}

func (f *actFlags) addTo(cmd *cobra.Command, dir *string, formats ...show.Format) {
	f.dir = dir
	f.writerFlags.addTo(cmd)
	addFormat(cmd, &f.format, formats...)
}

// A maker completes a record that begins with act, and says what to print of it.
// The view is printed once the record has its id.
type maker func(tx *store.Tx, act rules.RecordHeader) (rules.Record, func() show.View, error)

// record opens the workspace, has admit judge the writer, and adds one record.
func (f *actFlags) record(cmd *cobra.Command, admit func() error, create maker) error {
	s, err := f.open(cmd)
	if err != nil {
		return err
	}
	if err := admit(); err != nil {
		return err
	}
	return f.add(cmd.Context(), cmd, s, create)
}

func (f *actFlags) add(ctx context.Context, cmd *cobra.Command, s *store.Store, create maker) error {
	var view func() show.View
	err := s.Update(ctx, func(tx *store.Tx) (err error) {
		if err := tx.SeesAllActs(); err != nil {
			return err
		}
		var record rules.Record
		if record, view, err = create(tx, tx.NewAct(f.someone(), f.role)); err == nil {
			tx.AddAct(record)
		}
		return err
	})
	if err != nil {
		return err
	}
	return show.Write(cmd.OutOrStdout(), f.format, view())
}

// family returns a command that only holds others.
func family(cmd *cobra.Command, members ...*cobra.Command) *cobra.Command {
	cmd.AddCommand(members...)
	// Without these, cobra answers a mistyped member with help and exit 0.
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return fmt.Errorf("%s needs a command; see %s --help", cmd.Name(), cmd.CommandPath())
	}
	return cmd
}

// tidy makes typed text fit a record.
func tidy(text string) string { return strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD") }

func tidied(texts []string) (kept []string) {
	for _, text := range texts {
		if text = tidy(text); text != "" && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}

// byID returns the one record whose id is name or begins with it, in any case and
// with or without its prefix.
func byID[T any](records []T, id func(T) string, noun, name string) (found T, err error) {
	typed := strings.ToLower(strings.TrimSpace(name))
	fitting := slices.DeleteFunc(slices.Clone(records), func(r T) bool {
		whole := strings.ToLower(id(r))
		_, digits, _ := strings.Cut(whole, "-")
		return typed == "" || !strings.HasPrefix(whole, typed) && !strings.HasPrefix(digits, typed)
	})
	switch len(fitting) {
	case 0:
		return found, fmt.Errorf("no %s has the id %q; pull the records if someone else made it", noun, name)
	case 1:
		return fitting[0], nil
	}
	return found, fmt.Errorf("%q fits both %s and %s; give more of the id", name, id(fitting[0]), id(fitting[1]))
}

// verdictFlags are what a change's review and a sign-off share.
type verdictFlags struct {
	verdict  rules.ReviewVerdict
	findings []string
	key      string
}

func (f *verdictFlags) addTo(cmd *cobra.Command, verdicts ...rules.ReviewVerdict) {
	addChoice(cmd, &f.verdict, "verdict", "the `VERDICT`", verdicts...)
	cmd.Flags().StringArrayVar(&f.findings, "finding", nil, "note a finding, as `P0..P3:PATH:LINE:TEXT`; may be repeated")
	cmd.Flags().StringVar(&f.key, "key", "", "sign with the SSH key in `FILE` (default git's user.signingkey)")
}

var typedRemark = regexp.MustCompile(`(?is)^(P[0-3]):(.+?):([0-9]{1,9}):\s*(\S.*)$`)

func (f *verdictFlags) remarks(cmd *cobra.Command) (remarks []rules.ReviewFinding, err error) {
	for _, text := range f.findings {
		parts := typedRemark.FindStringSubmatch(tidy(text))
		if parts == nil {
			return nil, fmt.Errorf("--finding is %q, but must be SEVERITY:PATH:LINE:TEXT, such as 'P1:src/a.go:12:The lock is not released.'", text)
		}
		line, _ := strconv.Atoi(parts[3]) // Nine digits fit.
		remarks = append(remarks, rules.ReviewFinding{Severity: rules.Severity(strings.ToUpper(parts[1])), Path: tidy(parts[2]), Line: line, Text: parts[4]})
	}
	if f.verdict == rules.Approve && rules.HasSerious(remarks) {
		return nil, errors.New("an approval cannot have a P0 or P1 finding; give --verdict needs_correction")
	}
	return remarks, needs(cmd, "verdict")
}

// signingKey returns the key to sign with, or "".
func (f *verdictFlags) signingKey(ctx context.Context, w *writerFlags) string {
	return cmp.Or(f.key, w.repo().SigningKey(ctx))
}
