// Package generator builds the static site of an audited history. It runs no
// command, writes no record, and makes the same bytes from the same history.
package generator

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"path"
	"slices"
	"sync"

	"github.com/rota/rota/generator/internal/export"
	"github.com/rota/rota/generator/internal/page"
	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/generator/internal/snippet"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/unscoped"
	"github.com/rota/rota/rules/audit"
)

// Options adjust a build.
type Options struct {
	// Churn is how much each scope has changed since its last run, by scope id.
	// See [audit.History.NextPick] for a scope that is missing from it.
	Churn map[string]float64
	// Public makes a site that counts findings, but shows no detail of any finding.
	Public bool
	// Unscoped are the project's files that are in no scope. Nil means that
	// this is unknown, and an empty list that there are none.
	Unscoped []string
	// Folder holds the workspace, and CatalogFile is its catalog. findings.sarif
	// needs both, as slash-separated paths from the top of the repository. By
	// default they are the top itself, and .review/catalog.yaml in the Folder.
	Folder, CatalogFile string
	// Owners gives the owners of a file, whose path is as the records have it. It may be
	// called concurrently. If it is nil or gives none, a finding has the owner of its scope.
	Owners func(path string) []string
	// Repository gives the code that findings' pages show if rota.yaml has "snippets: true".
	// If it is nil, they say that there is no history.
	Repository Repository
}

// A Repository reads the git history of what was reviewed. Paths are from its top. A revision is the id of a commit
// or a tree, perhaps shortened, or "ID^" for a commit's first parent. The methods may be called concurrently.
type Repository interface {
	// Files yields, for each "REVISION:PATH" in turn, the file's content or why there is none. The
	// error is [io/fs.ErrNotExist] if the revision is known, and has no such file.
	Files(names []string) iter.Seq2[io.Reader, error]
	// Renames returns the old and the new path of each renaming of some files, under any of their
	// names, in the history between some commits. It fails if that history is not whole.
	Renames(paths, commits []string) ([][2]string, error)
	// RenamesBy returns the old and the new path of each file that one of the commits renames, against its first parent.
	RenamesBy(commits []string) ([][2]string, error)
}

// A Result says what a build did.
type Result struct {
	Files   int // in the site
	Written int // those that were new or had changed
	Removed int // those of an earlier build that the site no longer has
}

// RunPath returns the path of a run's page within a site.
//
// Deprecated: For rota's own use.
func RunPath(runID string) string { return permalink.Run(runID) }

// Build writes the site into the folder out. It overwrites and removes only
// what an earlier build wrote there, and fails if someone else's file is in the
// way.
func Build(h *audit.History, out string, options Options) (Result, error) {
	b, err := newBuild(h, options)
	if err != nil {
		return Result{}, err
	}
	defer b.readCode()()
	files, err := assets()
	if err != nil {
		return Result{}, err
	}
	if files, err = page.Append(append(files, b.otherFiles()...), b.input); err != nil {
		return Result{}, err
	}
	files = finish(files, options.Public)
	result, err := publish.Write(out, files)
	if err != nil {
		return Result{}, cannotWrite(out, err)
	}
	return Result{Files: len(files), Written: result.Written, Removed: result.Removed}, nil
}

func cannotWrite(out string, err error) error {
	return fmt.Errorf("cannot write the site to %s: %w", out, err)
}

// A build is what the files of one site are made from.
type build struct {
	options Options
	input   page.Input
	tallies export.Tallies
}

func newBuild(h *audit.History, options Options) (*build, error) {
	if h == nil {
		return nil, errors.New("there is no history to build a site from; fix the problems that the audit reported")
	}
	for id, churn := range options.Churn {
		if churn < 0 || math.IsNaN(churn) || math.IsInf(churn, 0) {
			return nil, fmt.Errorf("the churn of %q is %v, but must be a number of at least 0", id, churn)
		}
	}
	options.CatalogFile = cmp.Or(options.CatalogFile, path.Join(options.Folder, ".review/catalog.yaml"))
	b := &build{options: options, tallies: export.TalliesOf(h, options.Owners)}
	// The pick needs the full history. It holds only counts, so it is safe to publish.
	b.input = page.Input{
		History: h, Next: h.NextPick(options.Churn), Unscoped: options.Unscoped, Owners: options.Owners, Public: options.Public,
		BaseURL: h.Config().BaseURL, Workspace: path.Dir(options.CatalogFile),
	}
	if options.Public {
		b.tallies = b.tallies.Public()
	}
	return b, nil
}

// readCode starts to read the code of the findings, if the site shows any. That goes on while the other pages are made.
func (b *build) readCode() (wait func()) {
	var reading sync.WaitGroup
	if h := b.input.History; h.Config().Snippets && !b.options.Public {
		var code map[*audit.Finding]snippet.Code
		reading.Go(func() { code = snippet.Read(h, b.options.Repository, b.options.Folder) })
		b.input.Code = func(f *audit.Finding) snippet.Code {
			reading.Wait()
			return code[f]
		}
	}
	return reading.Wait
}

// otherFiles returns the badges and the exports.
func (b *build) otherFiles() []publish.File {
	h, in := b.input.History, b.input
	files := badges(h) // They need the full history, and hold only counts.
	// A public site has two allow-lists: this one of what is read, and [finish]'s of what is written.
	if in.Public {
		h = h.Public()
	}
	paths := export.Paths{Folder: b.options.Folder, Catalog: b.options.CatalogFile, BaseURL: in.BaseURL}
	status := func(out *bytes.Buffer) error {
		return export.Status(out, h, in.Next, unscoped.Count(in.Unscoped), b.tallies)
	}
	return append(files,
		publish.File{Path: permalink.Status, Render: status},
		publish.File{Path: permalink.CSV, Render: func(out *bytes.Buffer) error { return export.CSV(out, h, in.Owners, in.BaseURL) }},
		publish.File{Path: permalink.SARIF, Render: func(out *bytes.Buffer) error { return export.SARIF(out, h, paths) }},
	)
}

// finish returns the files as they are to be written.
func finish(files []publish.File, public bool) []publish.File {
	if public {
		files = slices.DeleteFunc(files, func(f publish.File) bool { return !permalink.Public(f.Path) })
	}
	markScripts(files)
	return files
}
