// Package settle finds out why findings are gone, which means that the last run
// did not report them. It runs their check on past commits, in a temporary checkout,
// and calls a finding fixed only when nothing else explains why it is gone.
package settle

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// Verifier is the name under which settling verifies a fix.
const Verifier = "rota settle"

// A Request asks about the gone findings of one check in one scope.
type Request struct {
	Scope  source.Scope
	Check  *check.Check
	Known  []track.Known    // the gone findings, and any that could be mistaken for them
	Missed revision.Version // the version in which a run did not find them
	Gone   []Gone
	Now    time.Time
	// Progress is called with each commit before the check runs on it.
	Progress func(commit string)
}

// Gone is a finding to settle.
type Gone struct {
	Fingerprint string
	Seen        revision.Version // the last version in which a run found it
	FixedIn     string           // the commit of its fix; only for [Recheck]
}

// A Verdict is either the commit that fixed a finding, or the reason why it stays open.
type Verdict struct {
	Commit    string           `json:"commit,omitzero"`
	Author    string           `json:"author,omitzero"`
	Unsettled *rules.Unsettled `json:"unsettled,omitzero"`
}

func leaveOpen(reason rules.Doubt, commit, format string, args ...any) Verdict {
	return Verdict{Unsettled: &rules.Unsettled{Doubt: reason, Commit: commit, Detail: fmt.Sprintf(format, args...)}}
}

func notReproduced(format string, args ...any) Verdict {
	return leaveOpen(rules.NotReproduced, "", format, args...)
}

// Settle returns the verdict on each gone finding, by fingerprint. If ctx ends
// first, the remaining findings stay open as not reproduced.
func Settle(ctx context.Context, past *source.Past, r Request) map[string]Verdict {
	s := newSettler(past, r)
	verdicts := make(map[string]Verdict, len(r.Gone))
	for _, gone := range r.Gone {
		verdicts[gone.Fingerprint] = s.settle(ctx, gone)
	}
	return verdicts
}

// Recheck returns a verdict for each finding whose fix was proved earlier and has
// been undone since. It runs no check. r.Known and r.Gone must be in the same order.
func Recheck(ctx context.Context, past *source.Past, r Request) map[string]Verdict {
	s := newSettler(past, r)
	verdicts := map[string]Verdict{}
	for i, gone := range r.Gone {
		fix, untilNow, err := s.followFix(ctx, r.Known[i].Details, gone.Seen.Tree(), gone.FixedIn)
		if err != nil { // Without the history, nothing shows that the fix was undone.
			continue
		}
		if verdict := undone(gone.FixedIn, fix, untilNow); verdict.Unsettled != nil {
			verdicts[gone.Fingerprint] = verdict
		}
	}
	return verdicts
}

func (s *settler) settle(ctx context.Context, gone Gone) Verdict {
	seenAt := gone.Seen.Commit()
	switch {
	case !s.Check.Repeatable():
		return notReproduced("rota cannot repeat %s, so one person has to record the fix and another verify it.", s.Check.Name)
	case s.past.Head == "" || seenAt == "":
		return notReproduced("It was last seen in %q, which is not a commit of this repository.", gone.Seen)
	}
	commits, err := s.commitsSince(ctx, seenAt)
	if err != nil {
		return notReproduced("This clone does not have commit %.12s, where it was last seen; fetch the whole history.", seenAt)
	}
	head := s.resultAt(ctx, revision.AtCommit(s.past.Head))
	if !head.Complete() {
		return head.incomplete()
	}
	if verdict := s.stillReported(ctx, gone, head); verdict.Unsettled != nil {
		return verdict
	}

	// Git may have pruned a version that was never committed. Then only the commits are searched.
	switch lastSeen := s.resultAt(ctx, gone.Seen); {
	case !lastSeen.Complete() && gone.Seen.Uncommitted() == "":
		return lastSeen.incomplete()
	case lastSeen.Complete() && !lastSeen.has(gone):
		const detail = "With today's version and configuration, %s does not report it even at commit %.12s, where it was last seen."
		return leaveOpen(rules.Hidden, "", detail, s.Check.Name, seenAt)
	}
	return s.search(ctx, gone, commits)
}

// stillReported leaves a finding open if the check reports it at HEAD, or at the commit where a run missed it.
func (s *settler) stillReported(ctx context.Context, gone Gone, head *result) Verdict {
	missed := s.Missed.Commit()
	dirty := s.Missed.Uncommitted() != "" || missed == s.past.Head && slices.ContainsFunc(s.past.Changed, s.reads)
	switch {
	case head.has(gone) && dirty:
		return leaveOpen(rules.NotCommitted, "", "Commit %.12s still has it; commit the change that removes it.", s.past.Head)
	case head.has(gone):
		return leaveOpen(rules.Intermittent, "", "%s reports it again at commit %.12s.", s.Check.Name, s.past.Head)
	case !dirty && missed != "" && s.resultAt(ctx, s.Missed).has(gone):
		return leaveOpen(rules.Intermittent, "", "%s reports it again at commit %.12s, where a run missed it.", s.Check.Name, missed)
	}
	return Verdict{}
}

// search walks back from HEAD to the latest commit in which the finding disappeared.
// It cannot bisect, because a finding may disappear and come back any number of times.
func (s *settler) search(ctx context.Context, gone Gone, commits []git.Commit) Verdict {
	var incomplete *result
	for _, commit := range commits {
		if commit.Parent == "" {
			return notReproduced("The history ends at commit %.12s; fetch all of it.", commit.ID)
		}
		if !s.canFix(ctx, commit) {
			continue
		}
		after := s.resultAt(ctx, revision.AtCommit(commit.ID))
		if after.has(gone) {
			break
		}
		before := s.resultAt(ctx, revision.AtCommit(commit.Parent))
		switch {
		case !after.Complete():
			incomplete = after
		case !before.Complete():
			incomplete = before
		case before.has(gone):
			return s.judge(ctx, gone, commit, before, after)
		}
		if before.has(gone) || ctx.Err() != nil {
			break
		}
	}
	seenAt := gone.Seen.Commit()
	switch {
	case incomplete != nil:
		return incomplete.incomplete()
	case ctx.Err() != nil:
		return notReproduced("Settling was stopped early: %v.", context.Cause(ctx))
	case gone.Seen.Uncommitted() != "" && !s.reportedInAnyCommit(gone):
		return leaveOpen(rules.Hidden, "", "It was seen only in changes that were never committed.")
	case !s.leadBackTo(seenAt, commits):
		return notReproduced("Commit %.12s, where it was last seen, is not in this branch's first-parent history.", seenAt)
	}
	return leaveOpen(rules.Hidden, "", "It disappeared in a commit that changed no file that %s reads in this scope.", s.Check.Name)
}
