package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/rules"
)

// A Tx gathers the records of one [Store.Update]. Its Add methods fill in ids,
// pins and times.
type Tx struct {
	State
	Now time.Time

	// Each group is written whole or not at all, and in this order. The groups
	// before any one are a sound workspace without it.
	groups [][]file
	err    error
}

func (tx *Tx) json(name string, record any) file {
	content, err := json.Marshal(record, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	tx.err = errors.Join(tx.err, err)
	return file{name, append(content, '\n')}
}

// Add writes a record that stands alone, as dir/ID.json.
func (tx *Tx) Add(dir, id string, record any) {
	tx.groups = append(tx.groups, []file{tx.json(path.Join(dir, id+".json"), record)})
}

// AddLines writes ledger lines, which have their ids, as one new file.
func (tx *Tx) AddLines(lines []*rules.Line) {
	if len(lines) == 0 {
		return
	}
	var content []byte
	for _, line := range lines {
		text, err := json.Marshal(line, jsontext.AllowInvalidUTF8(true))
		content, tx.err = append(append(content, text...), '\n'), errors.Join(tx.err, err)
		tx.Reach(line.At.UTC())
	}
	name := fmt.Sprintf("ledger/%s-%s.jsonl", tx.Now.UTC().Format("20060102T150405Z"), rules.Digest(lines)[:10])
	tx.groups = append(tx.groups, []file{{name, content}})
}

// Reach moves the transaction's time on to t, if that is later.
func (tx *Tx) Reach(t time.Time) {
	if t.After(tx.Now) {
		tx.Now = t
	}
}

// AddApproval writes an approval. It is decided after the last pick and the last
// run, even within their second, because it must not govern them.
func (tx *Tx) AddApproval(approval *rules.Approval) {
	if tx.LastPick != nil {
		tx.Reach(tx.LastPick.AsOf.UTC().Add(time.Second))
	}
	if n := len(tx.log.Entries); n > 0 && tx.log.Entries[n-1].Trigger == rules.Scheduled {
		tx.Reach(tx.log.Entries[n-1].ReviewedAt.UTC().Add(time.Second))
	}
	approval.ID = nextID("AP-", names(tx.records.Approvals, func(a *rules.Approval) string { return a.ID }))
	approval.DecidedAt = Stamp(tx.Now)
	approval.Expires = cmp.Or(approval.Expires, approval.DecidedAt) // A decline needs none of its own.
	tx.Add("approvals", approval.ID, approval)
}

// AddPick writes a pick of today's catalog and the whole log.
func (tx *Tx) AddPick(pick *rules.Pick) {
	pick.ID = nextID("SP-", names(tx.records.Picks, func(p *rules.Pick) string { return p.ID }))
	pick.Catalog, pick.Log = tx.pinCatalog(), tx.pinLog()
	tx.Add("picks", pick.ID, pick)
	tx.LastPick = pick
}

// AddCoverageReview writes a review of the whole log.
func (tx *Tx) AddCoverageReview(review *rules.CoverageReview) {
	review.ID = nextID("CR-", names(tx.records.CoverageReviews, func(r *rules.CoverageReview) string { return r.ID }))
	review.Log = tx.pinLog()
	tx.pinCatalog() // A review from before the first run is of this catalog.
	tx.Add("coverage-reviews", review.ID, review)
}

// AddSelfReview writes a self-review. Its id is a digest, because self-reviews
// are made on branches, where serial numbers would collide.
func (tx *Tx) AddSelfReview(review *rules.SelfReview) {
	review.ID = "SR-" + rules.Digest(review)[:10]
	if !slices.Contains(names(tx.records.SelfReviews, func(r *rules.SelfReview) string { return r.ID }), review.ID) {
		tx.Add("self-reviews", review.ID, review)
	}
}

// AddRun writes a run with its evidence, and appends it to the log.
func (tx *Tx) AddRun(run *rules.Run, evidence *rules.Evidence) {
	latest := rules.LatestOf(tx.log.Entries)
	if last := latest[run.ScopeID]; last != nil && (run.PreviousRunRef == nil || *run.PreviousRunRef != last.RunID) {
		tx.err = errors.Join(tx.err, fmt.Errorf("%s was reviewed again in %s meanwhile", run.ScopeID, last.RunID))
	}
	taken := slices.Clone(tx.records.RunNames)
	for _, entry := range tx.log.Entries {
		taken = append(taken, entry.RunID)
	}
	run.ID, run.Catalog, run.ReviewedAt = nextID("RR-", taken), tx.pinCatalog(), Stamp(tx.Now)

	catalog, entry := tx.History.Catalog(), run.Entry()
	latest[run.ScopeID] = &entry
	tx.log = rules.Log{
		ID: tx.log.ID, Catalog: run.Catalog, AsOf: run.ReviewedAt, Entries: append(tx.Entries(), entry),
		Coverage: catalog.Coverage(latest, run.ReviewedAt.UTC()), OpenFindings: catalog.Open(latest).Total(),
	}
	tx.groups = append(tx.groups, []file{
		tx.json("evidence/"+run.ID+".json", evidence),
		tx.json("runs/"+run.ID+".json", run),
		tx.json(cmp.Or(tx.records.Log.Path, "log.json"), tx.log), // JSON is YAML too.
	})
}

// pinCatalog saves today's catalog, so that editing it breaks no record.
func (tx *Tx) pinCatalog() rules.Pin {
	catalog := tx.History.Catalog()
	pin := rules.Pin{Store: rules.OwnStore, Key: "catalog", Version: tx.log.Catalog.Version, SHA256: rules.Digest(catalog)}
	if pin.SHA256 != tx.log.Catalog.SHA256 {
		pin.Version++
	}
	saved := func(f rules.File[rules.Catalog]) bool {
		return nameOf(f.Path) == pin.SHA256 && rules.Digest(f.Record) == pin.SHA256
	}
	if !slices.ContainsFunc(tx.records.Pins, saved) {
		tx.Add("pins", pin.SHA256, catalog)
	}
	return pin
}

func (tx *Tx) pinLog() rules.Pin {
	var pinner rules.LogPinner
	for _, entry := range tx.log.Entries {
		pinner.Add(entry)
	}
	return pinner.Pin()
}

func (tx *Tx) commit(root *os.Root) error {
	for _, group := range tx.groups {
		if tx.err == nil {
			tx.err = write(root, group)
		}
	}
	return tx.err
}

// names returns the ids of the records, and the names of their files.
func names[T any](files []rules.File[T], id func(*T) string) []string {
	var all []string
	for _, f := range files {
		all = append(all, id(f.Record), nameOf(f.Path))
	}
	return all
}

func nameOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// nextID returns the serial id after the highest that is taken, in any case.
func nextID(prefix string, taken []string) string {
	var last int64
	for _, id := range taken {
		if digits, ok := strings.CutPrefix(strings.ToUpper(id), prefix); ok {
			if n, err := strconv.ParseInt(digits, 10, 63); err == nil {
				last = max(last, n)
			}
		}
	}
	return prefix + strconv.FormatInt(last+1, 10)
}
