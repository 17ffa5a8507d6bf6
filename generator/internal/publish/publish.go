// Package publish writes a site into a folder that may hold other people's
// files. It overwrites and removes only what its manifest says that it wrote.
package publish

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"sync/atomic"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/manifest"
)

// A File is one file of a site. Its content is made only as it is written, so
// that a site is never whole in memory.
type File struct {
	Path   string                    // slash-separated
	Render func(*bytes.Buffer) error // appends the content
}

// Static returns a file whose content is known already.
func Static(path string, content []byte) File {
	return File{path, func(b *bytes.Buffer) error {
		b.Write(content)
		return nil
	}}
}

// A Result counts what a build did to the folder.
type Result struct{ Written, Removed int }

// Write makes dir hold the files, rendering them on all cores. It leaves alone
// a file whose content is the same. It changes nothing if it would have to
// overwrite a file that rota did not write.
func Write(dir string, files []File) (Result, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Result{}, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Result{}, err
	}
	defer root.Close()

	wanted := pathsOf(files)
	out, err := inspect(root, wanted, nil)
	if err != nil {
		return Result{}, err
	}
	defer out.close()

	// The manifest lists each file from before it is created until after it is
	// removed, so the next build can clean up after one that was killed.
	if err := out.writeManifest(slices.Concat(wanted, out.stale)); err != nil {
		return Result{}, err
	}
	written, err := out.writeAll(files)
	if err != nil {
		return Result{}, err
	}
	if len(out.stale) == 0 {
		return Result{Written: written}, nil
	}
	removed := out.toRemove()
	if err := remove(root, removed); err != nil {
		return Result{}, err
	}
	return Result{written, len(removed)}, out.writeManifest(wanted)
}

func pathsOf(files []File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}

func (o *output) writeAll(files []File) (int, error) {
	for _, dir := range o.wantedFolders {
		if err := o.makeFolder(dir); err != nil {
			return 0, err
		}
	}
	var next, written atomic.Int64
	var workers errgroup.Group
	batches := spread(files, runtime.GOMAXPROCS(0))
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() error {
			defer next.Store(int64(len(batches))) // A worker that fails stops the rest.
			w := worker{output: o}
			for i := next.Add(1) - 1; i < int64(len(batches)); i = next.Add(1) - 1 {
				if err := w.writeBatch(batches[i]); err != nil {
					return err
				}
			}
			written.Add(int64(w.written))
			return nil
		})
	}
	err := workers.Wait()
	return int(written.Load()), err
}

// spread cuts a plan into batches, in the order for workers to take them. Neighbours in the plan
// read the same records, so they share a batch. But they also share a folder, which accepts
// one new file at a time. So the plan is cut into lanes, and each lane gives a batch in turn.
func spread(files []File, lanes int) (batches [][]File) {
	const mostPerBatch = 64
	size := min(max(len(files)/(mostPerBatch*lanes), 1), mostPerBatch)
	inOrder := slices.Collect(slices.Chunk(files, size))
	length := (len(inOrder) + lanes - 1) / lanes
	for turn := range length {
		for i := turn; i < len(inOrder); i += length {
			batches = append(batches, inOrder[i])
		}
	}
	return batches
}

// A worker writes files, one batch at a time.
type worker struct {
	*output
	contents, old bytes.Buffer
	written       int
}

// writeBatch renders several files before it writes them, because a system call
// between one page and the next would leave the processor's caches cold.
func (w *worker) writeBatch(files []File) error {
	const mostBytes = 256 << 10
	for len(files) > 0 {
		w.contents.Reset()
		var ends []int
		for len(ends) < len(files) && w.contents.Len() < mostBytes {
			file := files[len(ends)]
			if err := file.Render(&w.contents); err != nil {
				return fmt.Errorf("%s: %w", file.Path, err)
			}
			ends = append(ends, w.contents.Len())
		}
		start := 0
		for i, end := range ends {
			if err := w.write(files[i].Path, w.contents.Bytes()[start:end]); err != nil {
				return fmt.Errorf("%s: %w", files[i].Path, err)
			}
			start = end
		}
		files = files[len(ends):]
	}
	return nil
}

func (w *worker) write(file string, content []byte) error {
	dir, name := split(file)
	folder := w.folders[dir]
	_, exists := w.existing[file]
	if exists && holds(folder, name, content, &w.old) {
		return nil
	}
	w.written++
	switch {
	case w.stage != nil:
		return disk.Create(w.stagedFolders[dir], name, content)
	case exists:
		return replace(folder, name, content)
	}
	return disk.Create(folder, name, content)
}

// holds reports whether a file has this content. It reads into a buffer that can be used again.
func holds(folder *os.Root, name string, content []byte, buffer *bytes.Buffer) bool {
	// O_NONBLOCK has no effect on a regular file, and saves package os four system calls.
	file, err := folder.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	buffer.Reset()
	buffer.Grow(len(content) + bytes.MinRead)
	_, err = buffer.ReadFrom(io.LimitReader(file, int64(len(content))+1))
	return errors.Join(err, file.Close()) == nil && bytes.Equal(buffer.Bytes(), content)
}

// replace never writes into the old file, which a reader may have open or
// another folder may share by a hard link.
func replace(folder *os.Root, name string, content []byte) error {
	temp := name + manifest.TempSuffix
	if err := folder.Remove(temp); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := disk.Create(folder, temp, content); err != nil {
		return errors.Join(err, folder.Remove(temp))
	}
	return disk.Do(func() error { return folder.Rename(temp, name) })
}

// remove removes files in order, and then the folders that they leave empty.
func remove(root *os.Root, files []string) error {
	folders := map[string]bool{}
	for _, file := range files {
		if err := disk.Do(func() error { return root.Remove(file) }); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		folders[path.Dir(file)] = true
	}
	for dir := range folders {
		// Removing a folder fails unless it is empty, which is just what is wanted.
		for dir != "." && root.Remove(dir) == nil {
			dir = path.Dir(dir)
		}
	}
	return nil
}
