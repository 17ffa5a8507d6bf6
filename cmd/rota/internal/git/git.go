// Package git is the only code that calls git. It uses the plumbing commands,
// whose output does not depend on a user's configuration, and never a shell.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

// A Repo is a folder in a git work tree. Paths are relative to that folder.
type Repo struct{ dir string }

// In returns the repository as seen from dir.
func In(dir string) Repo { return Repo{dir} }

func (r Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "git", append([]string{"-C", r.dir}, args...)...) //nolint:gosec // An argv, and no option comes from a record.
}

func (r Repo) output(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", fmt.Errorf("git: %s", bytes.TrimPrefix(bytes.TrimSpace(exit.Stderr), []byte("fatal: ")))
	}
	return string(out), err
}

// Commit returns the id of the commit that ref names.
func (r Repo) Commit(ctx context.Context, ref string) (string, error) {
	out, err := r.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if _, silent := errors.AsType[*exec.ExitError](err); silent {
		return "", errors.New("git has no such commit; in a shallow clone, fetch it first")
	}
	return strings.TrimSpace(out), err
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
	for record := range strings.SplitSeq(out, "\x00") {
		if fields := strings.SplitN(record, "\t", 3); len(fields) == 3 {
			added, _ := strconv.Atoi(fields[0]) // "-" for a binary file
			removed, _ := strconv.Atoi(fields[1])
			changes = append(changes, Change{fields[2], added + removed})
		}
	}
	return changes, err
}
