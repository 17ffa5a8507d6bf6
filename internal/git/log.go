package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// A LogEntry is a commit, with its authors and the files that they changed.
type LogEntry struct {
	ID      string
	Parents []string
	Authors []string // "Name <address>", and then the co-authors
	Edits   []Edit   // compared with its first parent
	// Wrote lists the paths that its authors changed. For a merge, these are only
	// the files with lines that come from none of its parents.
	Wrote []string
}

// Log returns the commits of tip that are not in base, each after its parents. With no
// base it returns the whole history. Paths limit the edits that are listed, but not the commits.
func (r Repo) Log(ctx context.Context, base, tip string, paths ...string) ([]*LogEntry, error) {
	args := []string{"--topo-order", "--reverse", "--end-of-options", tip}
	if base != "" {
		args = append(args, "^"+base)
	}
	steps, err := r.listSteps(ctx, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	prefix, err := r.Prefix(ctx)
	if err != nil || len(steps) == 0 {
		return nil, err
	}
	if err := r.addEdits(ctx, steps, prefix, paths); err != nil {
		return nil, err
	}
	return steps, r.addMergeEdits(ctx, steps, prefix, paths)
}

// listSteps runs rev-list, and returns the commits without their edits.
func (r Repo) listSteps(ctx context.Context, args ...string) ([]*LogEntry, error) {
	const format = "--format=%x00%H %P%n%an <%ae>%n%(trailers:key=Co-authored-by,valueonly,unfold)%x00"
	out, err := r.output(ctx, append([]string{"rev-list", format}, args...)...)
	var steps []*LogEntry
	for i, part := range strings.Split(out, "\x00") {
		if i%2 == 1 { // The others are rev-list's own headers.
			lines := strings.FieldsFunc(part, func(r rune) bool { return r == '\n' })
			ids := strings.Fields(lines[0])
			steps = append(steps, &LogEntry{ID: ids[0], Parents: ids[1:], Authors: lines[1:]})
		}
	}
	return steps, err
}

func (r Repo) addEdits(ctx context.Context, steps []*LogEntry, prefix string, paths []string) error {
	byID := map[string]*LogEntry{}
	var input strings.Builder // a line for each commit, with its first parent
	for _, s := range steps {
		byID[s.ID] = s
		firstParent := s.Parents[:min(1, len(s.Parents))]
		input.WriteString(strings.Join(append([]string{s.ID}, firstParent...), " ") + "\n")
	}
	out, err := r.outputWithInput(ctx, input.String(), slices.Concat(rawDiff, []string{"--stdin", "--root", "--"}, paths)...)
	var s *LogEntry
	for fields := slices.Collect(records(out)); len(fields) > 0; fields = fields[1:] {
		if !strings.HasPrefix(fields[0], ":") {
			s = byID[fields[0]]
			continue
		}
		edit := editOf(prefix, fields[0], fields[1])
		fields = fields[1:]
		s.Edits = append(s.Edits, edit)
		if len(s.Parents) < 2 {
			s.Wrote = append(s.Wrote, edit.Path)
		}
	}
	return err
}

// addMergeEdits sets Wrote for merges. It reads combined diffs, which leave out whatever came from a parent.
func (r Repo) addMergeEdits(ctx context.Context, steps []*LogEntry, prefix string, paths []string) error {
	merges := map[string]*LogEntry{}
	var input strings.Builder
	for _, s := range steps {
		if len(s.Parents) > 1 && len(s.Edits) > 0 {
			merges[s.ID] = s
			input.WriteString(s.ID + "\n")
		}
	}
	if len(merges) == 0 {
		return nil
	}
	args := []string{"diff-tree", "--stdin", "-r", "--cc", "--unified=0", "--no-renames", "--"}
	out, err := r.with("GIT_DIFF_OPTS=").outputWithInput(ctx, input.String(), append(args, paths...)...)
	var s *LogEntry
	for line := range strings.SplitSeq(out, "\n") {
		if path, isFile := strings.CutPrefix(line, "diff --cc "); isFile {
			if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
				path = plain
			}
			s.Wrote = append(s.Wrote, escapeInvalidUTF8(fromFolder(prefix, path)))
		} else if merges[line] != nil {
			s = merges[line]
		}
	}
	return err
}

// Shallow reports whether the clone is missing the beginning of its history.
func (r Repo) Shallow(ctx context.Context) (bool, error) {
	answer, err := r.line(ctx, "rev-parse", "--is-shallow-repository")
	return answer != "false", err
}
