package sample

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/rules"
)

// Files returns the workspace as JSON files, by path.
func (w *Workspace) Files() map[string][]byte {
	files := map[string][]byte{}
	add := func(name string, record any) { files[name+".json"] = marshal(record, jsontext.WithIndent("  ")) }
	add("catalog", w.Catalog)
	add("log", w.Log)
	if w.Schedule != nil {
		add("schedule", w.Schedule)
	}
	if w.Config != nil {
		files["rota.yaml"] = marshal(w.Config, jsontext.WithIndent("  ")) // JSON is YAML.
	}
	for _, pin := range w.Pins {
		add("pins/"+rules.Digest(pin), pin)
	}
	for _, approval := range w.Approvals {
		add("approvals/"+approval.ID, approval)
	}
	for _, pick := range w.Picks {
		add("picks/"+pick.ID, pick)
	}
	for name, run := range w.Runs {
		add("runs/"+name, run)
	}
	for name, evidence := range w.Evidence {
		add("evidence/"+name, evidence)
	}
	for _, review := range w.SelfReviews {
		add("self-reviews/"+review.ID, review)
	}
	for _, review := range w.CoverageReviews {
		add("coverage-reviews/"+review.ID, review)
	}
	if w.Standards != nil {
		add("standards/cases", w.Standards)
	}
	for path, text := range w.Fixtures {
		files["standards/"+path] = []byte(text)
	}
	if w.Features != nil {
		add("features", w.Features)
	}
	for _, proof := range w.Proofs {
		add("proofs/"+proof.ID, proof)
	}
	if w.Register != nil {
		add("reviewers", w.Register)
	}
	for name, text := range w.Checklists {
		files["checklists/"+name+".md"] = []byte(text)
	}
	for _, record := range w.Acts {
		add(record.Folder()+"/"+record.Head().ID, record)
	}
	for _, line := range w.Ledger {
		files["ledger.jsonl"] = append(files["ledger.jsonl"], marshal(line)...)
	}
	return files
}

func marshal(record any, options ...json.Options) []byte {
	text, err := json.Marshal(record, append(options, json.Deterministic(true))...)
	if err != nil {
		panic(err) // A generated record can always be written as JSON.
	}
	return append(text, '\n')
}

// Forge hides an edit of a run's evidence, as a careful forger would. It classifies the
// run's findings again, and updates the log's counts and totals and every pin of the log.
func (w *Workspace) Forge(runID string) {
	classify(w.Runs[runID], w.Evidence[runID])
	w.Mend()
}

// Mend makes the log, and the pins of it, agree with the run files.
func (w *Workspace) Mend() {
	var pinner rules.LogPinner
	pins := []rules.Pin{pinner.Pin()}
	for i, entry := range w.Log.Entries {
		if run := w.Runs[entry.RunID]; run != nil {
			run.Carried = run.Diff.Counts().Carried()
			w.Log.Entries[i] = run.Entry()
		}
		pinner.Add(w.Log.Entries[i])
		pins = append(pins, pinner.Pin())
	}
	for _, pick := range w.Picks {
		pick.Log = pins[pick.Log.Version-1]
	}
	for _, review := range w.CoverageReviews {
		review.Log = pins[review.Log.Version-1]
	}
	w.latest = rules.LatestOf(w.Log.Entries)
	w.updateTotals()
}
