package store

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/rota/rota/rules"
)

// lockOf returns the workspace's lock, which the system releases if we die. It
// is on the folder itself, so there is no lock file for git to pick up.
func lockOf(dir string) *flock.Flock {
	if runtime.GOOS == "windows" { // It cannot lock a folder.
		dir, _ = filepath.Abs(dir)
		return flock.New(filepath.Join(os.TempDir(), "rota-"+rules.Digest(strings.ToLower(dir))[:16]+".lock"))
	}
	return flock.New(dir, flock.SetFlag(os.O_RDONLY))
}

// lock waits until it is the only one at the workspace.
func lock(ctx context.Context, dir string) (unlock func() error, err error) {
	l := lockOf(dir)
	if _, err := l.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	return l.Unlock, nil
}

// RLock keeps writers out of a workspace until release is called, so that a
// reader sees it before a write or after it. Readers do not hinder each other.
func RLock(dir string) (release func()) {
	l := lockOf(dir)
	// A folder that cannot be locked has no writer, for they would fail to.
	if l.RLock() != nil {
		return func() {}
	}
	return func() { _ = l.Unlock() } // It is released when we exit, at the latest.
}
