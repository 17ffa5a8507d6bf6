package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// A Step is a commit, with who wrote what in it.
type Step struct {
	ID      string
	Parents []string
	Authors []string // "Name <address>", and then the co-authors
	Edits   []Edit   // against its first parent
	// Wrote are the paths that are its authors' work. Those of a merge are only
	// where it has lines that no parent has.
	Wrote []string
}

// Log returns the commits of tip that base lacks, each after its parents. With no
// base it goes back to the beginning. Paths narrow the edits, and not the commits.
func (r Repo) Log(ctx context.Context, base, tip string, paths ...string) ([]*Step, error) {
	const format = "--format=%x00%H %P%n%an <%ae>%n%(trailers:key=Co-authored-by,valueonly,unfold)%x00"
	args := []string{"rev-list", "--topo-order", "--reverse", format, "--end-of-options", tip}
	if base != "" {
		args = append(args, "^"+base)
	}
	out, err := r.output(ctx, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	var steps []*Step
	for i, part := range strings.Split(out, "\x00") {
		if i%2 == 1 { // The others are rev-list's own headers.
			lines := strings.FieldsFunc(part, func(r rune) bool { return r == '\n' })
			ids := strings.Fields(lines[0])
			steps = append(steps, &Step{ID: ids[0], Parents: ids[1:], Authors: lines[1:]})
		}
	}
	prefix, err := r.Prefix(ctx)
	if err != nil || len(steps) == 0 {
		return nil, err
	}
	if err := r.addEdits(ctx, steps, prefix, paths); err != nil {
		return nil, err
	}
	return steps, r.addResolved(ctx, steps, prefix, paths)
}

func (r Repo) fed(ctx context.Context, lines []string, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	return outputOf(cmd)
}

func (r Repo) addEdits(ctx context.Context, steps []*Step, prefix string, paths []string) error {
	byID, pairs := map[string]*Step{}, []string{}
	for _, s := range steps {
		byID[s.ID], pairs = s, append(pairs, strings.Join(append([]string{s.ID}, s.Parents[:min(1, len(s.Parents))]...), " "))
	}
	out, err := r.fed(ctx, pairs, slices.Concat(rawDiff, []string{"--stdin", "--root", "--"}, paths)...)
	var s *Step
	for fields := slices.Collect(records(out)); len(fields) > 0; fields = fields[1:] {
		if !strings.HasPrefix(fields[0], ":") {
			s = byID[fields[0]]
			continue
		}
		edit := editOf(prefix, fields[0], fields[1])
		if s.Edits, fields = append(s.Edits, edit), fields[1:]; len(s.Parents) < 2 {
			s.Wrote = append(s.Wrote, edit.Path)
		}
	}
	return err
}

// addResolved reads combined diffs, which leave out whatever came from a parent.
func (r Repo) addResolved(ctx context.Context, steps []*Step, prefix string, paths []string) error {
	merges, ids := map[string]*Step{}, []string{}
	for _, s := range steps {
		if len(s.Parents) > 1 && len(s.Edits) > 0 {
			merges[s.ID], ids = s, append(ids, s.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	args := []string{"diff-tree", "--stdin", "-r", "--cc", "--unified=0", "--no-renames", "--"}
	out, err := r.with("GIT_DIFF_OPTS=").fed(ctx, ids, append(args, paths...)...)
	var s *Step
	for line := range strings.SplitSeq(out, "\n") {
		if path, isFile := strings.CutPrefix(line, "diff --cc "); isFile {
			if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
				path = plain
			}
			s.Wrote = append(s.Wrote, spelled(below(prefix, path)))
		} else if merges[line] != nil {
			s = merges[line]
		}
	}
	return err
}

// Shallow reports whether the clone lacks the beginning of its history.
func (r Repo) Shallow(ctx context.Context) (bool, error) {
	answer, err := r.line(ctx, "rev-parse", "--is-shallow-repository")
	return answer != "false", err
}
