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

	"github.com/rota/rota/generator/internal/badge"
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
	if h == nil {
		return Result{}, errors.New("there is no history to build a site from; fix the problems that the audit reported")
	}
	for id, churn := range options.Churn {
		if churn < 0 || math.IsNaN(churn) || math.IsInf(churn, 0) {
			return Result{}, fmt.Errorf("the churn of %q is %v, but must be a number of at least 0", id, churn)
		}
	}
	options.CatalogFile = cmp.Or(options.CatalogFile, path.Join(options.Folder, ".review/catalog.yaml"))
	input := page.Input{
		History: h, Unscoped: options.Unscoped, Owners: options.Owners, Public: options.Public, Workspace: path.Dir(options.CatalogFile),
	}
	if h.Config().Snippets && !options.Public {
		// The code is read while the other pages are made.
		var code map[*audit.Finding]snippet.Code
		var reading sync.WaitGroup
		reading.Go(func() { code = snippet.Read(input.History, options.Repository, options.Folder) })
		defer reading.Wait()
		input.Code = func(f *audit.Finding) snippet.Code {
			reading.Wait()
			return code[f]
		}
	}
	files, err := assets()
	if err != nil {
		return Result{}, err
	}
	// The pick and the badges need the full history. They hold only counts, so they are safe to publish.
	next := h.NextPick(options.Churn)
	files = append(files, badges(h)...)

	// A public site has two allow-lists: of what is read, and of what is written.
	input.Next = next
	tallies := export.TalliesOf(h, options.Owners)
	if options.Public {
		h, tallies = h.Public(), tallies.Public()
	}
	files = append(files, exports(h, next, tallies, options)...)
	files, err = page.Append(files, input)
	if err != nil {
		return Result{}, err
	}
	if options.Public {
		files = slices.DeleteFunc(files, func(f publish.File) bool { return !permalink.Public(f.Path) })
	}

	markScripts(files)
	result, err := publish.Write(out, files)
	if err != nil {
		return Result{}, fmt.Errorf("cannot write the site to %s: %w", out, err)
	}
	return Result{Files: len(files), Written: result.Written, Removed: result.Removed}, nil
}

func badges(h *audit.History) (files []publish.File) {
	add := func(path string, b badge.Badge) {
		files = append(files, publish.File{Path: path + ".svg", Render: b.SVG}, publish.File{Path: path + ".json", Render: b.JSON})
	}
	add(permalink.CoverageBadge, badge.Coverage(h))
	add(permalink.FindingsBadge, badge.Findings(h))
	if page.ShowsProofs(h) {
		add(permalink.FeaturesBadge, badge.Features(h))
	}
	signs := page.HasSignoffs(h)
	for _, scope := range h.Scopes() {
		add(permalink.ScopeBadge(scope.ID), badge.Scope(h, scope))
		if signs {
			add(permalink.SignoffBadge(scope.ID), badge.Signoff(h, scope))
		}
	}
	return files
}

func exports(h *audit.History, next audit.NextPick, tallies export.Tallies, o Options) []publish.File {
	paths := export.Paths{Folder: o.Folder, Catalog: o.CatalogFile}
	status := func(b *bytes.Buffer) error { return export.Status(b, h, next, unscoped.Count(o.Unscoped), tallies) }
	return []publish.File{
		{Path: permalink.Status, Render: status},
		{Path: permalink.CSV, Render: func(b *bytes.Buffer) error { return export.CSV(b, h, o.Owners) }},
		{Path: permalink.SARIF, Render: func(b *bytes.Buffer) error { return export.SARIF(b, h, paths) }},
	}
}
