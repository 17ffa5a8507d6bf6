// Package workspace reads a folder of records, JSON or YAML, into
// [rules.Records]. It only reads, and no link leads it outside the folder.
//
// A file that breaks its format is not an error here: it is returned with its
// faults, for the audit to report. An error means that reading could not continue.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// ErrNoCatalog is wrapped by the error of [Open] for a folder that is not a workspace.
var ErrNoCatalog = errors.New("no catalog")

// The decoders for files that are not read through [format.Kinds].
var (
	runs                 = format.For[rules.Run](format.Run).Decode
	evidence             = format.For[rules.Evidence](format.Evidence).Decode
	churn                = format.For[map[string]float64](format.Churn).Decode
	frontMatter          = format.For[rules.Page](format.FrontMatter).Decode
	checklistFrontMatter = format.For[rules.Checklist](format.Checklist).Decode
)

// Open reads the workspace in dir. Runs and their evidence are read later, as
// the result's Runs yields them, so the folder stays open until the result is garbage collected.
func Open(dir string) (*rules.Records, error) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: there is no folder %s", ErrNoCatalog, dir)
	} else if err != nil {
		return nil, err
	}
	r := &reader{dir: dir, root: root}
	top := r.list(".")
	if r.err == nil && top.files["catalog"] == nil {
		return nil, fmt.Errorf("%w: %s has no catalog.yaml or catalog.json", ErrNoCatalog, dir)
	}

	// List each kind before the kinds that it refers to. A concurrent writer can then only
	// add records that nothing refers to yet. Records never change, so they can be read later.
	records := &rules.Records{Locate: r.locate}
	var readers sync.WaitGroup
	for _, kind := range slices.Backward(format.Kinds) {
		switch kind.Layout {
		case format.Single:
			in := top
			if dir := path.Dir(kind.Path); dir != "." {
				in = r.list(dir)
			}
			decode := readNow(in, path.Base(kind.Path), kind.Decode)
			readers.Go(func() {
				file, err := decode()
				r.fail(err)
				kind.Add(records, file)
			})
		case format.Folder:
			in := r.list(kind.Path)
			readers.Go(func() { kind.Add(records, readFolder(in, kind.Decode)...) })
		case format.Lines, format.PerRun:
		}
	}
	for _, kind := range format.Kinds {
		if kind.Layout == format.Lines {
			readers.Go(func() { kind.Add(records, r.readLines(kind)...) })
		}
	}
	r.listRuns(records)
	records.Checklists, records.Pages = r.checklists(), r.pages()
	readers.Wait()
	records.Fixtures = r.fixtures(records.Standards.Valid())
	if r.err != nil {
		return nil, r.err
	}
	return records, nil
}

// Formats returns the names that [Schema] takes.
func Formats() (names []string) {
	for _, kind := range format.Kinds {
		names = append(names, kind.Name)
	}
	return slices.Compact(names)
}

// Schema returns the JSON Schema of one of the [Formats].
func Schema(name string) ([]byte, error) {
	i := slices.IndexFunc(format.Kinds, func(k *format.Kind) bool { return k.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("no format is named %q", name)
	}
	return format.Kinds[i].JSONSchema()
}

// Reads reports whether [Open] looks into the folder at this slash-separated
// path in a workspace, "." being the workspace itself.
//
// Deprecated: For rota's own use.
func Reads(dir string) bool {
	top, _, _ := strings.Cut(dir, "/")
	holds := func(k *format.Kind) bool { return k.Layout != format.Single && k.Path == top }
	return dir == "." || top == standardsDir || top == checklistsDir || top == contentDir || slices.ContainsFunc(format.Kinds, holds)
}

// IsRecord reports whether a slash-separated path in a workspace is that of a
// record, which a command writes, and not of a file that people edit.
//
// Deprecated: For rota's own use.
func IsRecord(file string) bool {
	kind := kindAt(file)
	return kind != nil && !kind.Edited
}

// IsPolicy reports whether such a path is that of rota.yaml, the catalog or
// reviewers.yaml, which say how a change is reviewed.
//
// Deprecated: For rota's own use.
func IsPolicy(file string) bool {
	kind := kindAt(strings.ToLower(file))
	return kind != nil && kind.Policy
}

// kindAt returns the kind of record that a path holds, or nil.
func kindAt(file string) *format.Kind {
	if !slices.Contains([]string{".json", ".jsonl", ".yaml", ".yml"}, extension(file)) {
		return nil
	}
	for _, k := range format.Kinds {
		place := path.Dir(file)
		if k.Layout == format.Single {
			place = path.Join(place, stem(file))
		}
		if place == k.Path || k.Layout == format.Lines && file == k.Path+".jsonl" {
			return k
		}
	}
	return nil
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
