package settle

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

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
