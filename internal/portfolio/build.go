package portfolio

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/site"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// How many projects are at each step at once. Fetching mostly waits, while each build holds a history in memory.
const (
	mostFetches = 8
	mostBuilds  = 4
)

// Options adjust a build.
type Options struct {
	Out     string
	Hidden  bool          // if Out is new, keep it out of git status
	Cache   string        // the folder for the clones
	Timeout time.Duration // for fetching a project, and again for reading its history

	Strict, Public bool
	KeepGoing      bool // publish even if a project fails

	// AsOf chooses the time to evaluate a project as of, and may warn of it.
	AsOf func(*rules.Records) (time.Time, []string)
}

// A Failure says at which step a project failed. It is published, so it has no details.
type Failure string

// The failures.
const (
	NotFetched  Failure = "it could not be fetched"
	NotRead     Failure = "its records could not be read"
	FailedAudit Failure = "it failed its audit"
	NotBuilt    Failure = "its site could not be built"
)

// An Outcome is what became of one project.
type Outcome struct {
	Name      string
	Workspace string // as messages name it
	Problems  []audit.Problem
	Warnings  []string
	Failure   Failure // "" if there was none
	Err       error   // its details, unless the Problems have them
}

// A Report is the result of a build.
type Report struct {
	Outcomes []Outcome         // in the order of the file
	Built    *generator.Result // nil if nothing was published
}

// Failed returns the outcomes of the projects that failed.
func (r Report) Failed() []Outcome {
	return slices.DeleteFunc(slices.Clone(r.Outcomes), func(o Outcome) bool { return o.Failure == "" })
}

type builder struct {
	Options
	file      *File
	site      *generator.Portfolio
	builds    chan struct{} // has a value for each build that is going on
	auditOnly atomic.Bool   // a project has failed, so nothing will be published
}

// Build audits every project, and publishes the site if all pass, or if it is to keep going and one does.
// An error is not about one project.
func Build(ctx context.Context, f *File, o Options) (report Report, err error) {
	if err := f.keepApart(o); err != nil {
		return report, err
	}
	if _, err := os.Lstat(o.Out); errors.Is(err, fs.ErrNotExist) {
		defer func() {
			if report.Built == nil {
				_ = os.Remove(o.Out) // This fails unless it is still empty.
			}
		}()
	} else {
		o.Hidden = false
	}
	b := &builder{Options: o, file: f, builds: make(chan struct{}, min(runtime.GOMAXPROCS(0), mostBuilds))}
	options := generator.PortfolioOptions{Title: f.Title, BaseURL: f.BaseURL, Public: o.Public, Snippets: f.Snippets}
	if b.site, err = generator.NewPortfolio(ctx, o.Out, options); err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, b.site.Close()) }()

	outcomes := b.addAll(ctx)
	if ctx.Err() != nil {
		return report, fmt.Errorf("stopped, so %s was not changed", o.Out)
	}
	report.Outcomes = outcomes
	if b.auditOnly.Load() || len(report.Failed()) == len(outcomes) { // An expired token must not empty the site.
		return report, nil
	}
	report.Built, err = b.publish(outcomes)
	return report, err
}

func (b *builder) addAll(ctx context.Context) []Outcome {
	outcomes := make([]Outcome, len(b.file.Projects))
	var workers errgroup.Group
	workers.SetLimit(mostFetches)
	firstNames := map[Project]string{} // by source
	for i, p := range b.file.Projects {
		o, source := &outcomes[i], p.source()
		o.Name = p.Name
		if first, listed := firstNames[source]; listed {
			o.Warnings = []string{"it has the same workspace as " + first + ", so the totals count that twice"}
		} else {
			firstNames[source] = p.Name
		}
		workers.Go(func() error {
			o.Failure, o.Err = b.add(ctx, p, o)
			if o.Failure != "" && !b.KeepGoing {
				b.auditOnly.Store(true)
			}
			return nil
		})
	}
	_ = workers.Wait() // Each outcome has its own error.
	return outcomes
}

func (b *builder) publish(outcomes []Outcome) (*generator.Result, error) {
	for i, p := range b.file.Projects {
		if failure := outcomes[i].Failure; failure != "" {
			if err := b.site.Fail(generator.Project{Name: p.Name, Group: p.Group}, string(failure)); err != nil {
				return nil, err
			}
		}
	}
	built, err := b.site.Publish()
	if err != nil {
		return nil, err
	}
	if b.Hidden {
		err = site.Hide(b.Out)
	}
	return &built, err
}

// add fetches a project if it is elsewhere, and builds it.
func (b *builder) add(ctx context.Context, p Project, o *Outcome) (Failure, error) {
	if p.Path != "" {
		o.Workspace = p.Path
		return b.build(ctx, p, p.Path, o)
	}
	o.Workspace = path.Join(p.Name, p.Dir)
	clone, err := b.fetch(ctx, p)
	if clone != nil {
		defer func() {
			if err := clone.Close(ctx); err != nil {
				o.Warnings = append(o.Warnings, "cannot close its clone: "+git.HideCredentials(err.Error(), p.Git))
			}
		}()
	}
	if err != nil {
		return NotFetched, err
	}
	dir, err := p.workspaceIn(ctx, clone)
	if err != nil {
		return NotRead, err
	}
	failure, err := b.build(ctx, p, dir, o)
	if err != nil { // The place in the cache would mean nothing to the reader.
		err = errors.New(git.HideCredentials(strings.ReplaceAll(err.Error(), dir, o.Workspace), p.Git))
	}
	return failure, err
}

func (b *builder) build(ctx context.Context, p Project, dir string, o *Outcome) (Failure, error) {
	b.builds <- struct{}{}
	defer func() { <-b.builds }()
	if ctx.Err() != nil {
		return NotBuilt, ctx.Err()
	}
	ctx, stop := b.limit(ctx)
	defer stop()

	query := store.Query{Dir: dir, AsOf: func(records *rules.Records) (time.Time, error) {
		t, warnings := b.AsOf(records)
		o.Warnings = append(o.Warnings, warnings...)
		return t, nil
	}}
	audited, err := site.Audit(ctx, query, site.Options{Strict: b.Strict, Public: b.Public, NoCode: !b.file.Snippets})
	if ctx.Err() != nil { // What git did not answer would count as unproven, or as not measured.
		return NotRead, fmt.Errorf("cannot read its history: %w", context.Cause(ctx))
	}
	o.Problems, o.Warnings = audited.Problems, append(o.Warnings, audited.Warnings...)
	switch {
	case errors.Is(err, workspace.ErrNoCatalog):
		return NotRead, fmt.Errorf("%w; %s", err, p.adviceOnNoCatalog())
	case err != nil:
		return NotRead, err
	case audited.History == nil:
		return FailedAudit, nil
	case b.auditOnly.Load():
		return "", nil
	}
	if err := b.site.Add(generator.Project{Name: p.Name, Group: p.Group}, audited.History, audited.Options); err != nil {
		return NotBuilt, err
	}
	if ctx.Err() != nil {
		o.Warnings = append(o.Warnings, fmt.Sprintf("the pages of its findings may lack their code: %v", context.Cause(ctx)))
	}
	return "", nil
}

func (p Project) adviceOnNoCatalog() string {
	if p.Path == "" {
		return p.adviceOnDir()
	}
	return "path must name a workspace, or the folder that holds " + usualWorkspace
}

// source returns only what tells the project's workspace from another.
func (p Project) source() Project {
	return Project{Path: p.Path, Git: git.WithoutCredentials(p.Git), Branch: p.Branch, Dir: p.Dir}
}

// keepApart refuses an output folder where the site would mix with records, or would publish the clones.
func (f *File) keepApart(o Options) error {
	local, fetches := f.Workspaces()
	for _, dir := range local {
		if err := site.KeepApart(dir, o.Out); err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
	}
	if fetches && disk.Contains(o.Out, o.Cache) {
		return fmt.Errorf("the output folder %s contains the cache, with the projects' code; give --out or --cache another folder", o.Out)
	}
	return nil
}
