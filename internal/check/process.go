package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rota/rota/internal/report"
)

// MaxOutput is the limit, in bytes, for the output of one command and for one report.
const MaxOutput = 128 << 20

var errTooLarge = fmt.Errorf("it is over the limit of %d MiB for a tool's output; make the scope smaller", MaxOutput>>20)

// ErrNoTool is wrapped by the error for a program that is not installed.
var ErrNoTool = errors.New("was not found; install it, or correct the command in rota.yaml")

// A process is a command that has ended by itself.
type process struct {
	program        string
	code           int            // -1 after a signal
	state          string         // such as "exit status 2"
	stdout, stderr []byte         // decoded
	cause          *regexp.Regexp // the preset's, or nil
}

func (c *Check) execute(ctx context.Context, argv []string, t Target, cache string) (process, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	command, err := c.projectCommand(ctx, argv, t)
	if err != nil {
		return process{}, err
	}
	missing := argv[0]
	if yarn := c.throughYarn(argv, t); yarn != nil {
		command, missing = yarn, yarn[0]
	}
	cmd := exec.CommandContext(ctx, command[0], command[1:]...) //nolint:gosec // Running what rota.yaml names is the job.
	cmd.Dir = cmp.Or(t.workDir, t.Dir)
	cmd.Env = append(t.Redirect.environ(cmd.Environ()), "NO_COLOR=1")
	for _, variable := range c.entry.Env {
		if cache != "" || !strings.Contains(variable, cacheArg) {
			cmd.Env = append(cmd.Env, strings.ReplaceAll(variable, cacheArg, cache))
		}
	}
	var printed atomic.Int64
	stdout, stderr := &capture{total: &printed, stop: stop}, &capture{total: &printed, stop: stop}
	cmd.Stdout, cmd.Stderr = stdout, stderr
	cmd.WaitDelay = 2 * time.Second // in case a child process keeps the streams open after the tool ends

	err = runGroup(cmd)
	switch {
	case ctx.Err() != nil:
		return process{}, fmt.Errorf("%s was stopped: %w", filepath.Base(argv[0]), context.Cause(ctx))
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		return process{}, fmt.Errorf("%s %w", missing, ErrNoTool)
	case cmd.ProcessState == nil:
		return process{}, fmt.Errorf("%s could not start: %w", argv[0], cmp.Or(errors.Unwrap(err), err))
	}
	state := cmd.ProcessState
	return process{filepath.Base(argv[0]), state.ExitCode(), state.String(), stdout.text(), stderr.text(), c.cause}, nil
}

// A capture keeps a stream, and stops its process at the limit.
type capture struct {
	chunks [][]byte // one growing buffer would take three times the memory
	total  *atomic.Int64
	stop   context.CancelCauseFunc
}

func (c *capture) Write(p []byte) (int, error) {
	if c.total.Add(int64(len(p))) > MaxOutput {
		c.stop(errTooLarge)
		return 0, errTooLarge
	}
	c.chunks = append(c.chunks, bytes.Clone(p))
	return len(p), nil
}

func (c *capture) text() []byte { return report.Text(slices.Concat(c.chunks...)) }

func readAll(r io.Reader) ([]byte, error) {
	c := &capture{total: new(atomic.Int64), stop: func(error) {}}
	if _, err := io.Copy(c, r); err != nil {
		return nil, err
	}
	return c.text(), nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return readAll(file)
}
