package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
)

// Export writes the regular files that the wanted folders had at ref into the
// folder dest. It reads blobs, since "git archive" obeys export-ignore.
func (r Repo) Export(ctx context.Context, ref, dest string, wanted func(dir string) bool) error {
	commit, err := r.Commit(ctx, ref)
	if err != nil {
		return err
	}
	tree, err := r.output(ctx, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return err
	}
	var paths []string
	var ids strings.Builder
	for entry := range strings.SplitSeq(tree, "\x00") {
		// "MODE TYPE ID\tPATH", where a regular file's mode is 100644 or 100755.
		if about, file, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, "100") && wanted(path.Dir(file)) {
			paths = append(paths, file)
			ids.WriteString(strings.Fields(about)[2] + "\n")
		}
	}

	root, err := os.OpenRoot(dest)
	if err != nil {
		return err
	}
	defer root.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cat := r.command(ctx, "cat-file", "--batch")
	cat.Stdin = strings.NewReader(ids.String())
	pipe, err := cat.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cat.Start(); err != nil {
		return err
	}
	blobs := bufio.NewReader(pipe)
	for _, file := range paths {
		if err := copyBlob(root, file, blobs); err != nil {
			stop()
			_ = cat.Wait() // It was killed, which says nothing more.
			return fmt.Errorf("reading %s from git: %w", file, err)
		}
	}
	return cat.Wait()
}

// copyBlob reads "ID blob SIZE\nCONTENT\n".
func copyBlob(root *os.Root, file string, blobs *bufio.Reader) error {
	var id string
	var size int64
	if _, err := fmt.Fscanf(blobs, "%s blob %d\n", &id, &size); err != nil {
		return err
	}
	if err := root.MkdirAll(path.Dir(file), 0o700); err != nil {
		return err
	}
	f, err := root.Create(file)
	if err != nil {
		return err
	}
	if _, err = io.CopyN(f, blobs, size); err == nil {
		_, err = blobs.Discard(1)
	}
	return errors.Join(err, f.Close())
}
