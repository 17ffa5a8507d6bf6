package main

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rota/rota/internal/sample"
)

//go:embed all:hugo
var hugoSkeleton embed.FS

type object = map[string]any

// writeHugoSite writes a site with a page for each run and each scope. The data in
// the pages' front matter is already joined, so Hugo only has to render it.
func writeHugoSite(dir string, w *sample.Workspace) error {
	skeleton, _ := fs.Sub(hugoSkeleton, "hugo") // The name is valid.
	err := os.CopyFS(dir, skeleton)
	page := func(name, title string, params object) {
		content, failed := json.Marshal(object{"title": title, "params": params})
		err = errors.Join(err, failed, write(filepath.Join(dir, "content", name+".md"), append(content, '\n')))
	}
	link := func(to, name string, cells ...string) object { return object{"to": to, "name": name, "cells": cells} }

	pageOf, runsOf := map[string]string{}, map[string][]object{}
	for i, scope := range w.Catalog.Scopes {
		pageOf[scope.ID] = fmt.Sprint("scopes/", i)
	}
	for _, entry := range w.Log.Entries {
		run := w.Runs[entry.RunID]
		var rows []object
		for row := range run.Rows() {
			d := w.Evidence[run.ID].Details[row.Fingerprint]
			rows = append(rows, object{
				"class": row.Class, "fingerprint": row.Fingerprint, "title": cmp.Or(d.Title, row.Fingerprint),
				"severity": d.Severity, "path": d.Path, "line": d.Line,
			})
		}
		page("runs/"+run.ID, run.ID, object{
			"scope_page": pageOf[run.ScopeID], "scope": run.ScopeID, "version": run.TargetVersion, "trigger": run.Trigger,
			"approval": run.ApprovalRef, "previous": run.PreviousRunRef, "carried": run.Carried, "by": run.ReviewedBy,
			"at": run.ReviewedAt, "ran": run.ChecksRun, "missed": run.ChecksNotRun, "rows": rows,
		})
		cells := []string{run.ReviewedAt.String(), run.TargetVersion, fmt.Sprint(entry.Counts.New), fmt.Sprint(run.Carried)}
		runsOf[run.ScopeID] = append(runsOf[run.ScopeID], link("../runs/"+run.ID, run.ID, cells...))
	}
	var scopes []object
	for _, scope := range w.Catalog.Scopes {
		page(pageOf[scope.ID], scope.ID, object{"links": runsOf[scope.ID]})
		scopes = append(scopes, link(pageOf[scope.ID], scope.ID, fmt.Sprint(len(runsOf[scope.ID]))))
	}
	page("_index", "Scopes", object{"links": scopes})
	return err
}
