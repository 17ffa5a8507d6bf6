package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// sessions are the git processes that a [Repo] keeps open, by their arguments.
type sessions struct {
	mu   sync.Mutex
	open map[string]*session

	ancestors sync.Map // the pairs for which [Repo.Contains], which has no such process, was true
}

// A session is a git process that reads one question after another, and answers each at once.
type session struct {
	cmd       *exec.Cmd
	questions *os.File
	answers   *bufio.Reader
	stderr    bytes.Buffer

	// unread is git's end of the questions. While it is open here too, a question to a process
	// that has ended does not raise SIGPIPE, which a command would take for an interrupt.
	unread *os.File
}

// KeepOpen returns r with processes that stay open for later questions about files and diffs. The caller must Close it.
func (r Repo) KeepOpen() Repo {
	if r.sessions == nil {
		r.sessions = &sessions{open: map[string]*session{}}
	}
	return r
}

// Close ends the processes that are open. A later question starts them again.
func (r Repo) Close() {
	if r.sessions == nil {
		return
	}
	r.sessions.mu.Lock()
	defer r.sessions.mu.Unlock()
	for _, s := range r.sessions.open {
		s.end()
	}
	clear(r.sessions.open)
}

// ask sends a question to the command with these arguments, and has read take the whole answer.
func (r Repo) ask(ctx context.Context, args []string, question string, read func(*bufio.Reader) error) error {
	if r.sessions == nil {
		r = r.KeepOpen()
		defer r.Close()
	}
	r.sessions.mu.Lock()
	defer r.sessions.mu.Unlock()
	key := strings.Join(args, "\x00")
	for ctx.Err() == nil {
		s, wasOpen := r.sessions.open[key]
		if !wasOpen {
			var err error
			if s, err = r.start(ctx, args); err != nil {
				return err
			}
			r.sessions.open[key] = s
		}
		err := s.ask(ctx, question, read)
		if err == nil {
			return nil
		}
		delete(r.sessions.open, key)
		s.kill()
		s.end()
		if !wasOpen { // One that was open may have been ended while it waited, as by Ctrl-C.
			return failure(err, s.stderr.Bytes())
		}
	}
	return ctx.Err()
}

func (r Repo) start(ctx context.Context, args []string) (_ *session, err error) {
	s := &session{cmd: r.with("GIT_DIFF_OPTS=", "GIT_FLUSH=1").command(context.WithoutCancel(ctx), "", args...)}
	answers, err := s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if s.unread, s.questions, err = os.Pipe(); err != nil {
		return nil, errors.Join(err, answers.Close())
	}
	s.cmd.Stdin, s.cmd.Stderr, s.answers = s.unread, &s.stderr, bufio.NewReaderSize(answers, 64<<10)
	if err := s.cmd.Start(); err != nil {
		s.end()
		return nil, err
	}
	return s, nil
}

func (s *session) ask(ctx context.Context, question string, read func(*bufio.Reader) error) error {
	defer context.AfterFunc(ctx, s.kill)()
	if _, err := io.WriteString(s.questions, question); err != nil {
		return err
	}
	return read(s.answers)
}

func (s *session) kill() {
	_ = s.cmd.Process.Kill() // It may have ended by itself.
}

func (s *session) end() {
	// Each answer has had its own error.
	_ = s.questions.Close()
	_ = s.unread.Close()
	_ = s.cmd.Wait()
}

// A question is one line. It must fit in a pipe, so that writing it never waits for a process that has ended.
const longestQuestion = 4000

var errNoObject = errors.New("git has no such object")

// object returns the id and the content of the object that a name gives, if it is of this kind.
func (r Repo) object(ctx context.Context, kind, name string) (id, content string, err error) {
	if strings.ContainsAny(name, "\r\n") || len(name) > longestQuestion {
		content, err = r.output(ctx, "cat-file", kind, "--end-of-options", name)
		return "", content, err
	}
	var header []string // "ID KIND SIZE", or "NAME missing"
	err = r.ask(ctx, []string{"cat-file", "--batch"}, name+"\n", func(answer *bufio.Reader) error {
		line, err := answer.ReadString('\n')
		if err != nil {
			return err
		}
		header = strings.Fields(line)
		size, notANumber := strconv.Atoi(header[len(header)-1])
		if notANumber != nil {
			header = nil
			return nil //nolint:nilerr // That is the whole answer.
		}
		text := make([]byte, size+len("\n"))
		_, err = io.ReadFull(answer, text)
		content = string(text[:size])
		return err
	})
	switch {
	case err != nil:
		return "", "", err
	case header == nil || header[1] != kind:
		return "", "", fmt.Errorf("%w: %s", errNoObject, name)
	}
	return header[0], content, nil
}

// treeID returns the full id of a tree, or of a commit's tree.
func (r Repo) treeID(ctx context.Context, name string) (string, error) {
	id, _, err := r.object(ctx, "tree", name+"^{tree}")
	return id, err
}

// Has reports whether the clone has a commit or a tree.
func (r Repo) Has(ctx context.Context, name string) bool {
	_, err := r.treeID(ctx, name)
	return err == nil
}

// endOfDiff marks where one answer of diff-tree ends. It repeats any line that names no object, and flushes its output.
var endOfDiff = "end " + rand.Text() + "\n"

// diffTrees returns what diff-tree --stdin prints for two commits or trees.
func (r Repo) diffTrees(ctx context.Context, from, to string, args ...string) (string, error) {
	from, fromErr := r.treeID(ctx, from)
	to, toErr := r.treeID(ctx, to)
	if err := cmp.Or(fromErr, toErr); err != nil || from == to {
		return "", err
	}
	pair := from + " " + to + "\n"
	var out strings.Builder
	err := r.ask(ctx, args, pair+endOfDiff, func(answer *bufio.Reader) error {
		out.Reset()
		for !strings.HasSuffix(out.String(), endOfDiff) {
			line, err := answer.ReadString('\n')
			if err != nil {
				return err
			}
			out.WriteString(line)
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	diff, answered := strings.CutPrefix(strings.TrimSuffix(out.String(), endOfDiff), pair)
	if !answered {
		return "", fmt.Errorf("git could not compare the trees %s and %s", from, to)
	}
	return diff, nil
}
