package settle

import (
	"cmp"
	"context"
	"errors"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules"
)

// A trial is the question of what one commit did to one finding.
type trial struct {
	*inquiry
	gone          Gone
	commit        git.Commit
	before, after *report
	fate
}

// judge decides what the commit did in which a finding went.
func (in *inquiry) judge(ctx context.Context, gone Gone, commit git.Commit, before, after *report) Verdict {
	found, fixed := before.found[gone.Fingerprint].Details, Verdict{Commit: commit.ID, Author: commit.Author}
	if test := found.Marks.Test; test != "" {
		if !after.Passed(test) || !in.at(ctx, revision.AtCommit(in.past.Head)).Passed(test) {
			return doubt(rules.Hidden, commit.ID, "Its test did not pass: it was skipped, or is no longer there.")
		}
		return fixed
	}

	own, err := in.fate(ctx, found, commit.Parent, commit.ID)
	sinceThen, laterErr := in.fate(ctx, found, commit.Parent, in.latest())
	if err := errors.Join(err, laterErr); err != nil {
		return doubt(rules.NotReproduced, commit.ID, "The commits could not be read: %v.", err)
	}
	t := trial{in, gone, commit, before, after, own}
	for _, ask := range []func(context.Context) Verdict{t.hidden, t.suppressed, t.moved} {
		if verdict := ask(ctx); verdict.Unsettled != nil {
			return verdict
		}
	}
	return cmp.Or(undone(commit.ID, own, sinceThen), fixed)
}

// latest returns the commit or the tree that the findings are missing from.
func (in *inquiry) latest() string {
	if in.Missed.Commit() == in.past.Head {
		return in.Missed.Tree()
	}
	return in.past.Head
}

// undone doubts a fix if a later change has taken it back, out of the check's sight.
func undone(commit string, fix, sinceThen fate) Verdict {
	back, later := fix.line != "" && !fix.sameCode() && sinceThen.sameCode(), sinceThen.ownSuppression()
	if back {
		later = cmp.Or(sinceThen.suppression(sinceThen.file), sinceThen.newComment())
	}
	switch {
	case later != "" && !fix.sameCode():
		return doubt(rules.Suppressed, commit, "The commit mended it, but a later change adds %q for that part of %s.", later, sinceThen.went.Path)
	case back:
		return doubt(rules.Hidden, commit, "The commit changed its line, but the line is back in %s, unreported.", sinceThen.went.Path)
	}
	return Verdict{}
}

// Recheck returns a doubt for each of the gone findings whose fix, proved earlier,
// has been undone since. The case's Known are those findings, in the same order.
func Recheck(ctx context.Context, past *source.Past, c Case) map[string]Verdict {
	in, verdicts := newInquiry(past, c), map[string]Verdict{}
	for i, gone := range c.Gone {
		fix, err := in.fate(ctx, c.Known[i].Details, gone.Seen.Tree(), gone.FixedIn)
		sinceThen, laterErr := in.fate(ctx, c.Known[i].Details, gone.Seen.Tree(), in.latest())
		// Without the history there is nothing to set against the proof.
		if verdict := undone(gone.FixedIn, fix, sinceThen); err == nil && laterErr == nil && verdict.Unsettled != nil {
			verdicts[gone.Fingerprint] = verdict
		}
	}
	return verdicts
}

func (t trial) doubt(kind rules.Doubt, format string, args ...any) Verdict {
	return doubt(kind, t.commit.ID, format, args...)
}

// suppressed looks for a comment that silences the check.
func (t trial) suppressed(context.Context) Verdict {
	marker, where := t.suppression(t.file), t.went.Path
	if t.sameCode() {
		marker = cmp.Or(marker, t.newComment(), firstIn(t.file, silencingComment))
	}
	// With no file to go by, or with its code perhaps in a new one, any may count.
	for i := 0; i < len(t.files) && marker == ""; i++ {
		if file := &t.files[i]; t.reads(file.New) && (t.found.Path == "" || t.deleted() && file.Old == "") {
			marker, where = t.suppression(file), file.New
		}
	}
	if marker == "" {
		return Verdict{}
	}
	return t.doubt(rules.Suppressed, "The commit adds %q to %s.", phrase.Clip(marker, 60), where)
}
