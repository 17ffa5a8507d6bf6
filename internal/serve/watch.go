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
	"github.com/rota/rota/internal/portfolio"
	"github.com/rota/rota/internal/source"
)

// A Watch notices when the inputs of a build change. It polls, because file events miss
// folders that git replaces, do not reach into containers, and on macOS need a file
// descriptor for each of many thousands of records.
type Watch struct {
	describe   func(ctx context.Context, sum io.Writer) // writes what tells one state of the inputs from another
	now        func() time.Time
	lastDigest string
}

func newWatch(ctx context.Context, now func() time.Time, describe func(context.Context, io.Writer)) *Watch {
	w := &Watch{describe: describe, now: now}
	w.lastDigest = w.digest(ctx)
	return w
}

// NewWatch starts to watch a workspace, the repository around it, and a churn file unless that is "".
func NewWatch(ctx context.Context, dir, churn string, now func() time.Time) *Watch {
	in := inputsOf(ctx, dir)
	in.others = append(in.others, churn)
	return newWatch(ctx, now, in.describe)
}

// fetchEvery is how often a portfolio is built again for the sake of its remote projects, which cannot be watched.
const fetchEvery = 10 * time.Minute

// NewPortfolioWatch starts to watch a portfolio's file, and the workspaces on this machine that it lists at the time.
func NewPortfolioWatch(ctx context.Context, file string, now func() time.Time) *Watch {
	start, known := now(), map[string]*inputs{}
	return newWatch(ctx, now, func(ctx context.Context, sum io.Writer) {
		describe(sum, file)
		listed, err := portfolio.Read(file)
		if err != nil { // The build reports it.
			return
		}
		local, fetches := listed.Workspaces()
		if fetches {
			fmt.Fprintln(sum, int(now().Sub(start)/fetchEvery))
		}
		for _, dir := range local {
			if known[dir] == nil {
				known[dir] = inputsOf(ctx, dir)
			}
			known[dir].describe(ctx, sum)
		}
	})
}

// inputs are what the build of one workspace reads.
type inputs struct {
	dir, top string   // the workspace, and the top of its repository
	others   []string // the files outside the workspace
}

func inputsOf(ctx context.Context, dir string) *inputs {
	in := &inputs{dir: dir}
	in.top, _ = source.Top(ctx, dir)
	in.others, _ = git.Above(dir).FetchFiles(ctx) // A workspace needs no repository.
	for _, file := range append(owners.Inputs(), ".mailmap") {
		in.others = append(in.others, filepath.Join(in.top, file))
	}
	return in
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
	w.describe(ctx, sum)
	return string(sum.Sum(nil))
}

func (in *inputs) describe(ctx context.Context, sum io.Writer) {
	for _, file := range in.others {
		describe(sum, file)
	}
	in.describeWorkspace(sum)
	in.describeRepository(ctx, sum)
}

var extensions = []string{".json", ".jsonl", ".yaml", ".yml", ".md"}

func (in *inputs) describeWorkspace(sum io.Writer) {
	entries, _ := os.ReadDir(in.dir)
	for _, entry := range entries {
		if !workspace.Reads(entry.Name()) {
			if slices.Contains(extensions, strings.ToLower(path.Ext(entry.Name()))) {
				describe(sum, filepath.Join(in.dir, entry.Name()))
			}
			continue
		}
		// Any file counts here, since a standard's fixture can be of any kind. The folder itself may be a link.
		_ = fs.WalkDir(os.DirFS(in.dir), entry.Name(), func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				describe(sum, filepath.Join(in.dir, name))
			}
			return nil
		})
	}
}

// describeRepository covers HEAD, which churn goes by, and the files that there are. Only sign-offs go by what is in them.
func (in *inputs) describeRepository(ctx context.Context, sum io.Writer) {
	dir, _ := filepath.Abs(in.dir) // Without a working folder nothing could be opened either.
	status, changed, _ := git.Above(dir).Status(ctx, filepath.Base(dir))
	fmt.Fprintln(sum, status)
	if _, err := os.Stat(filepath.Join(dir, "signoffs")); err == nil {
		for _, file := range changed {
			describe(sum, filepath.Join(in.top, file))
		}
	}
}

func describe(sum io.Writer, file string) {
	if info, err := os.Stat(file); err == nil {
		fmt.Fprintln(sum, file, info.Size(), info.Mode(), info.ModTime().UnixNano())
	}
}
