// Package workspace reads a folder of records, JSON or YAML, into
// [rules.Records]. It only reads, and no link leads it outside the folder.
//
// A file that breaks its format is no error here: it is returned with its
// faults, for the audit to report. An error means that reading could not go on.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/rota/rota/internal/format/decode"
	"github.com/rota/rota/internal/format/schema"
	"github.com/rota/rota/rules"
)

// ErrNoCatalog is wrapped by the error of [Open] for a folder that is not a workspace.
var ErrNoCatalog = errors.New("no catalog")

var (
	catalogs        = decode.For[rules.Catalog](schema.Catalog)
	schedules       = decode.For[rules.Schedule](schema.Schedule)
	approvals       = decode.For[rules.Approval](schema.Approval)
	configs         = decode.For[rules.Config](schema.Config)
	logs            = decode.For[rules.Log](schema.Log)
	runs            = decode.For[rules.Run](schema.Run)
	evidence        = decode.For[rules.Evidence](schema.Evidence)
	ledgerLines     = decode.For[rules.Line](schema.Ledger)
	picks           = decode.For[rules.Pick](schema.Pick)
	selfReviews     = decode.For[rules.SelfReview](schema.SelfReview)
	coverageReviews = decode.For[rules.CoverageReview](schema.CoverageReview)
	standards       = decode.For[rules.Standards](schema.Standards)
	features        = decode.For[rules.Features](schema.Features)
	proofs          = decode.For[rules.Proof](schema.Proof)
	churn           = decode.For[map[string]float64](schema.Churn)
	frontMatter     = decode.For[rules.Page](schema.FrontMatter)
)

// Open reads the workspace in dir. Runs and their evidence are read later, as
// the result's Runs yields them, so it keeps the folder open until it is
// garbage.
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

	// A record is read before those that it names, so a writer at work can only
	// have added what nothing names yet.
	records := &rules.Records{Locate: r.locate}
	var beside sync.WaitGroup
	pickFiles := r.list("picks") // They never change, so it is the listing that must come first.
	beside.Go(func() { records.Picks = readFolder(pickFiles, picks) })
	records.CoverageReviews = readAll(r, "coverage-reviews", coverageReviews)
	records.SelfReviews = readAll(r, "self-reviews", selfReviews)
	records.Proofs = readAll(r, "proofs", proofs)
	records.Acts = r.acts()
	records.Log = readOne(r, top, "log", logs)
	beside.Go(func() {
		stream := runStream{runs: r.list("runs"), evidence: r.list("evidence")}
		names := slices.AppendSeq(slices.Collect(maps.Keys(stream.runs.files)), maps.Keys(stream.evidence.files))
		slices.SortFunc(names, rules.CompareIDs)
		records.RunNames, records.Runs = slices.Compact(names), stream.read
	})
	records.Approvals = readAll(r, "approvals", approvals)
	records.Ledger = r.ledger()
	records.Schedule = readOne(r, top, "schedule", schedules)
	records.Catalog = readOne(r, top, "catalog", catalogs)
	records.Pins = readAll(r, "pins", catalogs)
	records.Config = readOne(r, top, "rota", configs)
	records.Features = readOne(r, top, "features", features)
	records.Standards, records.Fixtures = r.standards()
	records.Register, records.Checklists = readOne(r, top, "reviewers", registers), r.checklists()
	records.Pages = r.pages()

	beside.Wait()
	if r.err != nil {
		return nil, r.err
	}
	return records, nil
}

var (
	recordFolders = append([]string{"approvals", "picks", "runs", "evidence", "ledger", "pins", "self-reviews", "coverage-reviews", "proofs"}, actFolders...)
	folders       = append([]string{standardsDir, checklistsDir, contentDir}, recordFolders...)
)

// Reads reports whether [Open] looks into the folder at this slash-separated
// path in a workspace, "." being the workspace itself.
func Reads(dir string) bool {
	top, _, _ := strings.Cut(dir, "/")
	return dir == "." || slices.Contains(folders, top)
}

// Formats returns the names that [Schema] takes.
func Formats() []string {
	names := make([]string, len(schema.Formats))
	for i, format := range schema.Formats {
		names[i] = format.Name
	}
	return names
}

// Schema returns the JSON Schema of one of the [Formats].
func Schema(name string) ([]byte, error) {
	i := slices.Index(Formats(), name)
	if i < 0 {
		return nil, fmt.Errorf("no format is named %q", name)
	}
	return schema.Formats[i].JSONSchema()
}
