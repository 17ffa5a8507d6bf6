// Package export writes a copy of a workspace in format 1, for tools that know no later one.
// It only reads the workspace, and writes the copy through package store.
package export

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Write audits the workspace in dir, and writes it in format 1 to out, which must be absent or empty.
// Out gets all of it or nothing. If a rule blocks, the error is a [store.AuditError].
func Write(ctx context.Context, dir, out string) (*show.Export, error) {
	if err := checkTarget(dir, out); err != nil {
		return nil, err
	}
	defer store.RLock(dir)()
	if err := store.CheckNotRewriting(dir); err != nil {
		return nil, err
	}
	records, err := workspace.Open(dir)
	if err != nil {
		return nil, err
	}
	history, problems, err := audit.Run(records, audit.Options{SpansOnly: true}) // As of the log's time, so it has every run.
	if err != nil {
		return nil, err
	} else if history == nil {
		return nil, &store.AuditError{Problems: problems}
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	position := map[string]int{}
	for i, review := range history.Reviews() {
		position[review.RunID] = i + 1
	}
	x := &exporter{
		Export:  show.Export{Dir: out, Signoffs: len(records.Signoffs), LeftOut: map[string]show.Omission{}},
		records: records, position: position, secrets: secretsOf(history, position),
		root: root, dir: disk.RealPath(dir), handled: map[string]bool{}, withheld: map[string]bool{},
	}
	x.countNewLines()
	x.Kept.ReportFormats = countNewReportFormats(history.Config())
	x.Kept.Nested = slices.ContainsFunc(append(slices.Clip(records.Pins), records.Catalog), func(f rules.File[rules.Catalog]) bool {
		return f.Valid() != nil && f.Record.Nested
	})
	err = store.CreateWith(out, func(draft *store.Draft) error {
		x.draft = draft
		if err := x.writeConfig(); err != nil {
			return err
		}
		if err := x.writeLedger(history); err != nil {
			return err
		}
		if err := x.writeRuns(ctx); err != nil {
			return err
		}
		return x.copyFolder(ctx, ".", false)
	})
	if err != nil {
		return nil, fmt.Errorf("cannot export to %s: %w", out, err)
	}
	return &x.Export, nil
}

func checkTarget(dir, out string) error {
	if out == "" {
		return errors.New("the name of the export's folder is empty")
	}
	if _, inside := relative(disk.RealPath(dir), disk.RealPath(out)); inside {
		return fmt.Errorf("%s is inside the workspace; name a folder outside it", out)
	}
	if disk.RealPath(out) == disk.RealPath(".") { // The shell would be left in the folder that was replaced.
		return errors.New("export cannot replace the current folder; name a new folder")
	}
	err := store.RequireEmpty(out)
	if errors.Is(err, store.ErrInTheWay) {
		return fmt.Errorf("%w, and export overwrites nothing; name a new or an empty folder", err)
	}
	return err
}

// relative returns the slash-separated path of a file from a folder, and whether it is that folder or is below it.
func relative(dir, file string) (name string, inside bool) {
	name, err := filepath.Rel(dir, file)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// An exporter holds the state of one export.
type exporter struct {
	show.Export
	records  *rules.Records
	position map[string]int // of each run in the log, from 1. One that is not in the log counts as before them all.
	secrets  secrets

	root  *os.Root // of the workspace
	dir   string   // its real path
	draft *store.Draft

	handled  map[string]bool // the paths that are written or left out already
	withheld map[string]bool // the real paths of those whose bytes must not be copied under any name
}
