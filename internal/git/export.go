package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// Export writes the regular files that the wanted folders had at ref into the
// folder dest. It reads blobs, because "git archive" obeys export-ignore.
func (r Repo) Export(ctx context.Context, ref, dest string, wanted func(dir string) bool) error {
	commit, err := r.Commit(ctx, ref)
	if err != nil {
		return err
	}
	entries, err := r.listTree(ctx, path.Clean, commit)
	if err != nil {
		return err
	}
	var paths []string
	var ids strings.Builder
	for _, file := range slices.Sorted(maps.Keys(entries)) {
		if entries[file].Regular() && wanted(path.Dir(file)) {
			paths = append(paths, file)
			ids.WriteString(entries[file].ID + "\n")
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
			_ = cat.Wait() // Its error would only say that it was killed.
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
