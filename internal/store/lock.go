package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/pending"
)

// exclusively calls do with no other writer, and no reader, in the workspace.
func exclusively(ctx context.Context, dir string, do func(*os.Root) error) (err error) {
	unlock, err := disk.Lock(ctx, dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return do(root)
}

// RLock keeps writers out of a workspace until release is called, so that a
// reader sees it before a write or after it. Readers do not block each other.
func RLock(dir string) (release func()) {
	l := disk.LockOf(dir)
	// A folder that cannot be locked has no writer, since a writer needs the lock.
	if l.RLock() != nil {
		return func() {}
	}
	return func() { _ = l.Unlock() } // It is released when we exit, at the latest.
}

// stateOf tells one state of a workspace from another without reading it. It is
// the "compare" of compare-and-set: every write adds a file or lengthens the log.
func stateOf(dir string) string {
	sum := sha256.New()
	top, _ := os.ReadDir(dir) // Reading the workspace will say what is wrong with it.
	for _, entry := range top {
		switch name := entry.Name(); {
		case name == pending.Dir, name == "runs", name == "evidence": // These count only once the log names them.
		case !entry.IsDir():
			if info, err := entry.Info(); err == nil {
				fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano())
			}
		case workspace.Reads(name):
			files, _ := os.ReadDir(filepath.Join(dir, name))
			for _, file := range files {
				fmt.Fprintln(sum, name, file.Name())
			}
		}
	}
	return string(sum.Sum(nil))
}
