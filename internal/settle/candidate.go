package settle

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/track"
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

// hidden looks for a reason why the check no longer looks at the finding's code. If the
// commit does more than edit the check's input files, the check is run on those edits
// alone. If it then still reports the finding, the rest of the commit is what hides it.
func (c candidate) hidden(ctx context.Context) Verdict {
	if c.fileDeleted() && c.onlyUntracked() {
		return c.reject(rules.Hidden, "The commit removes %s from git, but the file is only ignored, and not deleted.", c.finding.Path)
	}
	other := slices.IndexFunc(c.files, func(f git.FileDiff) bool { return !c.isInput(f.Path()) && !c.isInput(f.Old) })
	if c.lineDeleted() || !c.fileRenamed() && other < 0 {
		return Verdict{}
	}
	version := cached(c.inputsOnly, c.commit.ID, func() revision.Version { return c.withInputEditsOnly(ctx) })
	switch edited := c.resultAt(ctx, version); {
	case !edited.has(c.gone) && (edited.Complete() || !c.sameCode()):
		return Verdict{}
	case c.fileRenamed():
		return c.rejectRename()
	}
	const detail = "The commit's edits of the code do not fix it. It also changes other files, such as %s, which may configure %s."
	return c.reject(rules.Hidden, detail, c.files[other].Path(), c.Check.Name)
}

// isInput reports whether the check examines a file, which is then not its configuration.
// For a check that accepts every file name, only the scope's files without a leading dot count.
func (s *settler) isInput(file string) bool {
	if acceptsAll := s.Check.Reads("any name at all"); acceptsAll {
		return s.reads(file) && !strings.HasPrefix(path.Base(file), ".")
	}
	return file != "" && (s.reads(file) || s.Check.Reads(file))
}

// withInputEditsOnly returns the commit's parent plus the commit's changes to the
// check's input files. Renamed files keep their old names.
func (c candidate) withInputEditsOnly(ctx context.Context) revision.Version {
	edited := map[string]string{}
	for _, file := range c.files {
		switch {
		case c.isInput(file.Old):
			edited[file.Old] = file.New
		case c.isInput(file.New):
			edited[file.New] = file.New
		}
	}
	// If git fails, the version is just the parent. That has the finding, which then stays open.
	tree, _ := c.past.Git.ReplaceFiles(ctx, c.commit.Parent, c.commit.ID, edited)
	return revision.WithChanges(c.commit.Parent, tree)
}

// onlyUntracked reports whether the finding's file, which the commit deletes, is
// still on disk, or matches a line that the commit adds to a .gitignore.
func (c candidate) onlyUntracked() bool {
	deleted := c.finding.Path
	_, err := os.Lstat(filepath.Join(c.past.Dir, deleted))
	if err == nil && !slices.Contains(c.past.All, deleted) {
		return true
	}
	return slices.ContainsFunc(c.files, func(file git.FileDiff) bool {
		matches := func(line string) bool {
			pattern := strings.TrimSpace(line)
			anchored := path.Join(path.Dir(file.New), pattern)
			return pattern != "" && (rules.Selects(anchored, deleted) || rules.Selects("**/"+pattern, deleted))
		}
		addsMatch := func(h git.Hunk) bool { return slices.ContainsFunc(h.Added, matches) }
		return path.Base(file.New) == ".gitignore" && slices.ContainsFunc(file.Hunks, addsMatch)
	})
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

// moved looks for the finding's code somewhere else.
func (c candidate) moved(ctx context.Context) Verdict {
	if c.fileRenamed() && !c.reads(c.dest.Path) {
		return c.rejectRename()
	}
	if to := cmp.Or(c.pastedInto(ctx), c.copiedTo(ctx)); to != "" {
		return c.reject(rules.Moved, "Its line is removed from %s, and the same line is added to %s.", c.finding.Path, to)
	}
	// If a tool has no rule ids, the first word of a message tells its kind.
	firstWord := func(d rules.Details) string { return strings.SplitN(d.Title, " ", 2)[0] }
	for _, other := range c.addedFindings(ctx)[c.finding.Rule] {
		if c.finding.Rule != "" || other.Path == c.dest.Path || firstWord(other.Details) == firstWord(c.finding) {
			return c.reject(rules.Moved, "The commit adds a finding of the same rule at %s:%d.", cmp.Or(other.Path, "no file"), other.Line)
		}
	}
	return Verdict{}
}

func (c candidate) rejectRename() Verdict {
	return c.reject(rules.Moved, "The commit renames %s to %s, where %s does not look for it.", c.finding.Path, c.dest.Path, c.Check.Name)
}

// commonLine matches short lines and imports, without their whitespace. Many commits add such a line by chance.
var commonLine = regexp.MustCompile(`^(.{0,11}$|import|from.+import|#include|use[a-z_]+::)`)

// pastedInto returns a file to which the commit adds the line that it removes, and
// in which the check may not see that line, or "".
func (c candidate) pastedInto(ctx context.Context) string {
	code := codeOf(c.oldLine)
	if code == "" || c.sameCode() {
		return ""
	}
	for _, file := range c.addedTo[code] {
		hasSuppression := func() bool {
			return slices.ContainsFunc(c.lines(ctx, c.commit.ID, file.New), patterns().suppression.MatchString)
		}
		inFile := func(s track.Sighting) bool { return s.Path == file.New }
		switch {
		case file == c.file: // Moving a line within its file can be a real fix.
			if hasSuppression() {
				return "a part of that file that a suppression may cover"
			}
		case !c.reads(file.New), file.Old == "", hasSuppression():
			return file.New
		case !commonLine.MatchString(code) && !slices.ContainsFunc(c.after.Sightings, inFile): // The check may skip this file.
			return file.New
		}
	}
	return ""
}

// copiedTo returns a file that the check does not read, and to which the finding's line
// and its neighbours were added by any commit since the finding was last seen, or "".
func (c candidate) copiedTo(ctx context.Context) string {
	all, err := c.diffOf(ctx, c.gone.Seen.Commit(), c.past.Head)
	if err != nil || c.oldLine == "" || c.sameCode() {
		return ""
	}
	copies := all.addedTo[c.finding.Marks.Text+c.finding.Marks.Around]
	if i := slices.IndexFunc(copies, func(file *git.FileDiff) bool { return !c.reads(file.New) }); i >= 0 {
		return copies[i].New
	}
	if now := all.edits[c.finding.Path]; c.fileDeleted() && now != nil && now.New != "" && !c.reads(now.New) {
		return now.New // A copy in one commit and a deletion in another add up to a rename.
	}
	return ""
}

// addedFindings returns, by rule, the findings that the commit has and its parent does not.
func (c candidate) addedFindings(ctx context.Context) map[string][]*track.Sighting {
	if after := c.after; after.added == nil {
		after.added = map[string][]*track.Sighting{}
		known := track.Baseline(c.Scope.ID, c.before.Sightings, c.before.version.Tree())
		for i, fingerprint := range track.Match(c.Scope.ID, known, after.Sightings, c.past.Differ(ctx, after.version)) {
			if s := &after.Sightings[i]; fingerprint == "" {
				after.added[s.Rule] = append(after.added[s.Rule], s)
			}
		}
	}
	return c.after.added
}
