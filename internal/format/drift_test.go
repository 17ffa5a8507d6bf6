package format_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// A subject is a format, its validator, and valid records that use every field.
type subject struct {
	format   *format.Format
	validate func(t *testing.T, text []byte) (faults, excess []rules.Fault)
	records  [][]byte
}

func subjectOf[T any](f *format.Format, records ...[]byte) subject {
	decoder := format.For[T](f)
	return subject{format: f, records: records, validate: func(t *testing.T, text []byte) (faults, excess []rules.Fault) {
		t.Helper()
		file, err := decoder.Decode(text, format.JSON, 1)
		if err != nil {
			t.Fatal(err)
		}
		return file.Faults, file.Excess
	}}
}

const fullConfig = `{"format": 1, "title": "T", "source_hosts": ["h"],
"risk": [{"files": "a/**", "trigger": "native_os", "lenses": ["l"], "novelty": "high"}], "waivers": {"max_days": 9, "never": ["S*"]},
 "repo_url": "https://example.org/r", "base_url": "http://example.org",
"scopes": {"s": {"owner": "o", "files": "f"}},
"checks": {"c": {"use": "u", "run": ["r"], "files": "f", "format": "sarif", "stream": "stderr", "version": ["v"], "config": ["c"],
"exit_codes": [0], "broken_rules": ["b"], "broken_output": ["b"], "expect_output": ["e"], "no_tests_ok": true, "setup": ["s"],
"timeout": "1m", "severity": {"S*": "P1"}, "repeatable": false}}}`

func subjects() []subject {
	w := sample.Story()
	w.Evidence["RR-4"].ChecksPartial = []string{"lint"}
	w.CoverageReviews[0].NeverReviewed, w.CoverageReviews[0].OverdueTwice = []string{"a"}, []string{"b"}
	w.CoverageReviews[0].OftenNotRun = []rules.MissedCheck{{Check: "c", NotRun: 2, Runs: 3}}
	w.Proven().Features.Features[0].Baselines["speed"] = rules.Baseline{Min: new(-1.0)}
	w.Ledger[1].Level = rules.Traced
	w.Log.Entries = w.Log.Entries[:1]
	f := w.Files()
	judged := sample.Story().Judged().Files()
	acts := func(folder string) (records [][]byte) {
		for _, path := range slices.Sorted(maps.Keys(judged)) {
			if strings.HasPrefix(path, folder+"/") && len(records) < 2 {
				records = append(records, judged[path])
			}
		}
		return records
	}
	return []subject{
		subjectOf[rules.Catalog](format.Catalog, f["catalog.json"]),
		subjectOf[rules.Schedule](format.Schedule, f["schedule.json"]),
		subjectOf[rules.Approval](format.Approval, f["approvals/AP-1.json"]),
		subjectOf[rules.Config](format.Config, []byte(fullConfig)),
		subjectOf[rules.Log](format.Log, f["log.json"]),
		subjectOf[rules.Run](format.Run, f["runs/RR-4.json"], f["runs/RR-5.json"]),
		subjectOf[rules.Evidence](format.Evidence, f["evidence/RR-4.json"]),
		subjectOf[rules.Line](format.Ledger, slices.Collect(bytes.Lines(f["ledger.jsonl"]))...),
		subjectOf[rules.Pick](format.Pick, f["picks/SP-2.json"]),
		subjectOf[rules.SelfReview](format.SelfReview, f["self-reviews/SR-1.json"]),
		subjectOf[rules.CoverageReview](format.CoverageReview, f["coverage-reviews/CR-1.json"]),
		subjectOf[rules.Standards](format.Standards, f["standards/cases.json"]),
		subjectOf[rules.Features](format.Features, f["features.json"]),
		subjectOf[rules.Proof](format.Proof, f["proofs/"+w.Proofs[0].ID+".json"]),
		subjectOf[rules.Register](format.Register, judged["reviewers.json"]),
		subjectOf[rules.ChangeSubmission](format.ChangeSubmission, acts("changes")...),
		subjectOf[rules.ChangeReview](format.ChangeReview, acts("change-reviews")...),
		subjectOf[rules.ChangeDecision](format.ChangeDecision, acts("change-decisions")...),
		subjectOf[rules.Signoff](format.Signoff, acts("signoffs")...),
		subjectOf[rules.Draw](format.Draw, acts("samples")...),
		subjectOf[rules.SampleJudgement](format.SampleJudgement, acts("sample-judgements")...),
		subjectOf[rules.Resume](format.Resume, acts("sample-resumes")...),
		subjectOf[rules.Incident](format.Incident, acts("incidents")...),
		subjectOf[rules.Postmortem](format.Postmortem, acts("incident-closures")...),
	}
}

func compile(t *testing.T, document any) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("schema.json")
}

func parse(t *testing.T, text []byte) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// replacements lie on and around every bound that a format has.
func replacements(old any) []any {
	values := []any{nil, true, false, "x", 1, []any{}, map[string]any{}}
	switch old := old.(type) {
	case string:
		values = append(values, "", "a/b", "skipped", "fix", "decision", "verification", "person", "P0D", "P2W", "24:00", "ftp://a",
			"2026-03-09", "2026-13-01", "2026-03-09 10:00+02:00", "2026-03-09T10:00", "2026-03-09T25:00Z", strings.Repeat("0", 64))
		for _, n := range []int{41, 64, 80, 120, 160, 200, 256, 300, 400} {
			values = append(values, strings.Repeat("é", n), strings.Repeat("x", n+1))
		}
	case json.Number:
		for _, n := range []float64{-1, 0, 0.0005, 1.5, 10, 59, 60, 365, 1000, 1e4, 86400, 1e5, 1e6, 1e8, 1e9, 1 << 31} {
			values = append(values, n, n+1)
		}
	case []any:
		for _, n := range []int{1, 10, 20, 40, 60, 80, 200} {
			if len(old) > 0 {
				values = append(values, slices.Repeat(old[:1], n), slices.Repeat(old[:1], n+1))
			}
		}
	}
	return values
}

// mutants yields copies of a value that each differ from it in one place.
func mutants(value any, path string) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, other := range replacements(value) {
			yield(fmt.Sprintf("%s = %.30s", path, fmt.Sprint(other)), other)
		}
		switch value := value.(type) {
		case map[string]any:
			with := func(edit func(map[string]any)) any { m := maps.Clone(value); edit(m); return m }
			for _, extra := range []string{"extra", "$schema", "until", "ref"} {
				yield(path+" + "+extra, with(func(m map[string]any) { m[extra] = "2026-03-09" }))
			}
			for key, member := range value {
				yield(path+" - "+key, with(func(m map[string]any) { delete(m, key) }))
				for what, mutant := range mutants(member, path+"."+key) {
					yield(what, with(func(m map[string]any) { m[key] = mutant }))
				}
			}
		case []any:
			if len(value) > 0 {
				for what, mutant := range mutants(value[0], path+"[0]") {
					yield(what, append([]any{mutant}, value[1:]...))
				}
			}
		}
	}
}

// compare gives each record and each of its mutants to both judges.
func compare(t *testing.T, s subject, theirs *jsonschema.Schema, disagree func(what string, faults, excess []rules.Fault, refusal error) bool) {
	t.Helper()
	valid, invalid := 0, 0
	for _, record := range s.records {
		if faults, _ := s.validate(t, record); faults != nil || theirs.Validate(parse(t, record)) != nil {
			t.Fatalf("the valid record is refused: %v, %v", faults, theirs.Validate(parse(t, record)))
		}
		for what, mutant := range mutants(parse(t, record), "") {
			text, err := json.Marshal(mutant)
			if err != nil {
				t.Fatal(err)
			}
			faults, excess := s.validate(t, text)
			refusal := theirs.Validate(parse(t, text))
			if disagree(what, faults, excess, refusal) {
				t.Errorf("%s: the validator says %v %v, and the schema %v", what, faults, excess, refusal)
			}
			if refusal == nil {
				valid++
			} else {
				invalid++
			}
		}
	}
	if t.Logf("%d valid and %d invalid mutants", valid, invalid); valid < 10 || invalid < 10 {
		t.Error("too few of one kind to compare")
	}
}

func TestTheValidatorAgreesWithThePrintedSchemas(t *testing.T) {
	all := subjects()
	if len(all) != len(workspace.Formats()) {
		t.Fatalf("%d subjects for %d formats", len(all), len(workspace.Formats()))
	}
	for _, s := range all {
		t.Run(s.format.Name, func(t *testing.T) {
			t.Parallel()
			printed, err := s.format.JSONSchema()
			if err != nil {
				t.Fatal(err)
			}
			compare(t, s, compile(t, parse(t, printed)), func(_ string, faults, _ []rules.Fault, refusal error) bool {
				return (faults == nil) != (refusal == nil)
			})
		})
	}
}

// With its maxima, the validator judges as the pack does, but for the fields
// where rota's formats are deliberately wider or narrower.
func TestTheValidatorAgreesWithThePack(t *testing.T) {
	var pack struct {
		Nouns []struct {
			Slug  string
			Value struct{ Schema json.RawMessage }
		}
	}
	text, err := os.ReadFile(testenv.Reference(t, "pack/pack.json"))
	if err != nil || json.Unmarshal(text, &pack) != nil {
		t.Fatal("cannot read the pack", err)
	}
	templates := map[string]string{
		"catalog": "scope-catalog", "schedule": "review-schedule", "log": "review-log", "run": "review-run",
		"pick": "scope-pick", "self-review": "self-review", "coverage-review": "coverage-review",
	}
	deliberate := []string{
		" + $schema", "_at = 2026", "as_of = 2026", "last_reviewed = ", "start = ", "stop = ", "window.from = ", "window.to = ", // times are parsed
		"checks[0] = skipped", "every = P0D", "at_utc = 24:00", "entries[0].run_id = ",
	}
	for _, s := range subjects() {
		for _, noun := range pack.Nouns {
			if noun.Slug != "template."+templates[s.format.Name] {
				continue
			}
			t.Run(s.format.Name, func(t *testing.T) {
				t.Parallel()
				compare(t, s, compile(t, parse(t, noun.Value.Schema)), func(what string, faults, excess []rules.Fault, refusal error) bool {
					excused := slices.ContainsFunc(deliberate, func(d string) bool { return strings.Contains(what, d) })
					return !excused && (faults == nil && excess == nil) != (refusal == nil)
				})
			})
		}
	}
}
