package serve

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/internal/source"
)

// A Watch notices when the inputs of a build change. It polls, because file events miss
// folders that git replaces, do not reach into containers, and on macOS need a file
// descriptor for each of many thousands of records.
type Watch struct {
	dir, top   string   // the workspace, and the top of its repository
	others     []string // the files outside the workspace that a build reads
	now        func() time.Time
	lastDigest string
}

// NewWatch starts to watch a workspace, the repository around it, and a churn file unless that is "".
func NewWatch(ctx context.Context, dir, churn string, now func() time.Time) *Watch {
	w := &Watch{dir: dir, now: now}
	w.top, _ = source.Top(ctx, dir)
	w.others, _ = git.Above(dir).FetchFiles(ctx) // A workspace needs no repository.
	w.others = append(w.others, churn)
	for _, file := range append(owners.Inputs(), ".mailmap") {
		w.others = append(w.others, filepath.Join(w.top, file))
	}
	w.lastDigest = w.digest(ctx)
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
		if digest := w.digest(ctx); digest != w.lastDigest {
			w.lastDigest = digest
			return ctx.Err() == nil
		}
		pause = max(shortest, 10*w.now().Sub(start)) // A long log must not keep a core busy.
	}
}

// digest hashes the names, sizes and times of a build's inputs, and also the date, because
// scopes become due as days pass. It skips unreadable files, which the build reports.
func (w *Watch) digest(ctx context.Context) string {
	sum := sha256.New()
	fmt.Fprintln(sum, w.now().UTC().Format(time.DateOnly))
	for _, file := range w.others {
		describe(sum, file)
	}
	w.describeWorkspace(sum)
	w.describeRepository(ctx, sum)
	return string(sum.Sum(nil))
}

var extensions = []string{".json", ".jsonl", ".yaml", ".yml", ".md"}

func (w *Watch) describeWorkspace(sum io.Writer) {
	entries, _ := os.ReadDir(w.dir)
	for _, entry := range entries {
		if !workspace.Reads(entry.Name()) {
			if slices.Contains(extensions, strings.ToLower(path.Ext(entry.Name()))) {
				describe(sum, filepath.Join(w.dir, entry.Name()))
			}
			continue
		}
		// Any file counts here, since a standard's fixture can be of any kind. The folder itself may be a link.
		_ = fs.WalkDir(os.DirFS(w.dir), entry.Name(), func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				describe(sum, filepath.Join(w.dir, name))
			}
			return nil
		})
	}
}

// describeRepository covers HEAD, which churn goes by, and the files that there are. Only sign-offs go by what is in them.
func (w *Watch) describeRepository(ctx context.Context, sum io.Writer) {
	dir, _ := filepath.Abs(w.dir) // Without a working folder nothing could be opened either.
	status, changed, _ := git.Above(dir).Status(ctx, filepath.Base(dir))
	fmt.Fprintln(sum, status)
	if _, err := os.Stat(filepath.Join(dir, "signoffs")); err == nil {
		for _, file := range changed {
			describe(sum, filepath.Join(w.top, file))
		}
	}
}

func describe(sum io.Writer, file string) {
	if info, err := os.Stat(file); err == nil {
		fmt.Fprintln(sum, file, info.Size(), info.Mode(), info.ModTime().UnixNano())
	}
}
