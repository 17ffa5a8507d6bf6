package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// A FileDiff is how one file changed, ignoring whitespace. A path outside the
// folder starts with "../".
type FileDiff struct {
	Old, New string // "" for a file that was added, or deleted
	Binary   bool   // a binary file has no hunks
	Hunks    []Hunk
}

// Path returns the file's new path, or its old one if it was deleted.
func (d FileDiff) Path() string { return cmp.Or(d.New, d.Old) }

// A Hunk replaces some lines with others.
type Hunk struct {
	OldLine, NewLine int // where each side starts, or would if it had lines
	Removed, Added   []string
}

// Adds reports whether a line of the new file is one that the hunk adds.
func (h *Hunk) Adds(line int) bool { return h.NewLine <= line && line < h.NewLine+len(h.Added) }

// Diff compares two commits or trees, and follows renames. Paths are a hint that
// only those files matter, and that they are text whatever .gitattributes says.
// With no paths it covers the whole repository, except the folder that is skipped.
// Paths need a process of their own.
func (r Repo) Diff(ctx context.Context, from, to, skipped string, paths ...string) ([]FileDiff, error) {
	patch, err := r.patch(ctx, from, to, skipped, paths)
	if err != nil || patch == "" {
		return nil, err
	}
	prefix, err := r.Prefix(ctx)
	if err != nil {
		return nil, err
	}
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	if err != nil {
		return nil, fmt.Errorf("reading git's diff: %w", err)
	}
	diffs := make([]FileDiff, len(files))
	for i, file := range files {
		diffs[i] = FileDiff{Old: fromFolder(prefix, file.OldName), New: fromFolder(prefix, file.NewName), Binary: file.IsBinary}
		for _, fragment := range file.TextFragments {
			diffs[i].Hunks = append(diffs[i].Hunks, hunkOf(fragment))
		}
	}
	return diffs, nil
}

func (r Repo) patch(ctx context.Context, from, to, skipped string, paths []string) (string, error) {
	const maxHintLength = 16 << 10 // fits any system's command line
	args := []string{
		allowPatterns, "diff-tree", "-r", "--patch", "--unified=0", "--find-renames", "-l0", "--ignore-all-space", "--ignore-submodules",
	}
	without := ":(exclude,literal)" + skipped
	if len(paths) == 0 || len(strings.Join(paths, ":(literal) ")) > maxHintLength || slices.Contains(paths, ".") {
		return r.diffTrees(ctx, from, to, append(args, "--stdin", "--", without, ":/")...)
	}
	args = append(args, "--text", "--end-of-options", from, to, "--", without)
	for _, path := range paths {
		args = append(args, ":(literal)"+path)
	}
	return r.with("GIT_DIFF_OPTS=").output(ctx, args...)
}

func hunkOf(fragment *gitdiff.TextFragment) Hunk {
	h := Hunk{OldLine: int(fragment.OldPosition), NewLine: int(fragment.NewPosition)}
	for _, line := range fragment.Lines {
		if line.Op == gitdiff.OpAdd {
			h.Added = append(h.Added, line.Line)
		} else {
			h.Removed = append(h.Removed, line.Line)
		}
	}
	// For a side with no lines, git gives the line before.
	if h.Removed == nil {
		h.OldLine++
	}
	if h.Added == nil {
		h.NewLine++
	}
	return h
}

// A Change is how much one file differs between two commits.
type Change struct {
	Path  string
	Lines int // added and removed; 0 for a binary file
}

// Changes compares two commits, given by id. A rename counts as a removal and an
// addition, because the two paths may be in different scopes.
func (r Repo) Changes(ctx context.Context, from, to string) ([]Change, error) {
	out, err := r.output(ctx, "diff-tree", "-r", "-z", "--numstat", "--no-renames", "--relative", "--end-of-options", from, to, "--")
	var changes []Change
	for record := range records(out) {
		if fields := strings.SplitN(record, "\t", 3); len(fields) == 3 {
			added, _ := strconv.Atoi(fields[0]) // "-" for a binary file
			removed, _ := strconv.Atoi(fields[1])
			changes = append(changes, Change{fields[2], added + removed})
		}
	}
	return changes, err
}

// Patch returns the hunks that turn one blob into another, both given by id.
// An empty id means that the file does not exist.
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

// Apply changes the folder's files by a unified diff, all or none, and returns their
// paths. It hides the repository from git, which would otherwise read the diff's paths
// from the top of the repository, and silently skip any that are outside the folder.
func (r Repo) Apply(ctx context.Context, patch string) (paths []string, err error) {
	args := []string{"apply", "--apply", "--numstat", "-z", "--unidiff-zero", "--ignore-whitespace", "--whitespace=nowarn"}
	out, err := r.with("GIT_DIR="+os.DevNull).outputWithInput(ctx, strings.TrimSuffix(patch, "\n")+"\n", args...)
	for record := range records(out) {
		fields := strings.SplitN(record, "\t", 3)
		paths = append(paths, fields[len(fields)-1])
	}
	return paths, err
}

// An Edit is one path before and after. A path outside the folder starts with "../".
type Edit struct {
	Path     string
	Old, New Entry
}

// Edits compares two commits or trees over the whole repository. A rename is two edits.
func (r Repo) Edits(ctx context.Context, from, to string) ([]Edit, error) {
	out, err := r.diffTrees(ctx, from, to, slices.Concat(rawDiff, []string{"--stdin"})...)
	if err != nil {
		return nil, err
	}
	return r.editsIn(ctx, out)
}

// Staged is [Repo.Edits] from a commit to the index.
func (r Repo) Staged(ctx context.Context, from string) ([]Edit, error) {
	out, err := r.output(ctx, slices.Concat([]string{"diff-index", "--cached"}, rawDiff[1:], []string{"--end-of-options", from, "--"})...)
	if err != nil {
		return nil, err
	}
	return r.editsIn(ctx, out)
}

func (r Repo) editsIn(ctx context.Context, out string) (edits []Edit, err error) {
	prefix, err := r.Prefix(ctx)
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
