package git

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
)

var errShallow = errors.New("this shallow clone lacks some of the history")

// Renames returns the old and the new path of each renaming of some files, under any of their names, in the
// history between some commits. Paths are from the top of the repository, which may be bare.
// A commit that the clone lacks is skipped, unless the clone is shallow.
func (r Repo) Renames(ctx context.Context, paths, commits []string) (renames [][2]string, err error) {
	steps, err := r.stepsBetween(ctx, commits)
	if err != nil {
		return nil, err
	}
	followed := map[string]bool{}
	var seen [][2]string // all that the steps compared so far have renamed
	for len(paths) > 0 && len(steps) > 0 {
		for _, path := range paths {
			followed[path] = true
		}
		// Finding renames reads files, so it is done only in the commits that add or remove one of the names.
		touching, err := r.stepsTouching(ctx, steps, paths)
		if err != nil {
			return nil, err
		}
		found, err := r.renamesIn(ctx, touching)
		if err != nil {
			return nil, err
		}
		seen, paths = append(seen, found...), nil
		for _, name := range otherNames(seen, followed) {
			paths, followed[name] = append(paths, name), true
		}
	}
	return slices.DeleteFunc(seen, func(rename [2]string) bool { return !followed[rename[0]] }), nil
}

// RenamesBy returns the old and the new path of each file that one of the commits renames, against its
// first parent. It skips a commit that the clone lacks, or whose parent it lacks.
func (r Repo) RenamesBy(ctx context.Context, commits []string) ([][2]string, error) {
	var revisions []string
	for _, commit := range commits {
		revisions = append(revisions, commit, commit+"^")
	}
	ids, err := r.resolve(ctx, revisions)
	if err != nil {
		return nil, err
	}
	var steps strings.Builder
	for _, commit := range commits {
		if s := (step{ids[commit], ids[commit+"^"]}); s.commit != "" && s.parent != "" {
			steps.WriteString(s.line())
		}
	}
	return r.renamesIn(ctx, steps.String())
}

// otherNames returns the names that renames lead to from some known ones, forwards or backwards.
func otherNames(renames [][2]string, known map[string]bool) (names []string) {
	known = maps.Clone(known)
	for grew := true; grew; {
		grew = false
		for _, rename := range renames {
			for side, name := range rename {
				if !known[name] && known[rename[1-side]] {
					names, known[name], grew = append(names, name), true, true
				}
			}
		}
	}
	return names
}

// A step is a commit and its first parent.
type step struct{ commit, parent string }

func (s step) line() string { return s.commit + " " + s.parent + "\n" }

// stepsBetween returns the steps that lead from the common ancestor of some commits to each of them.
func (r Repo) stepsBetween(ctx context.Context, commits []string) (steps []step, err error) {
	ids, err := r.resolve(ctx, commits)
	if err != nil {
		return nil, err
	}
	whole := !slices.ContainsFunc(commits, func(commit string) bool { return ids[commit] == "" })
	if len(ids) > 0 {
		lines, err := r.listSinceAncestor(ctx, strings.Join(slices.Collect(maps.Values(ids)), "\n")+"\n")
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(lines) {
			if commit := strings.Fields(line); len(commit) > 1 {
				steps = append(steps, step{commit[0], commit[1]})
			} else {
				whole = false // Either the history starts here, or the clone does.
			}
		}
	}
	if whole {
		return steps, nil
	}
	if shallow, err := r.Shallow(ctx); shallow {
		return nil, errors.Join(errShallow, err)
	}
	return steps, nil
}

// listSinceAncestor lists the commits from some tips back to their common ancestor, each with its parents.
// There may be too many tips for merge-base, so it is asked only about where the way back to the oldest one ends.
func (r Repo) listSinceAncestor(ctx context.Context, tips string) (string, error) {
	newestFirst, err := r.outputWithInput(ctx, tips, "rev-list", "--no-walk", "--stdin")
	sorted := strings.Fields(newestFirst)
	if err != nil || len(sorted) == 0 {
		return "", err
	}
	oldest := sorted[len(sorted)-1]
	out, err := r.outputWithInput(ctx, tips+"^"+oldest+"\n", "rev-list", "--parents", "--boundary", "--stdin")
	if err != nil {
		return "", err
	}
	lines, boundary, _ := strings.Cut(out, "-") // Those come last, as "-ID PARENTS".
	ends := []string{oldest}
	for line := range strings.FieldsFuncSeq(boundary, func(r rune) bool { return r == '-' }) {
		ends = append(ends, strings.Fields(line)[0])
	}
	// A tip that is not listed is an ancestor of the oldest one, with the same date or a wrong one.
	listed := map[string]bool{}
	for line := range strings.Lines(lines) {
		listed[strings.Fields(line)[0]] = true
	}
	ends = append(ends, slices.DeleteFunc(sorted, func(tip string) bool { return listed[tip] })...)
	ends = slices.Compact(slices.Sorted(slices.Values(ends)))
	if len(ends) == 1 {
		return lines, nil
	}
	if ancestor, err := r.line(ctx, append([]string{"merge-base", "--octopus"}, ends...)...); err == nil {
		tips += "^" + ancestor + "\n"
	}
	return r.outputWithInput(ctx, tips, "rev-list", "--parents", "--stdin")
}

// stepsTouching returns the steps that add or remove one of the paths, as input for diff-tree.
func (r Repo) stepsTouching(ctx context.Context, steps []step, paths []string) (string, error) {
	const pathsPerCommand = 100
	var all, touching strings.Builder
	for _, s := range steps {
		all.WriteString(s.line())
	}
	printed := map[string]bool{} // the commits, among their paths
	for some := range slices.Chunk(paths, pathsPerCommand) {
		args := []string{allowPatterns, "diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=AD", "--"}
		for _, path := range some {
			args = append(args, ":(top,literal)"+path)
		}
		out, err := r.outputWithInput(ctx, all.String(), args...)
		if err != nil {
			return "", err
		}
		for record := range records(out) {
			printed[record] = true
		}
	}
	for _, s := range steps {
		if printed[s.commit] {
			touching.WriteString(s.line())
		}
	}
	return touching.String(), nil
}

func (r Repo) renamesIn(ctx context.Context, steps string) (renames [][2]string, err error) {
	if steps == "" {
		return nil, nil
	}
	out, err := r.outputWithInput(ctx, steps,
		"diff-tree", "--stdin", "-r", "-z", "--name-status", "--no-commit-id", "--find-renames", "-l0", "--diff-filter=R")
	for fields := slices.Collect(records(out)); len(fields) >= 3; fields = fields[3:] { // "R100", OLD, NEW
		renames = append(renames, [2]string{fields[1], fields[2]})
	}
	return renames, err
}
