// Package site audits a workspace and builds its site, with what only git can add:
// churn, code, the files in no scope, who wrote a scope, and the records of an earlier commit.
package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/governance"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Report is the result of an audit, and of the build after it.
type Report struct {
	Problems []audit.Problem
	Warnings []string          // about the input, not about the records
	Built    *generator.Result // nil if nothing was built
	Out      string            // the folder that it was built into
}

// auditWithProvenance also returns the name of the catalog's file, which a history does not have.
func auditWithProvenance(
	ctx context.Context, q store.Query, options audit.Options,
) (h *audit.History, catalogFile string, problems []audit.Problem, err error) {
	h, problems, err = q.Audit(options, func(records *rules.Records) map[string]rules.Provenance {
		catalogFile = records.Catalog.Path
		return governance.Provenance(ctx, q.Dir, records)
	})
	return h, catalogFile, problems, err
}

// Check audits the workspace. Unless since is nil, all the records of that commit
// must still be there.
func Check(ctx context.Context, q store.Query, options audit.Options, since *string) (report Report, err error) {
	if since != nil {
		earlier, closer, err := store.ReadAt(ctx, q.Dir, *since, workspace.Reads)
		defer closer()
		if errors.Is(err, workspace.ErrNoCatalog) { // The change that adds the workspace must be able to pass.
			report.Warnings = []string{fmt.Sprintf("%s has no workspace at %s, so append-only compared nothing", *since, q.Dir)}
		} else if err != nil {
			return report, fmt.Errorf("--since %q: %w", *since, err)
		}
		options.Since, options.SinceName = earlier, *since
	}
	_, _, report.Problems, err = auditWithProvenance(ctx, q, options)
	return report, err
}

// CheckRunFiles audits runs that have no workspace around them.
func CheckRunFiles(paths []string, options audit.Options) (report Report, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return report, fmt.Errorf("%s is a folder, not a run file; if it is the workspace, write -C before it", path)
		}
		file, locate, err := workspace.ReadRun(path)
		if err != nil {
			return report, err
		}
		report.Problems = append(report.Problems, audit.RunFile(file, locate, options)...)
	}
	return report, nil
}

// Options adjust a build.
type Options struct {
	Out            string // "" for the default
	ChurnFile      string // may be ""
	Strict, Public bool
	CI             bool // it is built by a CI job

	hidden bool // if Out is new, keep it out of git status and of the project's linters
}

// Build writes the site if the audit passes.
func Build(ctx context.Context, q store.Query, o Options) (report Report, err error) {
	if err := keepApart(q.Dir, cmp.Or(o.Out, DefaultFolder)); err != nil {
		return report, err
	}
	var churn map[string]float64
	if o.ChurnFile != "" {
		if churn, err = workspace.ReadChurn(o.ChurnFile); err != nil {
			return report, err
		}
	}
	var listing *source.Listing
	var lister sync.WaitGroup
	lister.Go(func() { listing = source.List(ctx, q.Dir) }) // In a large repository this takes as long as the audit.
	h, catalogFile, problems, err := auditWithProvenance(ctx, q, audit.Options{})
	lister.Wait()
	report.Problems = problems
	if err != nil || slices.ContainsFunc(problems, func(p audit.Problem) bool { return p.StopsBuild(o.Strict) }) {
		return report, err
	}
	report.Warnings = append(warnUnknownScopes(h, o.ChurnFile, churn), warnUnknownScopes(h, "rota.yaml", h.Config().Scopes)...)
	options := placeIn(ctx, listing, h, q.Dir, catalogFile)
	options.Churn, options.Public = source.Churn(ctx, h, q.Dir, churn), o.Public
	codeowners := source.Codeowners(ctx, h, q.Dir, listing)
	options.Owners, report.Warnings = codeowners.ByFile, append(report.Warnings, codeowners.Warnings...)
	if h.Config().Snippets && !o.Public && options.Repository != nil {
		report.Warnings = append(report.Warnings, warnIfShallow(ctx, q.Dir)...)
	}
	notes := o.chooseFolder(h.Catalog().Nested)
	if err := keepApart(q.Dir, o.Out); err != nil {
		return report, err
	}
	if o.hidden {
		if err := createHidden(o.Out); err != nil {
			return report, fmt.Errorf("cannot write the site to %s: %w", o.Out, err)
		}
	}
	built, err := generator.Build(h, o.Out, options)
	report.Built, report.Out = &built, o.Out
	if err == nil {
		report.Warnings = append(report.Warnings, notes...)
	}
	return report, err
}

// warnUnknownScopes points out a mistyped scope id, whose value would go unused.
func warnUnknownScopes[T any](h *audit.History, file string, byScope map[string]T) (warnings []string) {
	for _, id := range slices.Sorted(maps.Keys(byScope)) {
		if h.Scope(id) == nil {
			warnings = append(warnings, fmt.Sprintf("%s names %q, which is not a scope", file, id))
		}
	}
	return warnings
}

// keepApart refuses an output folder where the site would mix with the records.
func keepApart(dir, out string) error {
	records, site := disk.RealPath(dir), disk.RealPath(out)
	if rel, err := filepath.Rel(site, records); err == nil && filepath.IsLocal(rel) {
		return fmt.Errorf("the output folder %s is or contains the workspace; give --out a folder of its own", out)
	}
	if rel, err := filepath.Rel(records, site); err == nil && workspace.Reads(filepath.ToSlash(rel)) {
		return fmt.Errorf("the output folder %s is among the workspace's records; give --out a folder of its own", out)
	}
	return nil
}
