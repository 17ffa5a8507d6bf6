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

// A Watch notices when a build would come out differently. It polls: file events
// miss folders that git replaces, do not cross into containers, and on macOS
// cost a descriptor for each of many thousand records.
type Watch struct {
	dir, churn string
	seen       string
}

// NewWatch starts to watch a workspace, and a churn file unless that is "".
func NewWatch(dir, churn string) *Watch {
	w := &Watch{dir: dir, churn: churn}
	w.seen = w.stamp()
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
		start := time.Now()
		if stamp := w.stamp(); stamp != w.seen {
			w.seen = stamp
			return true
		}
		pause = max(shortest, 10*time.Since(start)) // A long log must not keep a core busy.
	}
}

var endings = []string{".json", ".jsonl", ".yaml", ".yml", ".md"}

// stamp sums up the records' names, sizes and times, and the date, on which
// scopes come due. What cannot be read is for the build to report.
func (w *Watch) stamp() string {
	sum := sha256.New()
	note := func(file string) {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintln(sum, file, info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
	}
	fmt.Fprintln(sum, time.Now().UTC().Format(time.DateOnly))
	note(w.churn)
	_ = fs.WalkDir(os.DirFS(w.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, entry.IsDir() && !workspace.Reads(name):
			return fs.SkipDir
		case slices.Contains(endings, strings.ToLower(path.Ext(name))):
			note(filepath.Join(w.dir, name))
		}
		return nil
	})
	return string(sum.Sum(nil))
}
