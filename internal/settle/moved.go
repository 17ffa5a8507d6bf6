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
func (t trial) moved(ctx context.Context) Verdict {
	if t.renamed() && !t.reads(t.went.Path) {
		return t.doubt(rules.Moved, "The commit renames %s to %s, where %s does not look for it.", t.found.Path, t.went.Path, t.Check.Name)
	}
	if to := cmp.Or(t.pastedInto(ctx), t.copiedTo(ctx)); to != "" {
		return t.doubt(rules.Moved, "Its line is taken out of %s, and the same is put into %s.", t.found.Path, to)
	}
	// A tool that names no rules still has kinds of message.
	firstWord := func(d rules.Details) string { word, _, _ := strings.Cut(d.Title, " "); return word }
	for _, other := range t.added(ctx)[t.found.Rule] {
		if t.found.Rule != "" || other.Path == t.went.Path || firstWord(other.Details) == firstWord(t.found) {
			return t.doubt(rules.Moved, "The commit adds a finding of the same rule at %s:%d.", cmp.Or(other.Path, "no file"), other.Line)
		}
	}
	return Verdict{}
}

// commonplace lines, with their whitespace removed, turn up anew in many commits.
var commonplace = regexp.MustCompile(`^(.{0,11}$|import|from.+import|#include|use[a-z_]+::)`)

// pastedInto returns a file to which the commit adds the line that it removes, and
// in which the check may not see it, or "".
func (t trial) pastedInto(ctx context.Context) string {
	code := codeOf(t.line)
	if code == "" || t.sameCode() {
		return ""
	}
	for _, file := range t.gained[code] {
		silenced := func() bool { return slices.ContainsFunc(t.lines(ctx, t.commit.ID, file.New), suppresses.MatchString) }
		reportedOn := func(s track.Sighting) bool { return s.Path == file.New }
		switch {
		case file == t.file: // To move a line within its file can be the very fix.
			if silenced() {
				return "a part of it that a suppression may cover"
			}
		case !t.reads(file.New), file.Old == "", silenced(), !commonplace.MatchString(code) && !slices.ContainsFunc(t.after.Sightings, reportedOn):
			return file.New
		}
	}
	return ""
}

// copiedTo returns a file beyond the check's sight to which any commit since the
// finding was last seen has added its line, neighbours and all, or "".
func (t trial) copiedTo(ctx context.Context) string {
	all, err := t.inquiry.change(ctx, t.gone.Seen.Commit(), t.past.Head)
	if err != nil || t.line == "" || t.sameCode() {
		return ""
	}
	copies := all.gained[t.found.Marks.Text+t.found.Marks.Around]
	if i := slices.IndexFunc(copies, func(file *git.FileDiff) bool { return !t.reads(file.New) }); i >= 0 {
		return copies[i].New
	}
	if now := all.Edits[t.found.Path]; t.deleted() && now != nil && now.New != "" && !t.reads(now.New) {
		return now.New // Seen whole, a copy and a deletion are a rename.
	}
	return ""
}

// added returns, by rule, the findings that the commit has and its parent lacks.
func (t trial) added(ctx context.Context) map[string][]*track.Sighting {
	if after := t.after; after.added == nil {
		after.added = map[string][]*track.Sighting{}
		known := track.Baseline(t.Scope.ID, t.before.Sightings, t.before.version.Tree())
		for i, fingerprint := range track.Match(t.Scope.ID, known, after.Sightings, t.past.Differ(ctx, after.version)) {
			if s := &after.Sightings[i]; fingerprint == "" {
				after.added[s.Rule] = append(after.added[s.Rule], s)
			}
		}
	}
	return t.after.added
}
