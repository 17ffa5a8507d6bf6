package settle

import (
	"cmp"
	"context"
	"errors"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules"
)

// A candidate is a commit that may have fixed a finding: the check reports the
// finding at the commit's parent, and not at the commit.
type candidate struct {
	*settler
	lineChange
	gone          Gone
	commit        git.Commit
	before, after *result
}

// judge decides whether the commit in which a finding disappeared really fixed it.
func (s *settler) judge(ctx context.Context, gone Gone, commit git.Commit, before, after *result) Verdict {
	finding := before.found[gone.Fingerprint].Details
	fixed := Verdict{Commit: commit.ID, Author: commit.Author}
	if test := finding.Marks.Test; test != "" {
		if !after.Passed(test) || !s.resultAt(ctx, revision.AtCommit(s.past.Head)).Passed(test) {
			return leaveOpen(rules.Hidden, commit.ID, "Its test did not pass: it was skipped, or is no longer there.")
		}
		return fixed
	}

	fix, untilNow, err := s.followFix(ctx, finding, commit.Parent, commit.ID)
	if err != nil {
		return leaveOpen(rules.NotReproduced, commit.ID, "The commits could not be read: %v.", err)
	}
	c := candidate{s, fix, gone, commit, before, after}
	for _, otherExplanation := range []func(context.Context) Verdict{c.hidden, c.suppressed, c.moved} {
		if verdict := otherExplanation(ctx); verdict.Unsettled != nil {
			return verdict
		}
	}
	return cmp.Or(undone(commit.ID, fix, untilNow), fixed)
}

// followFix follows a finding's line from one version to the commit of its fix, and to the newest version.
func (s *settler) followFix(ctx context.Context, finding rules.Details, from, fixedIn string) (fix, untilNow lineChange, err error) {
	newest := s.past.Head
	if s.Missed.Commit() == newest {
		newest = s.Missed.Tree() // This includes what is not committed.
	}
	fix, err = s.followLine(ctx, finding, from, fixedIn)
	untilNow, laterErr := s.followLine(ctx, finding, from, newest)
	return fix, untilNow, errors.Join(err, laterErr)
}

// undone leaves a finding open if a later change reverted its fix in a way that the check does not report.
func undone(commit string, fix, untilNow lineChange) Verdict {
	lineIsBack := fix.oldLine != "" && !fix.sameCode() && untilNow.sameCode()
	marker := untilNow.suppressionOnLine()
	if lineIsBack {
		marker = cmp.Or(untilNow.addedSuppression(untilNow.file), untilNow.addedComment())
	}
	switch path := untilNow.dest.Path; {
	case marker != "" && !fix.sameCode():
		return leaveOpen(rules.Suppressed, commit, "The commit fixed it, but a later change adds %q for that part of %s.", marker, path)
	case lineIsBack:
		return leaveOpen(rules.Hidden, commit, "The commit changed its line, but the line is back in %s and is not reported.", path)
	}
	return Verdict{}
}

func (c candidate) reject(reason rules.Doubt, format string, args ...any) Verdict {
	return leaveOpen(reason, c.commit.ID, format, args...)
}

// suppressed looks for a comment that silences the check.
func (c candidate) suppressed(context.Context) Verdict {
	marker := c.addedSuppression(c.file)
	if c.sameCode() {
		marker = cmp.Or(marker, c.addedComment(), firstInHunks(c.file, possibleSuppressionIn))
	}
	// Other files count too if the finding has no file, or if its code may have moved to a new file.
	path := c.dest.Path
	for i := 0; i < len(c.files) && marker == ""; i++ {
		if file := &c.files[i]; c.reads(file.New) && (c.finding.Path == "" || c.fileDeleted() && file.Old == "") {
			marker, path = c.addedSuppression(file), file.New
		}
	}
	if marker == "" {
		return Verdict{}
	}
	return c.reject(rules.Suppressed, "The commit adds %q to %s.", phrase.Clip(marker, 60), path)
}
