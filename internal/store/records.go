package store

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// Header returns the start of a record that comes after all that are on file. It takes
// a turn within its second, so that no record is dated ahead of the clock. It refuses
// a clock that is behind one of them, since the history would have left that out.
func (tx *Tx) Header() (rules.RecordHeader, error) {
	header := rules.RecordHeader{At: Stamp(tx.Now), By: tx.Actor.Label(), Role: tx.Actor.Role}
	for _, other := range headers(&tx.records) {
		if other.At.UTC().Equal(header.At.UTC()) {
			header.Turn = max(header.Turn, other.Turn+1)
		}
	}
	return header, checkClockAfterJudgements(&tx.records, tx.History.AsOf())
}

// AddRecord writes a record that has its [Tx.Header].
func (tx *Tx) AddRecord(record rules.Record) {
	record.Head().ID = record.WantID()
	tx.Add(record.Head().ID, record)
}

// AddApproval writes an approval. It is dated after the last pick and the last
// scheduled run, even within their second, because it must not apply to them.
func (tx *Tx) AddApproval(approval *rules.Approval) {
	if picks := tx.History.Picks(); len(picks) > 0 {
		tx.AdvanceTo(picks[len(picks)-1].Record.AsOf.UTC().Add(time.Second))
	}
	if last := lastEntry(&tx.records); last.Trigger == rules.Scheduled {
		tx.AdvanceTo(last.ReviewedAt.UTC().Add(time.Second))
	}
	approval.ID, approval.DecidedAt = nextID("AP-", tx.taken(approval)), Stamp(tx.Now)
	approval.Expires = cmp.Or(approval.Expires, approval.DecidedAt) // A decline needs none of its own.
	tx.Add(approval.ID, approval)
}

// AddPick writes a pick of today's catalog and the whole log.
func (tx *Tx) AddPick(pick *rules.Pick) {
	pick.ID, pick.Catalog, pick.Log = nextID("SP-", tx.taken(pick)), tx.pinCatalog(), tx.pinLog()
	tx.Add(pick.ID, pick)
}

// AddCoverageReview writes a review of the whole log.
func (tx *Tx) AddCoverageReview(review *rules.CoverageReview) {
	review.ID, review.Log = nextID("CR-", tx.taken(review)), tx.pinLog()
	tx.pinCatalog() // A review from before the first run is of this catalog.
	tx.Add(review.ID, review)
}

// AddSelfReview writes a self-review. Its id is a digest, because self-reviews
// are made on branches, where serial numbers would collide.
func (tx *Tx) AddSelfReview(review *rules.SelfReview) {
	review.ID = "SR-" + rules.Digest(review)[:10]
	if !slices.Contains(tx.taken(review), review.ID) {
		tx.Add(review.ID, review)
	}
}

// AddProof writes a proof of the whole log, as the one that follows the newest.
func (tx *Tx) AddProof(proof *rules.Proof) {
	proof.Number, proof.At, proof.Log = 1, Stamp(tx.Now), tx.pinLog()
	if last := tx.History.NewestProof(); last != nil {
		proof.Number, proof.Previous = last.Number+1, last.ID
		if last.At.UTC().After(proof.At.UTC()) {
			proof.At = last.At
		}
	}
	proof.ID = proof.WantID()
	tx.Add(proof.ID, proof)
}

// AddRun writes a run with its evidence, and appends it to the log. A run that
// is recorded again keeps any id and pin that it has.
func (tx *Tx) AddRun(run *rules.Run, evidence *rules.Evidence) {
	log, catalog := *tx.log(), tx.History.Catalog()
	taken := slices.Clone(tx.records.RunNames)
	for _, entry := range log.Entries {
		taken = append(taken, entry.RunID)
	}
	log.Catalog, log.AsOf = tx.pinCatalog(), Stamp(tx.Now)
	run.ID, run.Catalog, run.ReviewedAt = cmp.Or(run.ID, nextID("RR-", taken)), cmp.Or(run.Catalog, log.Catalog), log.AsOf

	logPath := cmp.Or(tx.records.Log.Path, "log.json") // JSON is YAML too.
	if !tx.records.Log.Present() {
		// Runs with no log block the audit. With an empty log first, a kill cannot leave any.
		log.Coverage = catalog.Coverage(nil, log.AsOf.UTC())
		tx.groups = append(tx.groups, []file{{logPath, tx.encode(log, indented)}})
	}
	log.Entries = append(log.Entries, run.Entry())
	latest := rules.LatestOf(log.Entries)
	log.Coverage, log.OpenFindings = catalog.Coverage(latest, log.AsOf.UTC()), catalog.Open(latest).Total()
	tx.records.Log = rules.File[rules.Log]{Path: logPath, Record: &log}

	// The earlier entries were valid when they were read, and there may be very many.
	end := log
	end.Entries = log.Entries[len(log.Entries)-1:]
	tx.validate(format.KindOf(&end), file{logPath, tx.encode(end)}, 0)

	runFile, evidenceFile := tx.stageRun(run, evidence)
	tx.groups = append(tx.groups, []file{evidenceFile, runFile, {logPath, tx.encode(log, indented)}})
}

func (tx *Tx) log() *rules.Log { return cmp.Or(tx.records.Log.Record, &rules.Log{ID: "RL-1"}) }

// pinCatalog saves today's catalog, so that editing it breaks no record.
func (tx *Tx) pinCatalog() rules.Pin {
	catalog, last := tx.History.Catalog(), tx.log().Catalog
	pin := rules.Pin{Store: rules.OwnStore, Key: "catalog", Version: last.Version, SHA256: rules.Digest(catalog)}
	if pin.SHA256 != last.SHA256 {
		pin.Version++
	}
	saved := func(f rules.File[rules.Catalog]) bool {
		return nameOf(f.Path) == pin.SHA256 && rules.Digest(f.Record) == pin.SHA256
	}
	if !slices.ContainsFunc(tx.records.Pins, saved) {
		tx.Add(pin.SHA256, catalog)
	}
	return pin
}

func (tx *Tx) pinLog() rules.Pin {
	var pinner rules.LogPinner
	for _, entry := range tx.log().Entries {
		pinner.Add(entry)
	}
	return pinner.Pin()
}

// taken returns the ids of the records of the same kind as this one, and the names of their files.
func (tx *Tx) taken(record any) (names []string) {
	kind := format.KindOf(record)
	for f := range kind.Files(&tx.records) {
		names = append(names, kind.ID(f), nameOf(f.Path))
	}
	return names
}

func nameOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// nextID returns the serial id after the highest that is taken, in upper or lower case.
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
