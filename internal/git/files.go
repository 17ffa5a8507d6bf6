package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Files yields the content of each file in turn, or the reason why it has none. A name is "REVISION:PATH", with
// the path from the top of the repository, which may be bare. A reader is valid until the next is yielded.
// The error is [fs.ErrNotExist] if the revision has no such file, and [ErrNoCommit] if the clone lacks the revision.
func (r Repo) Files(ctx context.Context, names []string) iter.Seq2[io.Reader, error] {
	return func(yield func(io.Reader, error) bool) {
		paths := map[string][]string{} // by revision
		for _, name := range names {
			revision, path, _ := strings.Cut(name, ":")
			paths[revision] = append(paths[revision], path)
		}
		known, err := r.resolve(ctx, slices.Collect(maps.Keys(paths)))
		maps.DeleteFunc(paths, func(revision string, _ []string) bool { return known[revision] == "" })
		r.fetchFiles(ctx, paths)

		var questions strings.Builder
		unasked := make([]error, len(names))
		for i, name := range names {
			switch revision, _, _ := strings.Cut(name, ":"); {
			case known[revision] == "":
				unasked[i] = errors.Join(ErrNoCommit, err)
			case strings.ContainsAny(name, "\x00\r\n"):
				unasked[i] = fs.ErrNotExist
			default:
				questions.WriteString(name + "\n")
			}
		}
		answers := r.withoutFetching().catFiles(ctx, questions.String())
		defer answers.close()
		for _, err := range unasked {
			var content io.Reader
			if err == nil {
				content, err = answers.next()
			}
			if !yield(content, err) {
				return
			}
		}
	}
}

// withoutFetching keeps a partial clone from asking its remote for one object after another.
func (r Repo) withoutFetching() Repo { return r.with("GIT_NO_LAZY_FETCH=1") }

// resolve returns the full id of each revision that the clone has.
func (r Repo) resolve(ctx context.Context, revisions []string) (map[string]string, error) {
	ids := map[string]string{}
	input := strings.Join(revisions, "\n") + "\n"
	out, err := r.withoutFetching().outputWithInput(ctx, input, "cat-file", "--batch-check=%(objectname)", "--buffer")
	answers := strings.Split(out, "\n")
	if err != nil || len(answers) < len(revisions) {
		return nil, err
	}
	for i, revision := range revisions {
		if !strings.Contains(answers[i], " ") { // as in "NAME missing"
			ids[revision] = answers[i]
		}
	}
	return ids, nil
}

// fetchFiles has a partial clone fetch some files of some revisions, all at once. If that fails, so will reading them.
func (r Repo) fetchFiles(ctx context.Context, paths map[string][]string) {
	remotes, _ := r.promisors(ctx)
	if len(remotes) == 0 {
		return
	}
	const pathsPerCommand = 100
	ids := map[string]bool{}
	for revision, all := range paths {
		for some := range slices.Chunk(all, pathsPerCommand) {
			entries, _ := r.listTree(ctx, escapeInvalidUTF8, append([]string{"--full-tree", "--end-of-options", revision}, some...)...)
			for _, entry := range entries {
				if entry.Mode != submodule {
					ids[entry.ID+"\n"] = true
				}
			}
		}
	}
	input := strings.Join(slices.Sorted(maps.Keys(ids)), "")
	for _, remote := range remotes {
		if input == "" {
			return
		}
		if _, err := r.outputWithInput(ctx, input, slices.Concat(fetchObjects, []string{remote})...); err == nil {
			return
		}
	}
}

// A blobStream is the output of cat-file --batch.
type blobStream struct {
	output *bufio.Reader
	unread int // of the last answer, besides what is left of its content
	blob   io.LimitedReader
	err    error // once there is one, no more answers come
	close  func()
}

func (r Repo) catFiles(ctx context.Context, questions string) *blobStream {
	ctx, stop := context.WithCancel(ctx)
	cat := r.command(ctx, questions, "cat-file", "--batch", "--buffer")
	pipe, err := cat.StdoutPipe()
	if err == nil {
		err = cat.Start()
	}
	return &blobStream{output: bufio.NewReaderSize(pipe, 64<<10), err: err, close: func() {
		stop()
		_ = cat.Wait() // Each answer has had its own error.
	}}
}

// next reads "ID KIND SIZE\nCONTENT\n", or "NAME missing\n".
func (s *blobStream) next() (io.Reader, error) {
	var line []byte
	if s.err == nil {
		_, s.err = s.output.Discard(int(s.blob.N) + s.unread)
	}
	if s.err == nil {
		line, s.err = s.output.ReadBytes('\n')
	}
	if s.err != nil {
		return nil, failure(s.err, nil)
	}
	s.blob.N, s.unread = 0, 0
	header := bytes.Fields(line)
	size, notANumber := strconv.ParseInt(string(header[len(header)-1]), 10, 64)
	if notANumber != nil {
		return nil, fs.ErrNotExist
	}
	s.blob, s.unread = io.LimitedReader{R: s.output, N: size}, len("\n")
	if string(header[1]) != "blob" {
		return nil, fs.ErrNotExist
	}
	return &s.blob, nil
}
