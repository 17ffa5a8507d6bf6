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
	NoCode         bool // it will show no code, whatever its settings say

	hidden bool // if Out is new, keep it out of git status and of the project's linters
}

// Audited is a workspace after its audit.
type Audited struct {
	Report
	History *audit.History    // nil if no site may be built from it
	Options generator.Options // for building it, until the audit's context ends
}

// Audit audits a workspace, and asks git for what its site needs.
func Audit(ctx context.Context, q store.Query, o Options) (a Audited, err error) {
	var churn map[string]float64
	if o.ChurnFile != "" {
		if churn, err = workspace.ReadChurn(o.ChurnFile); err != nil {
			return a, err
		}
	}
	var listing *source.Listing
	var lister sync.WaitGroup
	lister.Go(func() { listing = source.List(ctx, q.Dir) }) // In a large repository this takes as long as the audit.
	h, catalogFile, problems, err := auditWithProvenance(ctx, q, audit.Options{})
	lister.Wait()
	a.Problems = problems
	if err != nil || slices.ContainsFunc(problems, func(p audit.Problem) bool { return p.StopsBuild(o.Strict) }) {
		return a, err
	}
	a.Warnings = append(warnUnknownScopes(h, o.ChurnFile, churn), warnUnknownScopes(h, "rota.yaml", h.Config().Scopes)...)
	a.History, a.Options = h, placeIn(ctx, listing, h, q.Dir, catalogFile)
	a.Options.Churn, a.Options.Public = source.Churn(ctx, h, q.Dir, churn), o.Public
	codeowners := source.Codeowners(ctx, h, q.Dir, listing)
	a.Options.Owners, a.Warnings = codeowners.ByFile, append(a.Warnings, codeowners.Warnings...)
	if h.Config().Snippets && !o.Public && !o.NoCode && a.Options.Repository != nil {
		a.Warnings = append(a.Warnings, warnIfShallow(ctx, q.Dir)...)
	}
	return a, nil
}

// Build writes the site if the audit passes.
func Build(ctx context.Context, q store.Query, o Options) (Report, error) {
	if err := KeepApart(q.Dir, cmp.Or(o.Out, DefaultFolder)); err != nil {
		return Report{}, err
	}
	audited, err := Audit(ctx, q, o)
	h, report := audited.History, audited.Report
	if h == nil {
		return report, err
	}
	notes := o.chooseFolder(h.Catalog().Nested)
	if err := KeepApart(q.Dir, o.Out); err != nil {
		return report, err
	}
	if o.hidden {
		if err := createHidden(o.Out); err != nil {
			return report, fmt.Errorf("cannot write the site to %s: %w", o.Out, err)
		}
	}
	built, err := generator.Build(h, o.Out, audited.Options)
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

// KeepApart refuses an output folder where the site would mix with the records.
func KeepApart(dir, out string) error {
	if disk.Contains(out, dir) {
		return fmt.Errorf("the output folder %s is or contains the workspace; give --out a folder of its own", out)
	}
	if rel, err := filepath.Rel(disk.RealPath(dir), disk.RealPath(out)); err == nil && workspace.Reads(filepath.ToSlash(rel)) {
		return fmt.Errorf("the output folder %s is among the workspace's records; give --out a folder of its own", out)
	}
	return nil
}
