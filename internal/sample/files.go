package sample

import (
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/internal/compact"
	"github.com/rota/rota/rules"
)

// Files returns the workspace as JSON files, by path.
func (w *Workspace) Files() map[string][]byte {
	files := map[string][]byte{}
	add := func(name string, record any) { files[name+".json"] = marshal(record, jsontext.WithIndent("  ")) }
	for name, record := range map[string]any{
		"catalog.json": &w.Catalog, "log.json": &w.Log, "schedule.json": w.Schedule,
		"standards/cases.json": w.Standards, "features.json": w.Features, "reviewers.json": w.Register,
		"rota.yaml": w.Config, // JSON is YAML.
	} {
		if !reflect.ValueOf(record).IsNil() {
			files[name] = marshal(record, jsontext.WithIndent("  "))
		}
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
	for name, stored := range w.stored() {
		if stored.Run.Present() {
			add("runs/"+name, compact.OnFile(stored.Run.Record))
		}
		if stored.Evidence.Present() {
			add("evidence/"+name, compact.OnFile(stored.Evidence.Record))
		}
	}
	for _, review := range w.SelfReviews {
		add("self-reviews/"+review.ID, review)
	}
	for _, review := range w.CoverageReviews {
		add("coverage-reviews/"+review.ID, review)
	}
	for path, text := range w.Fixtures {
		files["standards/"+path] = []byte(text)
	}
	for _, proof := range w.Proofs {
		add("proofs/"+proof.ID, proof)
	}
	for name, text := range w.Checklists {
		files["checklists/"+name+".md"] = []byte(text)
	}
	for _, record := range w.Records {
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
