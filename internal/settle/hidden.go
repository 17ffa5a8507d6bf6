package settle

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules"
)

// hidden looks for a reason why the check stopped looking. Where the commit does
// more than edit what the check reads, it tries those edits by themselves: if the
// finding outlives them, then the rest of the commit is what made it go.
func (t trial) hidden(ctx context.Context) Verdict {
	if t.deleted() && t.onlyUntracked() {
		return t.doubt(rules.Hidden, "The commit takes %s out of git, but it is ignored and not gone.", t.found.Path)
	}
	other := slices.IndexFunc(t.files, func(f git.FileDiff) bool { return !t.isInput(f.Path()) && !t.isInput(f.Old) })
	if t.removed() || !t.renamed() && other < 0 {
		return Verdict{}
	}
	switch edits := t.at(ctx, t.editsAlone(ctx)); {
	case !edits.has(t.gone) && (edits.Complete() || !t.sameCode()):
		return Verdict{}
	case t.renamed():
		return t.doubt(rules.Moved, "The commit renames %s to %s, where %s does not look for it.", t.found.Path, t.went.Path, t.Check.Name)
	}
	return t.doubt(rules.Hidden, "The commit's edits of the code do not mend it. It also changes other files, such as %s, which %s may obey.", t.files[other].Path(), t.Check.Name)
}

// isInput tells what a check examines from what may configure it. One that takes
// any file is held to its scope, and hidden files there count as configuration.
func (in *inquiry) isInput(file string) bool {
	if takesAny := in.Check.Reads("any name at all"); takesAny {
		return in.reads(file) && !strings.HasPrefix(path.Base(file), ".")
	}
	return file != "" && (in.reads(file) || in.Check.Reads(file))
}

// editsAlone returns the commit's parent with only its changes to the check's
// inputs, and with renamed files under their old names.
func (t trial) editsAlone(ctx context.Context) revision.Version {
	version, made := t.grafts[t.commit.ID]
	if made {
		return version
	}
	taken := map[string]string{}
	for _, file := range t.files {
		switch {
		case t.isInput(file.Old):
			taken[file.Old] = file.New
		case t.isInput(file.New):
			taken[file.New] = file.New
		}
	}
	// If git fails this is the parent, which has the finding, and so leaves it open.
	tree, _ := t.past.Repo.Graft(ctx, t.commit.Parent, t.commit.ID, taken)
	t.grafts[t.commit.ID] = revision.Amended(t.commit.Parent, tree)
	return t.grafts[t.commit.ID]
}

// onlyUntracked reports whether a file that the commit deletes is still on disk,
// or is one that the commit has git ignore.
func (t trial) onlyUntracked() bool {
	if _, err := os.Lstat(filepath.Join(t.past.Dir, t.found.Path)); err == nil && !slices.Contains(t.past.All(), t.found.Path) {
		return true
	}
	for _, file := range t.files {
		names := func(line string) bool {
			pattern := strings.TrimSpace(line)
			return pattern != "" && (rules.Selects(path.Join(path.Dir(file.New), pattern), t.found.Path) || rules.Selects("**/"+pattern, t.found.Path))
		}
		if path.Base(file.New) == ".gitignore" && slices.ContainsFunc(file.Hunks, func(h git.Hunk) bool { return slices.ContainsFunc(h.Added, names) }) {
			return true
		}
	}
	return false
}
