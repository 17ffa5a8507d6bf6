// Package settle finds out why findings are gone, which means that the last run did not
// report them. It runs their check on past commits, in a temporary checkout.
//
// A fix needs evidence. The check must report the finding before a commit, and then it must
// fail to report it wherever that code may have gone, with nothing suppressed. A test must fail
// repeatedly before a commit, and pass repeatedly after it, as it was written before.
package settle

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/report"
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
	// Reviewed reports whether any scope runs the check on a path.
	Reviewed func(path string) bool
	// Progress is called with each commit before the check runs on it.
	Progress func(commit string)
}

// Gone is a finding to settle.
type Gone struct {
	Fingerprint string
	rules.Details
	Seen   revision.Version // the last version in which a run found it
	SeenAt time.Time        // when that run was
	Proved *Verdict         // the fix that settling has verified, if no run has counted it yet
}

// A Verdict is either the commit that fixed a finding, or the reason why it stays open.
type Verdict struct {
	Commit    string           `json:"commit,omitzero"`
	Author    string           `json:"author,omitzero"`
	Code      rules.CodeChange `json:"code,omitzero"`
	Unsettled *rules.Unsettled `json:"unsettled,omitzero"`
	// Now is where the check still reports it in the scope, if that shows only by following it commit by commit.
	Now *track.Place `json:"now,omitzero"`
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
		verdict, stands := s.stillProved(ctx, gone)
		if !stands {
			verdict = s.settle(ctx, gone)
		}
		if ctx.Err() != nil { // A step that was cut short may have looked like one that found nothing.
			verdict = notReproduced("Settling was stopped early: %v.", context.Cause(ctx))
		}
		verdicts[gone.Fingerprint] = verdict
	}
	return verdicts
}

// stillProved returns the fix that was verified earlier, unless a later change may have undone it. It runs no check.
func (s *settler) stillProved(ctx context.Context, gone Gone) (_ Verdict, stands bool) {
	if gone.Proved == nil {
		return Verdict{}, false
	}
	fixed := revision.AtCommit(gone.Proved.Commit)
	fix, err := s.diffOf(ctx, gone.Seen, fixed)
	untilNow, laterErr := s.diffOf(ctx, gone.Seen, s.newest(ctx))
	if err != nil || laterErr != nil { // Without the history, nothing shows that the fix was undone.
		return *gone.Proved, true
	}
	then, now := fix.follow(gone.Details), untilNow.follow(gone.Details)
	verdict := *gone.Proved
	verdict.Code = then.code()
	if gone.Marks.Test != "" {
		return verdict, true
	}
	same := func(path string) bool { return slices.Equal(fix.New(path).Lines(), untilNow.New(path).Lines()) }
	files := now.filesToSearch()
	return verdict, gone.Path != "" && !slices.ContainsFunc(files, func(path string) bool { return !same(path) })
}

func (s *settler) settle(ctx context.Context, gone Gone) Verdict {
	switch {
	case !s.Check.Repeatable():
		return notReproduced("rota cannot repeat %s, so one person has to record the fix and another verify it.", s.Check.Name)
	case gone.Marks.Secret && gone.Marks.Test == "" && gone.Rule == report.TestRule:
		return notReproduced("%s is marked as secret, so its tests have no names by which to tell a pass from a skip.", s.Check.Name)
	case s.past.Head == "" || gone.Seen.Commit() == "":
		return notReproduced("It was last seen in %q, which is not a commit of this repository.", gone.Seen)
	}
	if verdict := s.stillReported(ctx, gone); verdict.Unsettled != nil {
		return verdict
	}
	last, later, verdict := s.lastReport(ctx, gone)
	switch {
	case verdict.Unsettled != nil:
		return verdict
	case gone.Marks.Test != "":
		return s.judgeTest(ctx, gone, last.traceOf(gone), later)
	}
	return s.judge(ctx, gone, last.traceOf(gone), later)
}

// stillReported leaves a finding open if the check reports it at HEAD, or at the commit where a run missed it.
func (s *settler) stillReported(ctx context.Context, gone Gone) Verdict {
	head, missed := s.resultAt(ctx, revision.AtCommit(s.past.Head)), s.Missed.Commit()
	dirty := s.Missed.Uncommitted() != "" || missed == s.past.Head && slices.ContainsFunc(s.past.Changed, s.reads)
	switch found := head.found()[gone.Fingerprint]; {
	case found != nil && found.Path != "" && !s.inScope(found.Path):
		return leaveOpen(rules.Moved, "", "It is still in %s, which this scope no longer has.", found.Path)
	case found != nil && dirty:
		return leaveOpen(rules.NotCommitted, "", "Commit %.12s still has it; commit the change that removes it.", s.past.Head)
	case found != nil:
		return s.unsteady(gone, "reports it again at commit %.12s", s.past.Head)
	case !head.Complete():
		return head.incomplete()
	case !dirty && missed != "" && s.resultAt(ctx, s.Missed).has(gone):
		return s.unsteady(gone, "reports it again at commit %.12s, where a run missed it", missed)
	}
	return Verdict{}
}

// unsteady is the verdict on a finding that comes and goes with nothing changed.
func (s *settler) unsteady(gone Gone, what string, args ...any) Verdict {
	what = fmt.Sprintf(what, args...)
	if gone.Marks.Test != "" {
		return leaveOpen(rules.FlakyTest, "", "Its test is flaky: %s %s.", s.Check.Name, what)
	}
	return leaveOpen(rules.Intermittent, "", "%s %s.", s.Check.Name, what)
}
