package serve

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/generator/workspace"
)

// A Watch notices when the inputs of a build change. It polls, because file events miss
// folders that git replaces, do not reach into containers, and on macOS need a file
// descriptor for each of many thousands of records.
type Watch struct {
	dir, churn string
	now        func() time.Time
	lastDigest string
}

// NewWatch starts to watch a workspace, and a churn file unless that is "".
func NewWatch(dir, churn string, now func() time.Time) *Watch {
	w := &Watch{dir: dir, churn: churn, now: now}
	w.lastDigest = w.digest()
	return w
}

// wait returns true after a change, or false once ctx ends.
func (w *Watch) wait(ctx context.Context) bool {
	const shortest = 200 * time.Millisecond
	for pause := shortest; ; {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pause):
		}
		start := w.now()
		if digest := w.digest(); digest != w.lastDigest {
			w.lastDigest = digest
			return true
		}
		pause = max(shortest, 10*w.now().Sub(start)) // A long log must not keep a core busy.
	}
}

var extensions = []string{".json", ".jsonl", ".yaml", ".yml", ".md"}

// digest hashes the records' names, sizes and times, and also the date, because
// scopes become due as days pass. It skips unreadable files, which the build reports.
func (w *Watch) digest() string {
	sum := sha256.New()
	add := func(file string) {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintln(sum, file, info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
	}
	fmt.Fprintln(sum, w.now().UTC().Format(time.DateOnly))
	add(w.churn)
	_ = fs.WalkDir(os.DirFS(w.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, entry.IsDir() && !workspace.Reads(name):
			return fs.SkipDir
		case slices.Contains(extensions, strings.ToLower(path.Ext(name))):
			add(filepath.Join(w.dir, name))
		}
		return nil
	})
	return string(sum.Sum(nil))
}
