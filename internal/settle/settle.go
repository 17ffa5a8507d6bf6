// Package settle finds out why findings disappeared, by running their check on
// past commits. It calls one fixed only when nothing else explains it.
package settle

import (
	"context"
	"fmt"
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

// A Case is the gone findings of one check in one scope.
type Case struct {
	Scope  source.Scope
	Check  *check.Check
	Known  []track.Known    // the gone findings, and any that could be taken for them
	Missed revision.Version // where a run missed them
	Gone   []Gone
	Now    time.Time
	// Progress is told of each commit before the check runs on it.
	Progress func(commit string)
}

// Gone is a finding to settle.
type Gone struct {
	Fingerprint string
	Seen        revision.Version // for the last time
	FixedIn     string           // the commit, for [Recheck]
}

// A Verdict is a fix, or else a doubt.
type Verdict struct {
	Commit    string           `json:"commit,omitzero"` // that fixed it
	Author    string           `json:"author,omitzero"`
	Unsettled *rules.Unsettled `json:"unsettled,omitzero"`
}

func doubt(kind rules.Doubt, commit, format string, args ...any) Verdict {
	return Verdict{Unsettled: &rules.Unsettled{Doubt: kind, Commit: commit, Detail: fmt.Sprintf(format, args...)}}
}

// Settle returns the verdict on each gone finding, by fingerprint. If ctx ends,
// those that are left could not be reproduced.
func Settle(ctx context.Context, past *source.Past, c Case) map[string]Verdict {
	in := newInquiry(past, c)
	verdicts := make(map[string]Verdict, len(c.Gone))
	for _, gone := range c.Gone {
		verdicts[gone.Fingerprint] = in.settle(ctx, gone)
	}
	return verdicts
}

func (in *inquiry) settle(ctx context.Context, gone Gone) Verdict {
	switch {
	case !in.Check.Repeatable():
		return doubt(rules.NotReproduced, "", "rota cannot repeat %s, so someone has to record the fix and another verify it.", in.Check.Name)
	case in.past.Head == "" || gone.Seen.Commit() == "":
		return doubt(rules.NotReproduced, "", "It was last seen in no commit, but in %q.", gone.Seen)
	}
	commits, err := in.since(ctx, gone.Seen.Commit())
	if err != nil {
		return doubt(rules.NotReproduced, "", "This clone lacks commit %.12s, where it was last seen; fetch the whole history.", gone.Seen.Commit())
	}
	head := in.at(ctx, revision.AtCommit(in.past.Head))
	if !head.Complete() {
		return head.incomplete()
	}
	if verdict, ok := in.notReallyGone(ctx, gone, head); ok {
		return verdict
	}

	// What was not committed may be lost, and the commits then speak for themselves.
	switch then := in.at(ctx, gone.Seen); {
	case !then.Complete() && gone.Seen.Uncommitted() == "":
		return then.incomplete()
	case then.Complete() && !then.has(gone):
		return doubt(rules.Hidden, "", "As %s is today, it does not report this even at commit %.12s, where it was last seen.", in.Check.Name, gone.Seen.Commit())
	}
	return in.search(ctx, gone, commits)
}

// notReallyGone finds that a commit which should lack the finding has it.
func (in *inquiry) notReallyGone(ctx context.Context, gone Gone, head *report) (Verdict, bool) {
	missed := in.Missed.Commit()
	switch dirty := in.Missed.Uncommitted() != "" || missed == in.past.Head && in.changedOnDisk(); {
	case head.has(gone) && dirty:
		return doubt(rules.NotCommitted, "", "Commit %.12s still has it; commit the change that removes it.", in.past.Head), true
	case head.has(gone):
		return doubt(rules.Intermittent, "", "%s reports it again at commit %.12s.", in.Check.Name, in.past.Head), true
	case !dirty && missed != "" && in.at(ctx, in.Missed).has(gone):
		return doubt(rules.Intermittent, "", "%s reports it again at commit %.12s, where a run missed it.", in.Check.Name, missed), true
	}
	return Verdict{}, false
}

// search walks back from HEAD to the last commit in which the finding went. It
// cannot bisect, for a finding may go and come back any number of times.
func (in *inquiry) search(ctx context.Context, gone Gone, commits []git.Commit) Verdict {
	var broken *report // the latest that could not tell
	for _, commit := range commits {
		if commit.Parent == "" {
			return doubt(rules.NotReproduced, "", "The history ends at commit %.12s; fetch all of it.", commit.ID)
		}
		if !in.concerns(ctx, commit) {
			continue
		}
		after := in.at(ctx, revision.AtCommit(commit.ID))
		if after.has(gone) {
			break
		}
		before := in.at(ctx, revision.AtCommit(commit.Parent))
		if before.has(gone) && before.Complete() && after.Complete() {
			return in.judge(ctx, gone, commit, before, after)
		}
		for _, r := range []*report{before, after} {
			if !r.Complete() {
				broken = r
			}
		}
		if before.has(gone) || ctx.Err() != nil {
			break
		}
	}
	switch {
	case broken != nil:
		return broken.incomplete()
	case ctx.Err() != nil:
		return doubt(rules.NotReproduced, "", "Settling was cut short: %v.", context.Cause(ctx))
	case gone.Seen.Uncommitted() != "" && !in.everReported(gone):
		return doubt(rules.Hidden, "", "It was seen only in changes that were never committed.")
	case !in.descends(gone.Seen.Commit(), commits):
		return doubt(rules.NotReproduced, "", "Commit %.12s, where it was last seen, is not in this branch's first-parent history.", gone.Seen.Commit())
	}
	return doubt(rules.Hidden, "", "It went in a commit that changed none of the files that %s reads in this scope.", in.Check.Name)
}
