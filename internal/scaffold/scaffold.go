// Package scaffold does the work of rota init. It divides a repository into scopes,
// or takes the examples of a pack, and creates a workspace and a CI file. It asks
// git about the repository, sees whether its tools start, and never overwrites a file.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/detect"
	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/presets"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Options say what [Init] writes.
type Options struct {
	Dir  string    // the workspace
	Pack string    // the file of a pack, whose examples are written instead of a plan; may be ""
	CI   CI        // no CI file is written if its Service is ""
	Now  time.Time // the audit is as of this time, or of the log's as_of if that is later
}

// A Result is what [Init] wrote, and what the user still has to do.
type Result struct {
	Name    string // the name of the workspace's folder
	Created bool   // false if the workspace existed, and only a CI file was asked for
	Plan    Plan   // empty unless the repository was divided into scopes
	CIFile  CIFile // empty unless one was asked for

	Tools    []Tool   // those of the plan's checks
	NoPreset []string // the project's linters that have no preset
	Notes    []string // what could not be taken from the project's files, as sentences

	Ignored       []string // paths of records that git would ignore
	SiteTaken     bool     // ./site exists, and rota did not build it
	OwnRepository bool     // the workspace is a git checkout of its own
}

// An initializer holds the state of one call of [Init].
type initializer struct {
	Options
	Result
	root   string // the folder that holds the workspace
	top    string // the top folder of the repository
	prefix string // root's path from top, as git gives it

	files   []string        // those below root, once readProject has run
	project *detect.Project // the same
}

// Init creates a workspace, or adds a CI file to one that exists. If the workspace
// fails the audit, it writes nothing and returns a [store.AuditError].
func Init(ctx context.Context, options Options) (Result, error) {
	in := &initializer{Options: options}
	if err := in.locate(ctx); err != nil {
		return Result{}, err
	}
	records, err := workspace.Open(in.Dir)
	switch {
	case err == nil && (in.CI.Service == "" || in.Pack != ""):
		const advice = "edit its catalog, or add a CI job with rota init --ci github|gitlab"
		err = fmt.Errorf("%s is a workspace already, and init overwrites nothing; %s", in.Dir, advice)
	case err == nil:
		err = in.prepare(ctx, records)
	case errors.Is(err, workspace.ErrNoCatalog):
		err = in.create(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	if in.CI.Service != "" {
		if err := in.CIFile.create(in.top); err != nil {
			return Result{}, fmt.Errorf("the workspace is ready, but the CI file could not be written: %w", err)
		}
	}
	if in.Created && in.Pack == "" && in.CI.RecordsBranch == "" {
		// Patterns such as runs/ are common in .gitignore, and would commit a log without its runs.
		in.Ignored = git.In(in.root).Ignored(ctx, in.Name+"/log.json", in.Name+"/runs/RR-1.json", in.Name+"/evidence/RR-1.json")
	}
	in.SiteTaken = exists("site") && !exists("site", siteMarker)
	in.OwnRepository = exists(in.Dir, ".git")
	return in.Result, nil
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// locate finds the repository, and checks the name of the records branch.
func (in *initializer) locate(ctx context.Context) error {
	dir, err := filepath.Abs(in.Dir)
	if err != nil {
		return err
	}
	in.root, in.Name = disk.RealPath(filepath.Dir(dir)), filepath.Base(dir)
	if in.Pack != "" && in.CI.Service == "" {
		return nil // Examples need no repository.
	}
	repo := git.In(in.root)
	in.prefix, err = repo.Prefix(ctx)
	if errors.Is(err, git.ErrNoRepository) {
		return fmt.Errorf("%s is not in a git repository; run git init there, or name a workspace in one with -C DIR", in.root)
	} else if err != nil {
		return err
	}
	in.top = filepath.Join(in.root, strings.Repeat("../", strings.Count(in.prefix, "/")))
	switch branch := in.CI.RecordsBranch; {
	case branch == "":
	case !repo.IsBranchName(ctx, branch):
		return fmt.Errorf("--records-branch is %q, which is not a valid name for a git branch", branch)
	case branch == repo.Branch(ctx):
		return fmt.Errorf("--records-branch is %q, which holds the code; name a separate branch for the records, or omit the flag", branch)
	}
	return nil
}

func (in *initializer) create(ctx context.Context) error {
	if err := store.RequireEmpty(in.Dir); errors.Is(err, store.ErrInTheWay) {
		return fmt.Errorf("%w, and init overwrites nothing; name a new folder with -C DIR", err)
	} else if err != nil {
		return err
	}
	var files Files
	var err error
	if in.Pack != "" {
		files, err = unpackFile(in.Pack)
	} else {
		files, err = in.propose(ctx)
	}
	if err != nil {
		return err
	}
	// The audit reads a copy, because Windows cannot move a folder that is open.
	temp, err := os.MkdirTemp("", "rota-init-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp) //nolint:errcheck // A leftover temporary folder changes no result.
	draft := filepath.Join(temp, "copy")
	if err := store.Create(draft, files); err != nil {
		return err
	}
	records, err := workspace.Open(draft)
	if err != nil {
		return err
	}
	if err := in.prepare(ctx, records); err != nil {
		return err
	}
	in.Created = true
	return store.Create(in.Dir, files)
}

// propose makes a plan for the repository, and returns the files of its workspace.
func (in *initializer) propose(ctx context.Context) (Files, error) {
	here := git.In(in.root)
	repo := Repository{Title: filepath.Base(in.top), URL: here.WebAddress(ctx), Workspace: in.Name}
	if repo.URL != "" {
		repo.Title = path.Base(repo.URL)
	}
	repo.Title = path.Join(repo.Title, in.prefix)

	if err := in.readProject(ctx); err != nil {
		return nil, err
	}
	generated, err := here.Generated(ctx, in.files)
	if err != nil {
		return nil, err
	}
	repo.Files = classify(os.DirFS(in.root), in.files, generated)
	repo.Owners = readOwners(in.top, in.prefix, repo.URL)
	names, found := []string{"todos", "links"}, rules.Config{Checks: map[string]rules.CheckConfig{}}
	for _, c := range in.project.Checks {
		names, found.Checks[c.Name] = append(names, c.Name), c.Config
	}
	for _, name := range names {
		c, err := check.Resolve(name, found)
		if err != nil {
			return nil, err
		}
		repo.Checks = append(repo.Checks, c)
	}

	plan, err := Propose(repo)
	if err != nil {
		const hint = "ignored, vendored, generated and binary files do not count; add a file, then run rota init again"
		return nil, fmt.Errorf("%s has %w: %s", in.root, err, hint)
	}
	maps.Copy(plan.Config.Checks, found.Checks)
	in.Plan, in.NoPreset, in.Notes = *plan, in.project.NoPreset, in.project.Notes
	if in.Tools, err = in.startTools(ctx, in.project.Checks, in.files); err != nil {
		return nil, err
	}
	files, err := plan.Files()
	for tool, settings := range presets.Hide().Workspace {
		for name, text := range settings {
			if in.project.Uses(tool) {
				files[name] = []byte(text)
			}
		}
	}
	return files, err
}

// readProject lists the files and finds the tools that they name, unless it has done so before.
func (in *initializer) readProject(ctx context.Context) error {
	if in.project != nil {
		return nil
	}
	repo := git.In(in.root)
	worktree, err := repo.Worktree(ctx)
	if err != nil {
		return err
	}
	in.files = slices.DeleteFunc(worktree.Files, repo.Installed(ctx, worktree.Changed).Holds)
	in.project = detect.Read(os.DirFS(in.top), in.prefix, in.files)
	return nil
}

// prepare audits the workspace and works out its CI file. It writes nothing, so that
// init leaves nothing behind if either step fails.
func (in *initializer) prepare(ctx context.Context, records *rules.Records) error {
	asOf := in.Now
	if log := records.Log.Valid(); log != nil && log.AsOf.UTC().After(asOf) {
		asOf = log.AsOf.UTC()
	}
	history, problems, err := audit.Run(records, audit.Options{AsOf: asOf, SpansOnly: true})
	switch {
	case err != nil:
		return err
	case !audit.Passes(problems, false):
		return &store.AuditError{Problems: problems}
	case in.CI.Service == "":
		return nil
	case history.Schedule() == nil:
		return fmt.Errorf("%s has no schedule, so a CI job would run nothing; add one (rota schema schedule prints its format)", in.Dir)
	}
	if err := in.readProject(ctx); err != nil {
		return err
	}
	in.CIFile, err = newJob(in.CI, in.prefix+in.Name, history, in.project).file(in.top)
	return err
}
