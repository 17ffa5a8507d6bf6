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
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/rota/rota/internal/detach"
)

// ErrNoRepository is wrapped by the error of a command outside any repository.
var ErrNoRepository = errors.New("not a git repository")

// A Repo is a folder in a git work tree. Paths are relative to that folder.
type Repo struct {
	dir string
	env []string // nil to inherit this process's environment

	prefix   *atomic.Pointer[string] // the cache of [Repo.Prefix], which copies share; may be nil
	sessions *sessions               // nil unless it is to [Repo.KeepOpen]
}

// In returns the repository as seen from dir.
func In(dir string) Repo { return Repo{dir: dir, prefix: new(atomic.Pointer[string])} }

// Above returns the repository as seen from the folder that holds dir.
func Above(dir string) Repo {
	dir, _ = filepath.Abs(dir) // Without a working folder nothing could be opened either.
	return In(filepath.Dir(dir))
}

// with returns r with more variables in the environment of its commands.
func (r Repo) with(variables ...string) Repo {
	if r.env == nil {
		r.env = os.Environ()
	}
	r.env = slices.Concat(r.env, variables)
	return r
}

func (r Repo) command(ctx context.Context, input string, args ...string) *exec.Cmd {
	// No hook runs, no index is refreshed, and a path is never a pattern.
	options := []string{"-C", r.dir, "-c", "core.hooksPath=" + os.DevNull, "--no-optional-locks", "--literal-pathspecs"}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...) //nolint:gosec // No shell, and no option from a record.
	cmd.Env = r.with("LC_ALL=C").env
	cmd.Stdin = strings.NewReader(input)
	if _, limited := ctx.Deadline(); limited { // It may not wait for a person, and the ssh that it starts must end with it.
		cmd.Env, cmd.WaitDelay = append(cmd.Env, "GIT_TERMINAL_PROMPT=0"), 10*time.Second
		detach.Command(cmd)
	}
	return cmd
}

func (r Repo) output(ctx context.Context, args ...string) (string, error) {
	return r.outputWithInput(ctx, "", args...)
}

// line returns a command's output without the last newline.
func (r Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.output(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

// outputWithInput gives the command some text on its standard input.
func (r Repo) outputWithInput(ctx context.Context, input string, args ...string) (string, error) {
	out, err := r.command(ctx, input, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", failure(err, exit.Stderr)
	}
	return string(out), err
}

// failure returns the error of a command, in git's own words if it printed any.
func failure(err error, stderr []byte) error {
	message := strings.TrimPrefix(strings.TrimSpace(string(stderr)), "fatal: ")
	if rest, outside := strings.CutPrefix(message, ErrNoRepository.Error()); outside {
		return fmt.Errorf("git: %w%s", ErrNoRepository, rest)
	} else if message == "" {
		return fmt.Errorf("git: %w", err)
	}
	return fmt.Errorf("git: %s", message)
}

// records splits the output of a command that was given -z.
func records(out string) iter.Seq[string] {
	return strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 })
}

// ErrNoCommit is the error of [Repo.Commit] for a ref that does not name a commit.
var ErrNoCommit = errors.New("git has no such commit; in a shallow clone, fetch it first")

// Commit returns the id of the commit that ref names.
func (r Repo) Commit(ctx context.Context, ref string) (string, error) {
	out, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if _, noMessage := errors.AsType[*exec.ExitError](err); noMessage {
		return "", ErrNoCommit
	}
	return out, err
}

// Prefix returns the folder's path from the top of the work tree.
func (r Repo) Prefix(ctx context.Context) (string, error) {
	if r.prefix != nil && r.prefix.Load() != nil {
		return *r.prefix.Load(), nil
	}
	prefix, err := r.line(ctx, "rev-parse", "--show-prefix")
	if err == nil && r.prefix != nil {
		r.prefix.Store(&prefix)
	}
	return prefix, err
}

// fromFolder turns a path from the top of the work tree into one from the folder.
func fromFolder(prefix, path string) string {
	if prefix == "" || path == "" {
		return path
	}
	rel, _ := filepath.Rel(prefix, path) // Both are relative and clean.
	return filepath.ToSlash(rel)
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
