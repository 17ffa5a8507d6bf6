package disk

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/rota/rota/rules"
)

// LockOf returns a folder's lock, which the system releases if we die. It
// is on the folder itself, so there is no lock file for git to pick up.
func LockOf(dir string) *flock.Flock {
	if runtime.GOOS == "windows" { // It cannot lock a folder.
		dir, _ = filepath.Abs(dir)
		return flock.New(filepath.Join(os.TempDir(), "rota-"+rules.Digest(strings.ToLower(dir))[:16]+".lock"))
	}
	return flock.New(dir, flock.SetFlag(os.O_RDONLY))
}

// Lock waits until nobody else holds a folder's lock, and takes it.
func Lock(ctx context.Context, dir string) (unlock func() error, err error) {
	lock := LockOf(dir)
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	return lock.Unlock, nil
}
