package audit_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A testCase edits [sample.Story], and expects exactly these verdicts.
type testCase struct {
	name    string
	want    string
	says    string // in the message of one of the problems
	records func(w *story)
	files   func(f files)
	since   bool // audit against the unedited story
	shallow bool // git knows nothing
}

type (
	story = sample.Workspace
	files map[string][]byte
)

// edit replaces the first old in a file.
func (f files) edit(path, old, replacement string) {
	if !bytes.Contains(f[path], []byte(old)) {
		panic(path + " does not hold " + old)
	}
	f[path] = bytes.Replace(f[path], []byte(old), []byte(replacement), 1)
}

func editing(path, old, replacement string) func(files) {
	return func(f files) { f.edit(path, old, replacement) }
}

func removing(paths ...string) func(files) {
	return func(f files) {
		for _, path := range paths {
			delete(f, path)
		}
	}
}

func allCases() []testCase {
	return slices.Concat(loopCases, formatCases, logCases, runCases, approvalCases, pickCases, reviewCases, evidenceCases, ledgerCases, sinceCases, standardsCases, proofCases, governanceCases,
		handoverCases, changedCheckCases, compactCases, withdrawalCases, replayCases)
}

func TestEachCaseGivesItsVerdicts(t *testing.T) {
	for _, d := range allCases() {
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			w, options := sample.Story(), audit.Options{SinceName: "main", Provenance: map[string]rules.Provenance{}}
			if d.since {
				options.Since = open(t, testenv.Dir(t, w.Files()))
			}
			if d.records != nil {
				d.records(w)
			}
			if !d.shallow {
				options.Provenance = w.Provenance()
			}
			edited := files(w.Files())
			if d.files != nil {
				d.files(edited)
			}
			_, problems := run(t, open(t, testenv.Dir(t, edited)), options)

			want := strings.Join(slices.Sorted(strings.FieldsSeq(d.want)), " ")
			if got := verdicts(problems); got != want {
				t.Errorf("got %q, want %q: %+v", got, want, problems)
			}
			if d.says != "" && !slices.ContainsFunc(problems, func(p audit.Problem) bool { return strings.Contains(p.Message, d.says) }) {
				t.Errorf("no message says %q: %+v", d.says, problems)
			}
			for _, p := range problems {
				if p.File == "" || p.Line < 1 || strings.Contains(p.Message, "%!") {
					t.Errorf("a problem is malformed: %+v", p)
				}
			}
		})
	}
}

func TestEveryRuleHasAFailingCase(t *testing.T) {
	for _, rule := range audit.Rules() {
		verdict := verdicts([]audit.Problem{{Rule: rule.ID, Severity: rule.Severity}})
		if !slices.ContainsFunc(allCases(), func(d testCase) bool { return slices.Contains(strings.Fields(d.want), verdict) }) {
			t.Errorf("%s has no failing test case", verdict)
		}
	}
}

func TestProblemsPointAtTheLineOfTheirField(t *testing.T) {
	w := sample.Story()
	w.Runs["RR-4"].Carried = 77
	w.Log.Entries[5].Counts.Fixed = 88
	w.Evidence["RR-5"].ScopeID = "repo:99"
	w.Ledger[2].ID = "FX-1234567890"
	edited := w.Files()
	_, problems := run(t, open(t, testenv.Dir(t, edited)), audit.Options{})

	for rule, text := range map[string]string{
		"carried-recomputes": `"carried": 77`, "counts-match": `"fixed": 88`, "diff-recomputes": "repo:99", "ledger-id-holds": "FX-1234567890",
	} {
		p := problems[slices.IndexFunc(problems, func(p audit.Problem) bool { return p.Rule == rule })]
		if line := strings.Split(string(edited[p.File]), "\n")[p.Line-1]; !strings.Contains(line, text) {
			t.Errorf("%s points at %s:%d, which is %s", rule, p.File, p.Line, line)
		}
	}
}

func TestStrictFailsOnUnprovenProblemsAndUnloggedRuns(t *testing.T) {
	for problem, want := range map[audit.Problem]bool{
		{Rule: "run-file-present", Severity: audit.Unproven}: true,
		{Rule: "run-logged", Severity: audit.Warn}:           true,
		{Rule: "scope-known", Severity: audit.Warn}:          false,
	} {
		if problem.Fails(true) != want || problem.Fails(false) {
			t.Errorf("%+v fails wrongly", problem)
		}
	}
}

// line returns the story's ledger line of a type for a finding.
func line(w *story, typ rules.LineType, fingerprint string) *rules.Line {
	return w.Ledger[slices.IndexFunc(w.Ledger, func(l *rules.Line) bool { return l.Type == typ && l.Fingerprint == fingerprint })]
}
