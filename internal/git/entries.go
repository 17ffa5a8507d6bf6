package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// An Entry is what a tree has at a path. The zero Entry is nothing.
type Entry struct{ Mode, ID string }

// Regular reports whether the entry is a file, and no link or submodule.
func (e Entry) Regular() bool { return strings.HasPrefix(e.Mode, "100") }

// String returns "MODE ID", or "" for nothing.
func (e Entry) String() string { return strings.TrimSpace(e.Mode + " " + e.ID) }

// An Edit is one path before and after. A path outside the folder starts with "../".
type Edit struct {
	Path     string
	Old, New Entry
}

// Entries returns what a commit or a tree has below the folder, by path.
func (r Repo) Entries(ctx context.Context, tree string) (map[string]Entry, error) {
	out, err := r.output(ctx, "ls-tree", "-r", "-z", "--end-of-options", tree)
	entries := map[string]Entry{}
	for record := range records(out) {
		about, path, _ := strings.Cut(record, "\t") // "MODE TYPE ID\tPATH"
		fields := strings.Fields(about)
		entries[spelled(path)] = Entry{fields[0], fields[2]}
	}
	return entries, err
}

// OnDisk returns the id of a tree that is the whole work tree as it is: staged,
// unstaged and untracked, less what git ignores and the paths, from the folder,
// that skip names. Those stay as they are in HEAD. It leaves the index alone.
func (r Repo) OnDisk(ctx context.Context, skip func(path string) bool) (string, error) {
	out, err := r.line(ctx, "rev-parse", "--show-cdup", "--show-prefix")
	if err != nil {
		return "", err
	}
	up, prefix, _ := strings.Cut(out, "\n")
	top := Repo{r.dir + string(filepath.Separator) + up, r.env} // Not cleaned, as the folder may be reached by a link.
	if top.dir, err = filepath.EvalSymlinks(top.dir); err != nil {
		return "", err
	}
	w, err := top.Worktree(ctx)
	if err != nil {
		return "", err
	} else if w.Head == "" {
		return "", ErrNoCommit
	}
	// A Worktree passes over submodules.
	raw, err := top.output(ctx, "diff-index", "-z", "--raw", "--no-abbrev", "--ignore-submodules=dirty", w.Head, "--")
	if err != nil {
		return "", err
	}
	for fields := slices.Collect(records(raw)); len(fields) >= 2; fields = fields[2:] {
		if e := editOf("", fields[0], fields[1]); e.Old.Mode == submodule || e.New.Mode == submodule {
			w.Changed = append(w.Changed, fields[1])
		}
	}
	tree, err := top.Snapshot(ctx, w.Head, slices.DeleteFunc(w.Changed, func(path string) bool { return skip(below(prefix, path)) }))
	if tree == "" {
		return w.Head, err
	}
	return tree, nil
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
	return Edit{spelled(below(prefix, path)), entry(fields[0], fields[2]), entry(fields[1], fields[3])}
}

// spelled makes a path fit a record, by writing each byte that is not UTF-8 as %XX.
func spelled(path string) string {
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

// Patch returns the hunks that turn one content into another, both given by id.
// An id that is "" stands for no file.
func (r Repo) Patch(ctx context.Context, from, to string) (string, error) {
	for _, id := range []*string{&from, &to} {
		if *id == "" {
			var err error
			if *id, err = r.line(ctx, "hash-object", "-w", "--stdin"); err != nil {
				return "", err
			}
		}
	}
	patch, err := r.output(ctx, "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--end-of-options", from, to)
	if _, hunks, found := strings.Cut(patch, "\n@@"); found {
		return "@@" + hunks, nil
	}
	return "", err
}
