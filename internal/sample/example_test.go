package sample_test

import (
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// The example's YAML and Markdown are edited in place. Its other records come from here.
func TestExampleIsCurrent(t *testing.T) {
	dir := testenv.Root(t, "testdata", "example")
	files := example(t, dir).Files()
	for _, edited := range []string{"catalog.json", "schedule.json", "rota.yaml", "features.json", "standards/cases.json"} {
		delete(files, edited)
	}
	for file := range testenv.Files(t, dir) {
		if strings.HasPrefix(path.Ext(file), ".json") && files[file] == nil {
			if !testenv.Updating() || os.Remove(filepath.Join(dir, file)) != nil {
				t.Errorf("%s is no longer generated; run make generate", file)
			}
		}
	}
	for file, content := range files {
		testenv.Golden(t, filepath.Join(dir, file), content)
	}
}

func example(t *testing.T, dir string) *sample.Workspace {
	t.Helper()
	edited, err := workspace.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	w := sample.New(sample.Start.AddDate(0, 0, -7*26), 0, *edited.Catalog.Valid())
	w.Schedule, w.Config = edited.Schedule.Valid(), edited.Config.Valid()
	w.Standards, w.RuleTexts = edited.Standards.Valid(), exampleRules
	if want := rules.Digest(w.Catalog); w.Schedule.Catalog.SHA256 != want {
		t.Errorf("schedule.yaml should pin the catalog %s", want)
	}

	people := &examplePeople{w, edited.Checklists[0].Valid().Pin()}
	r := sample.Rotate(w, seed)
	r.Invent, r.Typical = exampleProblem, 5
	for week := 1; week <= 52; week++ {
		if week%26 == 1 {
			w.Approve(7 * 34)
		}
		if week >= 16 && week <= 18 { // The job is down over the new year.
			w.Wait(7)
			continue
		}
		switch week {
		case 44:
			r.Upgrade("lint")
		case 50:
			r.Move("repo:api", "repo:importer")
		case 52:
			settleDesign(t, w)
		}
		r.Window()
		if week%13 == 0 {
			w.ReviewCoverage(91)
		}
		if week >= 20 && week%4 == 3 {
			prove(w, *edited.Features.Valid(), (week-20)/4)
		}
		if week > 40 {
			people.week(week)
		}
	}
	w.ReviewOwnChange("branch retry-station-fetch", "lint", "repo:importer/ignored-error/4be1c07a", "importer/fetch.go", "docs/stations.md")
	w.ReviewOwnChange("branch alerts-by-text", "tests", "repo:api/failing-test/91d3f2e8", "api/alerts.go", "api/alerts_test.go")
	return w
}

// settleDesign has rota settle look at a gone finding of the design review, which it cannot repeat.
func settleDesign(t *testing.T, w *sample.Workspace) {
	t.Helper()
	const scopeID = "page:/alerts"
	gone := w.Runs[rules.LatestOf(w.Log.Entries)[scopeID].RunID].Diff.GoneUnexplained
	i := slices.IndexFunc(gone, func(row rules.Row) bool { return strings.Contains(row.Fingerprint, "/feedback/") })
	if i < 0 {
		t.Fatal("the example ends with no gone finding of the design review; try another seed")
	}
	w.Settle(scopeID, gone[i].Fingerprint, rules.Unsettled{Doubt: rules.NotReproduced, Detail: "rota cannot repeat design-review, so one person has to record the fix and another verify it."})
}

// prove saves the nth of eight proofs. The features get their mutants one by
// one, and the forecast gets faster.
func prove(w *sample.Workspace, features rules.Features, n int) {
	features.Features = slices.Clone(features.Features)
	for i := range features.Features {
		f := &features.Features[i]
		f.Mutants = f.Mutants[:min(len(f.Mutants), max(n+1-i, 0))]
	}
	if n < 5 {
		features.Features[0].Baselines = map[string]rules.Baseline{"year_ms": {Max: new(640.0), Margin: 0.1}}
	}
	found := func(check, line string) []rules.Attempt {
		return []rules.Attempt{{Ending: rules.Found, Checks: []string{check}, Evidence: line}}
	}
	fate := sample.ProofOutcome{Numbers: map[string]float64{"year_ms": []float64{612, 634, 598, 655, 417, 409, 431, 362}[n]}, Attempts: map[string][]rules.Attempt{
		"flat-sea":        found("tests", "TestSpringTide: high water is 0.00 m, want 5.41 m"),
		"datum-sign":      found("tests", "TestBelowDatum: got 0.20 m, want -0.20 m"),
		"never-sent":      found("journeys", "FAIL alert arrives: no message within 5 s"),
		"no-confirmation": found("journeys", "FAIL save an alert: the page does not say Saved"),
		"stale-cache":     found("import-smoke", "import-smoke ended with exit status 1: 0 of 12 stations were refreshed"),
	}}
	if n == 7 {
		busy := found("journeys", "listen tcp :8080: address already in use")[0]
		busy.Triage = &features.Triage[0]
		fate.Attempts["alerts"] = []rules.Attempt{busy, {Ending: rules.Clean}}
	}
	w.Features = &features
	last := len(w.Proofs) - 1
	proof := w.Prove(fate)
	if last >= 0 && proof.RatchetViolations(w.Proofs[last]) != nil {
		w.Proofs, fate.Loosen = w.Proofs[:last+1], "The check on units waits for the new form."
		w.Prove(fate)
	}
}

// With this seed, the example ends with a finding in every open class, a moved one and a newly reported one.
const seed = 8

var problems = map[string][]rules.Details{
	"lint": {
		{Severity: rules.P2, Rule: "ignored-error", Title: "The error from Close is ignored"},
		{Severity: rules.P2, Rule: "local-time", Title: "A tide time is built in the server's own zone"},
		{Severity: rules.P3, Rule: "unused", Title: "A parameter is never used"},
		{Severity: rules.P3, Rule: "complexity", Title: "A function has more than 20 branches"},
	},
	"security": {
		{Severity: rules.P0, Rule: "sql-concat", Title: "A query is built from a harbour's name"},
		{Severity: rules.P2, Rule: "no-timeout", Title: "An HTTP client has no timeout"},
		{Severity: rules.P2, Rule: "unbounded-read", Title: "A request body is read without a limit"},
		{Severity: rules.P3, Rule: "file-mode", Title: "A cache file is readable by everyone"},
	},
	"tests": {
		{Severity: rules.P1, Rule: "failing-test", Title: "High water is an hour out when the clocks change"},
		{Severity: rules.P2, Rule: "failing-test", Title: "Heights below chart datum lose their sign"},
		{Severity: rules.P2, Rule: "flaky-test", Title: "The station cache test passes only on a second try"},
	},
	"links": {
		{Severity: rules.P2, Rule: "dead-link", Title: "A link leads to a retired station"},
		{Severity: rules.P3, Rule: "dead-anchor", Title: "A link names a heading that was reworded"},
	},
	"spelling": {{Severity: rules.P3, Rule: "spelling", Title: `"Harbor" and "harbour" are mixed`}},
	"accessibility": {
		{Severity: rules.P1, Rule: "keyboard", Title: "The date picker cannot be left by keyboard"},
		{Severity: rules.P2, Rule: "contrast", Title: "Low-water labels have a contrast of 2.9 to 1"},
		{Severity: rules.P2, Rule: "image-alt", Title: "The tide curve has no text alternative"},
		{Severity: rules.P3, Rule: "heading-order", Title: "A heading skips a level"},
	},
	"design-review": {
		{Severity: rules.P2, Rule: "feedback", Title: "Saving an alert shows no confirmation"},
		{Severity: rules.P3, Rule: "units", Title: "Metres and feet appear in one form"},
	},
	"captions": {
		{Severity: rules.P2, Rule: "caption-sync", Title: "A caption trails the voice by over a second"},
		{Severity: rules.P3, Rule: "caption-length", Title: "A caption runs to three lines"},
	},
	"loudness": {{Severity: rules.P3, Rule: "loudness", Title: "The music is louder than the voice"}},
}

func exampleProblem(scope rules.Scope, check string, random *rand.Rand) sample.Finding {
	details := problems[check][random.IntN(len(problems[check]))]
	names := map[rules.Kind][]string{
		rules.RepoPath: {"station.go", "harmonics.go", "cache.go", "fetch.go", "alerts.go"},
		rules.DocsPage: {"stations.md", "datums.md", "start.md"},
	}[scope.Kind]
	if names != nil {
		details.Path, details.Line = path.Join(path.Dir(scope.Selector), names[random.IntN(len(names))]), 10+random.IntN(240)
	}
	return sample.Finding{Check: check, Details: details.WithTexts(exampleTexts[details.Title])}
}
