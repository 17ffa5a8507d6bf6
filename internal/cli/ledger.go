package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

// ledgerFlags are what fix, verify, close and reopen share.
type ledgerFlags struct {
	writerFlags
	filter filterFlags
}

func (f *ledgerFlags) addTo(cmd *cobra.Command, dir *string) {
	f.writerFlags.addTo(cmd, dir)
	f.filter.addTo(cmd, dir)
	cmd.ValidArgsFunction = completing(dir, findingNames)
}

// record calls add to write ledger lines for the findings that are named or filtered, and prints those lines.
func (f *ledgerFlags) record(cmd *cobra.Command, names []string, add func(*store.Store, review.Selection) ([]*rules.Line, error)) error {
	which, err := f.filter.selection(names)
	if err != nil {
		return err
	} else if len(names) == 0 && which.Empty() {
		return errors.New("name some findings, or choose them with filters such as --scope, --rule or --path")
	}
	return f.write(cmd, func(_ context.Context, s *store.Store) (show.View, error) {
		if len(which.Owners) > 0 {
			which.Codeowners = codeowners(cmd, s.History, s.Dir)
		}
		lines, err := add(s, which)
		return show.Lines{Lines: lines}, err
	})
}

func fixCommand(dir *string) *cobra.Command {
	var f ledgerFlags
	var ref string
	cmd := &cobra.Command{
		Use:   "fix FINDING... --ref COMMIT|TEXT",
		Short: "Record that you fixed findings",
		Long: `Fix records a fix in the ledger, the list of all fixes, verifications and
decisions. The finding stays open until someone else has verified that fix, and
a run no longer sees it.

For a finding that a tool reported, rota run --settle does both for you.`,
		Example: `  rota fix F-3fa9 --ref HEAD
  rota fix --scope page:/signup --rule contrast --ref 'the theme of 12 May'`,
	}
	f.addTo(cmd, dir)
	cmd.Flags().StringVar(&ref, "ref", "", "the `COMMIT` that has the fix, or a description of it")
	require(cmd, "ref")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		err := f.record(cmd, names, func(s *store.Store, which review.Selection) ([]*rules.Line, error) {
			return review.Fix(cmd.Context(), s, which, tidy(ref))
		})
		return advise(cmd, err, "someone else checks the fix and runs rota verify; the run after that calls it fixed.")
	}
	return cmd
}

func verifyCommand(dir *string) *cobra.Command {
	var f ledgerFlags
	var level rules.Level
	cmd := &cobra.Command{
		Use:   "verify FINDING...",
		Short: "Record that you checked someone else's fixes",
		Long: `Verify records that you have checked the latest fix of each finding. Whoever made
the fix cannot verify it, under any name that .mailmap knows for them.

The scope's next run calls the finding fixed if it does not see it, and reopened
if it does.

--level says how far you got: 1 asserted it, 2 pointed at a line, 3 traced it,
4 ran code, 5 reproduced it in the running product. It changes no status.`,
		Example: `  rota verify F-3fa9 --level 4
  rota verify --class gone_unverified --scope repo:src`,
	}
	f.addTo(cmd, dir)
	cmd.Flags().IntVar((*int)(&level), "level", 0, "record how far you got, as `N` from 1 to 5")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if cmd.Flags().Changed("level") && level.Words() == "" {
			return fmt.Errorf("--level is %d, but must be from 1 to 5; see %s --help", level, cmd.CommandPath())
		}
		err := f.record(cmd, names, func(s *store.Store, which review.Selection) ([]*rules.Line, error) {
			return review.Verify(cmd.Context(), s, which, level)
		})
		return advise(cmd, err, "the scope's next run calls it fixed, unless it sees it again.")
	}
	return cmd
}

func closeCommand(dir *string) *cobra.Command {
	var f ledgerFlags
	var reason rules.Reason
	var note string
	var until untilFlag
	cmd := &cobra.Command{
		Use:   "close FINDING... --reason REASON --note TEXT [--until DATE]",
		Short: "Close findings without a fix, as a person",
		Long: `Close records a person's decision that a finding needs no fix. From the scope's
next run it is not open, and is never counted as fixed. With --until the decision
lapses after that date, and the finding is open again. rota reopen withdraws it.

The reason rule_retired is only for a finding that no run has seen since its check
changed; with filters, the others are skipped. It needs no --until, and ends when
a run sees the finding again.

The waivers key of rota.yaml can limit how long a decision lasts, and who makes it.`,
		Example: `  rota close F-3fa9 --reason false_positive --note 'The input is a constant.' --until 2027-06-30
  rota close --path legacy --reason wont_fix --note 'To be replaced.' --until 90d
  rota close --rule E501 --reason rule_retired --note 'The formatter sets the width now.'`,
	}
	f.addTo(cmd, dir)
	addChoice(cmd, &reason, "reason", "the `REASON`", rules.WontFix, rules.FalsePositive, rules.Duplicate, rules.RuleRetired)
	cmd.Flags().StringVar(&note, "note", "", "explain the decision in `TEXT`")
	const howLong = "keep it closed until the end of `DATE`, or for some days, as in 90d (default for ever, if rota.yaml allows that)"
	cmd.Flags().Var(&until, "until", howLong)
	require(cmd, "reason", "note")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		err := f.record(cmd, names, func(s *store.Store, which review.Selection) ([]*rules.Line, error) {
			return review.Close(cmd.Context(), s, which, rules.Line{Reason: reason, Note: tidy(note), Until: until.Time})
		})
		return advise(cmd, err, "the log counts a closed finding as open until its scope's next run.")
	}
	return cmd
}

func reopenCommand(dir *string) *cobra.Command {
	var f ledgerFlags
	var note string
	cmd := &cobra.Command{
		Use:   "reopen FINDING... --note TEXT",
		Short: "Withdraw the decisions that closed findings, as a person",
		Long: `Reopen records that a person takes back what rota close decided. The finding is
open again at once, and the scope's next run counts it, whether it sees it or not.
The ledger keeps both the decision and its withdrawal.

The filters choose among the findings that have a decision in force.`,
		Example: `  rota reopen F-3fa9 --note 'The input comes from users after all.'
  rota reopen --path legacy --note 'It will not be replaced.'`,
	}
	f.addTo(cmd, dir)
	cmd.ValidArgsFunction = completing(dir, decidedNames)
	cmd.Flags().Lookup("class").Usage = "take the findings of a `CLASS`, such as decided_seen (default all)"
	cmd.Flags().StringVar(&note, "note", "", "explain why in `TEXT`")
	require(cmd, "note")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		err := f.record(cmd, names, func(s *store.Store, which review.Selection) ([]*rules.Line, error) {
			return review.Reopen(cmd.Context(), s, which, tidy(note))
		})
		return advise(cmd, err, "rota show lists a reopened finding at once, and its scope's next run counts it.")
	}
	return cmd
}
