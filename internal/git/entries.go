package git

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// An Entry is what a tree has at a path. The zero Entry means that the path does not exist.
type Entry struct{ Mode, ID string }

// Regular reports whether the entry is a file, and not a link or a submodule.
func (e Entry) Regular() bool { return strings.HasPrefix(e.Mode, "100") }

// String returns "MODE ID", or "" for the zero Entry.
func (e Entry) String() string { return strings.TrimSpace(e.Mode + " " + e.ID) }

// An Edit is one path before and after. A path outside the folder starts with "../".
type Edit struct {
	Path     string
	Old, New Entry
}

// Entries returns what a commit or a tree has below the folder, by path.
func (r Repo) Entries(ctx context.Context, tree string) (map[string]Entry, error) {
	return r.listTree(ctx, escapeInvalidUTF8, "--end-of-options", tree)
}

// listTree reads the output of ls-tree. It passes each path through key.
func (r Repo) listTree(ctx context.Context, key func(path string) string, args ...string) (map[string]Entry, error) {
	out, err := r.output(ctx, append([]string{"ls-tree", "-r", "-z"}, args...)...)
	entries := map[string]Entry{}
	for record := range records(out) {
		about, path, _ := strings.Cut(record, "\t") // "MODE TYPE ID\tPATH"
		fields := strings.Fields(about)
		entries[key(path)] = Entry{fields[0], fields[2]}
	}
	return entries, err
}

// File returns the content of a file in a commit or a tree.
func (r Repo) File(ctx context.Context, tree, file string) (string, error) {
	return r.output(ctx, "cat-file", "blob", "--end-of-options", tree+":./"+file)
}

// OnDisk returns the id of a tree with the whole work tree as it is now: staged,
// unstaged and untracked files, but not ignored ones. A path for which skip returns
// true stays as it is in HEAD. The index is not changed.
func (r Repo) OnDisk(ctx context.Context, skip func(path string) bool) (string, error) {
	out, err := r.line(ctx, "rev-parse", "--show-cdup", "--show-prefix")
	if err != nil {
		return "", err
	}
	up, prefix, _ := strings.Cut(out, "\n")
	top := Repo{r.dir + string(filepath.Separator) + up, r.env} // filepath.Join would resolve ".." wrongly behind a symbolic link.
	if top.dir, err = filepath.EvalSymlinks(top.dir); err != nil {
		return "", err
	}
	w, err := top.Worktree(ctx)
	if err != nil {
		return "", err
	} else if w.Head == "" {
		return "", ErrNoCommit
	}
	// Worktree does not list submodules, so add those that changed.
	raw, err := top.output(ctx, "diff-index", "-z", "--raw", "--no-abbrev", "--ignore-submodules=dirty", w.Head, "--")
	if err != nil {
		return "", err
	}
	for fields := slices.Collect(records(raw)); len(fields) >= 2; fields = fields[2:] {
		if e := editOf("", fields[0], fields[1]); e.Old.Mode == submodule || e.New.Mode == submodule {
			w.Changed = append(w.Changed, fields[1])
		}
	}
	changed := slices.DeleteFunc(w.Changed, func(path string) bool { return skip(fromFolder(prefix, path)) })
	tree, err := top.Snapshot(ctx, w.Head, changed)
	return cmp.Or(tree, w.Head), err
}

const submodule = "160000"

// Edits compares two commits or trees over the whole repository. A rename is two edits.
func (r Repo) Edits(ctx context.Context, from, to string) ([]Edit, error) {
	return r.edits(ctx, slices.Concat(rawDiff, []string{"--end-of-options", from, to, "--"})...)
}

// Staged is [Repo.Edits] from a commit to the index.
func (r Repo) Staged(ctx context.Context, from string) ([]Edit, error) {
	return r.edits(ctx, slices.Concat([]string{"diff-index", "--cached"}, rawDiff[1:], []string{"--end-of-options", from, "--"})...)
}

func (r Repo) edits(ctx context.Context, command ...string) (edits []Edit, err error) {
	prefix, err := r.Prefix(ctx)
	if err != nil {
		return nil, err
	}
	out, err := r.output(ctx, command...)
	for fields := slices.Collect(records(out)); len(fields) >= 2; fields = fields[2:] {
		edits = append(edits, editOf(prefix, fields[0], fields[1]))
	}
	return edits, err
}

var rawDiff = []string{"diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"}

// editOf reads ":OLDMODE NEWMODE OLDID NEWID STATUS".
func editOf(prefix, about, path string) Edit {
	fields := strings.Fields(about[1:])
	entry := func(mode, id string) Entry {
		if mode == "000000" {
			return Entry{}
		}
		return Entry{mode, id}
	}
	return Edit{escapeInvalidUTF8(fromFolder(prefix, path)), entry(fields[0], fields[2]), entry(fields[1], fields[3])}
}

// escapeInvalidUTF8 writes each byte that is not UTF-8 as %XX, so that a JSON record can hold the path.
func escapeInvalidUTF8(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	var b strings.Builder
	for i, r := range path {
		if _, size := utf8.DecodeRuneInString(path[i:]); r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&b, "%%%02X", path[i])
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
