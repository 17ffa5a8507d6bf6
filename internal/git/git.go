// Package git is the only code that calls git. It uses the plumbing commands,
// whose output does not depend on a user's configuration, and never a shell.
package git

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// ErrNoRepository is wrapped by the error of a command outside any repository.
var ErrNoRepository = errors.New("not a git repository")

// A Repo is a folder in a git work tree. Paths are relative to that folder.
type Repo struct {
	dir string
	env []string // nil to inherit
}

// In returns the repository as seen from dir.
func In(dir string) Repo { return Repo{dir: dir} }

// with returns r with more variables in the environment of its commands.
func (r Repo) with(variables ...string) Repo {
	if r.env == nil {
		r.env = os.Environ()
	}
	return Repo{r.dir, slices.Concat(r.env, variables)}
}

func (r Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	// No hook runs, no index is refreshed, and a path is never a pattern.
	options := []string{"-C", r.dir, "-c", "core.hooksPath=" + os.DevNull, "--no-optional-locks", "--literal-pathspecs"}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...) //nolint:gosec // An argv, and no option comes from a record.
	cmd.Env = r.with("LC_ALL=C").env
	return cmd
}

func (r Repo) output(ctx context.Context, args ...string) (string, error) {
	return outputOf(r.command(ctx, args...))
}

// line is the output of a command that prints one.
func (r Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.output(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

func outputOf(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		said := strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr)), "fatal: ")
		if rest, outside := strings.CutPrefix(said, ErrNoRepository.Error()); outside {
			return "", fmt.Errorf("git: %w%s", ErrNoRepository, rest)
		}
		return "", fmt.Errorf("git: %s", said)
	}
	return string(out), err
}

// records splits the output of a command that was given -z.
func records(out string) iter.Seq[string] {
	return strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 })
}

// ErrNoCommit is the error of [Repo.Commit] for a ref that names none.
var ErrNoCommit = errors.New("git has no such commit; in a shallow clone, fetch it first")

// Commit returns the id of the commit that ref names.
func (r Repo) Commit(ctx context.Context, ref string) (string, error) {
	out, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if _, silent := errors.AsType[*exec.ExitError](err); silent {
		return "", ErrNoCommit
	}
	return out, err
}

// A Change is how much one file differs between two commits.
type Change struct {
	Path  string
	Lines int // added and removed; 0 for a binary file
}

// Changes compares two commits, given by id. A renamed file is removed from one
// place and added in another, as the scopes that hold them see it.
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
