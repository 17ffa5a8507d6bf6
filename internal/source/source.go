// Package source is what is under review: the folder that holds the workspace,
// as it is now and as git says it was. It runs checks on either.
package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/rules"
)

// A Folder is the folder that holds a workspace. No scope holds the workspace's
// own files, and no change to them counts.
type Folder struct {
	Dir  string // absolute
	Repo git.Repo
	Head string // "" if git has no commit of it

	workspace string   // its name
	files     []string // outside the workspace
	changed   []string // since Head
	tree      []string // files, and the workspace's own that are not records
}

// Open lists the folder that holds the workspace dir.
func Open(ctx context.Context, dir string) (*Folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{Dir: filepath.Dir(dir), Repo: git.In(filepath.Dir(dir)), workspace: filepath.Base(dir)}
	w, err := f.Repo.Worktree(ctx, f.workspace)
	if errors.Is(err, git.ErrNoRepository) {
		w.Files, err = f.walk(".", func(dir string) bool { return dir == f.workspace || path.Base(dir) == ".git" })
	}
	if err != nil {
		return nil, err
	}
	f.Head, f.files, f.changed = w.Head, w.Files, w.Changed

	// A check's config or script may be kept in the workspace, tracked or not.
	own, err := f.walk(f.workspace, func(dir string) bool {
		dir, below := strings.CutPrefix(dir, f.workspace+"/")
		return below && (dir == ".git" || workspace.Reads(dir) && !strings.HasPrefix(dir, "content"))
	})
	own = slices.DeleteFunc(own, func(file string) bool { return strings.HasPrefix(file, f.workspace+"/log.") })
	f.tree = slices.Sorted(slices.Values(slices.Concat(f.files, own)))
	return f, err
}

// walk returns the regular files below a folder, sorted.
func (f *Folder) walk(top string, skip func(dir string) bool) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(f.Dir), top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // Another writer has tidied it away.
		case err != nil:
			return err
		case entry.IsDir() && skip(path):
			return fs.SkipDir
		case entry.Type().IsRegular():
			files = append(files, path)
		}
		return nil
	})
	slices.Sort(files)
	return files, err
}

// InWorkspace reports whether a path from the folder is the workspace's.
func (f *Folder) InWorkspace(path string) bool {
	rest, ok := strings.CutPrefix(path, f.workspace)
	return ok && (rest == "" || rest[0] == '/')
}

func (f *Folder) outside(paths []string) []string { return slices.DeleteFunc(paths, f.InWorkspace) }

// A Scope is a scope of the catalog, with the glob of its files.
type Scope struct {
	rules.Scope
	Glob string // "" for a page or a video that is tied to no files
}

// ScopeOf returns a scope as rota.yaml completes it.
func ScopeOf(scope rules.Scope, config rules.Config) Scope {
	return Scope{scope, config.Selector(scope)}
}

// Holds reports whether a file, by its path from the folder, is in the scope.
func (s Scope) Holds(path string) bool { return rules.Selects(s.Glob, path) }

// among returns the scope's files among some, or nil if it has no glob.
func (s Scope) among(files []string) []string {
	if s.Glob == "" {
		return nil
	}
	// Most files can be passed over by the folder that the glob starts in.
	start, _ := doublestar.SplitPattern(path.Clean(s.Glob))
	if start == "." || strings.Contains(s.Glob, `\`) {
		start = ""
	}
	held := []string{}
	for _, file := range files {
		if strings.HasPrefix(file, start) && s.Holds(file) {
			held = append(held, file)
		}
	}
	return held
}

// Files returns a scope's files, or nil if it has no glob.
func (f *Folder) Files(scope Scope) []string { return scope.among(f.files) }
