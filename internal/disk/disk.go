// Package disk changes files in ways that survive a crash. It works below an
// [os.Root], so that a symbolic link cannot make it write anywhere else.
package disk

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"syscall"
)

// Fault is called before each step that changes the disk, and fails the step if
// it returns an error. Tests replace it, to simulate a full disk or a crash.
var Fault = func() error { return nil }

// Do runs steps in order, and stops at the first that fails.
func Do(steps ...func() error) error {
	for _, step := range steps {
		if err := Fault(); err != nil {
			return err
		}
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// Write creates or replaces a file, creates the folders above it, and syncs its content.
func Write(root *os.Root, name string, content []byte) error {
	return Copy(root, name, bytes.NewReader(content), 0o666)
}

// Copy is [Write] for content of any size. A new file gets these permissions, less the umask.
func Copy(root *os.Root, name string, content io.Reader, perm fs.FileMode) error {
	var f *os.File
	err := Do(
		func() error { return root.MkdirAll(path.Dir(name), 0o777) },
		func() (err error) { f, err = root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, perm); return err },
		func() error { _, err := io.Copy(f, content); return err },
		func() error { return f.Sync() },
	)
	if f != nil {
		err = errors.Join(err, f.Close())
	}
	return err
}

// Create creates a file that must not exist yet, and does not sync it. Use it
// only for files that can be generated again.
func Create(root *os.Root, name string, content []byte) error {
	var f *os.File
	err := Do(
		func() (err error) {
			// O_NONBLOCK has no effect on a regular file, and saves package os four system calls.
			f, err = root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, 0o666)
			return err
		},
		func() error { _, err := f.Write(content); return err },
	)
	if f != nil {
		err = errors.Join(err, f.Close())
	}
	return err
}

// Move renames a file, creating its new folder if needed, and syncs the change.
func Move(root *os.Root, from, to string) error {
	dir := path.Dir(to)
	if _, err := root.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		if err := errors.Join(Do(func() error { return root.MkdirAll(dir, 0o777) }), SyncDir(root, path.Dir(dir))); err != nil {
			return err
		}
	}
	if err := Do(func() error { return root.Rename(from, to) }); err != nil {
		return err
	}
	return SyncDir(root, dir)
}

// Remove deletes a file, or a folder with everything in it.
func Remove(root *os.Root, name string) error {
	return Do(func() error { return root.RemoveAll(name) })
}

// SyncDir makes the creation, renaming and removal of files in a folder survive a crash.
func SyncDir(root *os.Root, dir string) error {
	if runtime.GOOS == "windows" { // Windows cannot sync a folder, but its file system journals these changes.
		return nil
	}
	return Do(func() error {
		f, err := root.Open(dir)
		if err != nil {
			return err
		}
		return errors.Join(f.Sync(), f.Close())
	})
}

// RealPath returns the absolute path, with the symbolic links resolved in the part of it that exists.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

// Contains reports whether a path is the folder dir, or is below it. Neither need exist.
func Contains(dir, path string) bool {
	rel, err := filepath.Rel(RealPath(dir), RealPath(path))
	return err == nil && filepath.IsLocal(rel)
}
