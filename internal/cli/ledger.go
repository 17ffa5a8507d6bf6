package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// ledgerFlags are what fix, verify and close share.
type ledgerFlags struct {
	writerFlags
	filter filterFlags
	format show.Format
}

func (f *ledgerFlags) addTo(cmd *cobra.Command) {
	f.writerFlags.addTo(cmd)
	f.filter.addTo(cmd, f.dir)
	addFormat(cmd, &f.format)
	cmd.ValidArgsFunction = completing(f.dir, findingNames)
}

// An inapplicable error says that a command is not for a finding. That stops it
// if the finding was named, and passes the finding over if a filter chose it.
type inapplicable struct{ error }

// record writes a line for each finding that is named or filtered: all or none.
// Admit judges the writer first.
func (f *ledgerFlags) record(cmd *cobra.Command, names []string, admit func() error, lineFor func(*store.Tx, *audit.Finding) (*rules.Line, error)) error {
	if len(names) == 0 && !f.filter.given() {
		return errors.New("name some findings, or choose them with --scope, --rule, --path or --class")
	}
	s, err := f.open(cmd)
	if err != nil {
		return err
	}
	if err := admit(); err != nil {
		return err
	}
	var written show.Lines
	err = s.Update(cmd.Context(), func(tx *store.Tx) error {
		findings, err := f.filter.choose(tx.History, names)
		if err != nil {
			return err
		}
		passed, have := errors.New("no finding passes the filters; rota show takes the same ones"), map[string]bool{}
		for _, finding := range findings {
			line, err := lineFor(tx, finding)
			if _, ok := errors.AsType[inapplicable](err); ok && len(names) == 0 {
				passed = fmt.Errorf("%s is for none of the findings that pass the filters: %w", cmd.Name(), err)
			} else if err != nil {
				return err
			} else if !have[line.ID] {
				written.Lines, have[line.ID] = append(written.Lines, line), true
			}
		}
		if len(written.Lines) == 0 {
			return passed
		}
		tx.AddLines(written.Lines)
		return nil
	})
	if err != nil {
		return err
	}
	return show.Write(cmd.OutOrStdout(), f.format, written)
}
