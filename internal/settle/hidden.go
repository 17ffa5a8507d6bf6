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
	switch edited := c.resultAt(ctx, c.withInputEditsOnly(ctx)); {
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
	if version, cached := c.inputsOnly[c.commit.ID]; cached {
		return version
	}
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
	c.inputsOnly[c.commit.ID] = revision.Amended(c.commit.Parent, tree)
	return c.inputsOnly[c.commit.ID]
}

// onlyUntracked reports whether the finding's file, which the commit deletes, is
// still on disk, or matches a line that the commit adds to a .gitignore.
func (c candidate) onlyUntracked() bool {
	deleted := c.finding.Path
	_, err := os.Lstat(filepath.Join(c.past.Dir, deleted))
	if err == nil && !slices.Contains(c.past.All(), deleted) {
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
