package generator_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func TestEveryPermalinkIsThere(t *testing.T) {
	s := build(t, sample.Story(), "content/team/notes.md", "Ours.")
	// The hex digits are those of "printf repo:api | sha256sum", and of "printf kept".
	for file := range strings.FieldsSeq(`index.html scopes.html scopes/repo-api-9a9115.html runs.html runs/RR-6.html findings.html
		findings/F-79f076abdd19.html picks.html picks/SP-2.html schedule.html checks.html self-reviews/SR-1.html coverage-reviews/CR-1.html
		audit.html pages.html pages/how-to-read.html pages/team/notes.html feed.xml feeds/repo-api-9a9115.xml findings.csv findings.sarif
		status.json badges/coverage.svg badges/coverage.json
		badges/findings.svg badges/findings.json badges/scopes/repo-api-9a9115.svg badges/scopes/repo-api-9a9115.json`) {
		if s.files[file] == "" {
			t.Error("no", file)
		}
	}
	if s.files[generator.RunPath("RR-6")] == "" {
		t.Error("RunPath returns a page that does not exist")
	}
	s.requireValid()
}

func TestTheExampleIsValidAndRepeatable(t *testing.T) {
	t.Parallel()
	dir := testenv.Root(t, "testdata", "example")
	noFiles := rules.Provenance{Files: map[string]string{}} // as git would say, since Tidewatch has no code
	options := audit.Options{Provenance: map[string]rules.Provenance{"repo:forecast": noFiles, "repo:api": noFiles, "repo:importer": noFiles, "repo:docs": noFiles}}
	s := buildDir(t, dir, options)
	s.requireValid()
	s.has("more.html", "main", "Changes", "Reviewers", "Waivers", "Quality", "Incidents")
	if problems := s.history.Problems(); len(problems) > 0 {
		t.Error(problems)
	}
	s.has("index.html", ".site", "invented")
	s.has("findings.html", "tbody .tag", "New", "Still open", "Reopened", "Gone, unverified", "Gone, unexplained", "Not checked", "Fixed", "Decided, still seen")
	if !maps.Equal(s.files, buildDir(t, dir, options).files) {
		t.Error("two builds differ")
	}
}

func TestEveryMomentOfALogBuilds(t *testing.T) {
	t.Parallel()
	dir := testenv.Dir(t, sample.Story().Files())
	for days, runs := range map[int]int{-1: 0, 1: 2, 8: 4, 20: 5, 4000: 6} {
		s := buildDir(t, dir, audit.Options{AsOf: sample.Start.AddDate(0, 0, days)})
		s.requireValid()
		s.count("runs.html", "#runs tbody tr", runs)
		for file, text := range s.files {
			if later := fmt.Sprint("RR-", runs+1); strings.Contains(file+text, later) {
				t.Errorf("on day %d, %s shows %s", days, file, later)
			}
		}
	}
}

func TestACatalogAloneBuilds(t *testing.T) {
	dir := testenv.Dir(t, map[string][]byte{"catalog.json": sample.Story().Files()["catalog.json"]})
	s := buildDir(t, dir, audit.Options{AsOf: sample.Start})
	s.requireValid()
	s.has("index.html", "h1, #next-pick", "Nothing has been reviewed yet", "no approval is in force", "page:/ Never reviewed")
	s.has("index.html", "#start", "What to do next", "rota replay", "rota run --next", "rota build")
	s.has("runs.html", "main", "rota replay", "rota run --next")
	s.has("findings.html", "main", "rota replay", "rota run --next")
	for _, want := range []string{`"capacity": null`, `"blocked": "approval_needed"`, `"last_run": null`, `"overdue": []`} {
		if !strings.Contains(s.files["status.json"], want) {
			t.Errorf("status.json is missing %s", want)
		}
	}
}

func TestSlowOneMoreRunChangesFewFiles(t *testing.T) {
	t.Parallel()
	r := sample.Large(3, 8, 4, 1100)
	at := audit.Options{AsOf: r.Now.AddDate(0, 0, 30)}
	before := buildDir(t, testenv.Dir(t, r.Files()), at)
	run := r.Run(r.Catalog.Scopes[0].ID, sample.Report{Manual: true, Seen: sample.Lint("latest")})

	dir := testenv.Dir(t, r.Files())
	result, err := generator.Build(audited(t, dir, at), before.dir, generator.Options{})
	if err != nil {
		t.Fatal(err)
	}
	after := testenv.Files(t, before.dir)
	if !maps.Equal(after, buildDir(t, dir, at).files) {
		t.Error("building over a site differs from building into an empty folder")
	}
	var changed []string
	for file, text := range after {
		if text != before.files[file] && file != ".rota-files" {
			changed = append(changed, file)
		}
	}
	own := func(file string) bool { return !strings.HasPrefix(file, "runs/") && !strings.HasPrefix(file, "picks/") }
	runPages := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(changed), own)))
	want := slices.Sorted(slices.Values([]string{generator.RunPath(*run.PreviousRunRef), generator.RunPath(run.ID)}))
	if len(changed) != result.Written || len(changed) > 50 || !slices.Equal(runPages, want) || slices.Contains(changed, "runs~runs-2.html") || slices.Contains(changed, "runs~runs-2.js") {
		t.Errorf("wrote %d files, and these changed: %v", result.Written, changed)
	}
}

func TestRecordPagesCarryNoBuildTime(t *testing.T) {
	dir := testenv.Dir(t, sample.Story().Files())
	now, later := buildDir(t, dir, audit.Options{}), buildDir(t, dir, audit.Options{AsOf: sample.Start.AddDate(2, 0, 0)})
	for file := range now.files {
		if folder, _, _ := strings.Cut(file, "/"); slices.Contains([]string{"runs", "findings", "picks"}, folder) && now.files[file] != later.files[file] {
			t.Error(file, "changes with the time")
		}
	}
}

func TestBadgesAreGreenOnlyWhenAllIsReviewedInFull(t *testing.T) {
	colors := func(w *sample.Workspace, days int) (all []string) {
		s := buildDir(t, testenv.Dir(t, w.Files()), audit.Options{AsOf: w.Now.AddDate(0, 0, days)})
		for _, badge := range []string{"badges/coverage", "badges/findings", permalink.ScopeBadge("repo:a")} {
			var endpoint struct{ Color, Message string }
			if err := json.Unmarshal([]byte(s.files[badge+".json"]), &endpoint); err != nil || !strings.Contains(s.files[badge+".svg"], ">"+endpoint.Message+"<") {
				t.Errorf("%s: the two forms disagree: %v", badge, err)
			}
			all = append(all, endpoint.Color)
		}
		return all
	}
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("a", "lint", "tests"), sample.Folder("b", "lint")))
	for _, step := range []struct {
		what, scope string
		report      sample.Report
		days        int
		want        string
	}{
		{"one scope never reviewed", "repo:a", sample.Report{}, 0, "orange lightgrey green"},
		{"all fresh", "repo:b", sample.Report{}, 14, "green green green"},
		{"overdue", "repo:b", sample.Report{}, 15, "orange lightgrey orange"},
		{"urgent", "repo:b", sample.Report{}, 29, "red lightgrey red"},
		{"a check missed", "repo:a", sample.Report{NotRun: map[string]string{"tests": "No."}}, 0, "yellow lightgrey yellow"},
		{"a partial report", "repo:a", sample.Report{Partial: []string{"lint"}}, 0, "yellow lightgrey yellow"},
		{"a finding present", "repo:a", sample.Report{Seen: sample.Lint("f")}, 0, "green orange green"},
		{"that finding gone", "repo:a", sample.Report{}, 0, "green yellow green"},
	} {
		step.report.Manual = true
		w.Run(step.scope, step.report)
		if diff := cmp.Diff(strings.Fields(step.want), colors(w, step.days)); diff != "" {
			t.Errorf("%s: %s", step.what, diff)
		}
	}

	// With nothing open, a lapsed decision or an unproven run still keeps the findings badge from being green.
	w.Close("f", rules.WontFix, "For now.", 3)
	last := w.Run("repo:a", sample.Report{Manual: true})
	got := []string{colors(w, 3)[1], colors(w, 4)[1]}
	delete(w.Evidence, last.ID)
	if diff := cmp.Diff([]string{"green", "yellow", "lightgrey"}, append(got, colors(w, 3)[1])); diff != "" {
		t.Error(diff)
	}
}

func TestARetiredScopeIsCountedApart(t *testing.T) {
	w := sample.Story()
	w.SetCatalog(sample.Catalog(w.Catalog.Scopes[1:]...))
	s := build(t, w)
	s.requireValid()
	s.has(permalink.Scope("repo:api"), ".lead", "Retired")
	s.has("findings.html", "tbody tr:nth-child(2)", "repo:api retired, so not in the totals")
	s.has("index.html", "#attention", "Removed from the catalog")
	var status struct {
		Open    int `json:"open_findings"`
		Retired int `json:"retired_open_findings"`
		Scopes  []rules.Scope
	}
	if err := json.Unmarshal([]byte(s.files["status.json"]), &status); err != nil || status.Open != 1 || status.Retired != 7 || len(status.Scopes) != 2 {
		t.Errorf("%+v, %v", status, err)
	}
	// Earlier points of the chart still include the scope.
	s.has("index.html", "#findings-over-time tbody", "2026-03-22 5 2 0 2026-03-23 1 0 0")
}

func TestBuildRefusesInvalidInput(t *testing.T) {
	history, out := audited(t, testenv.Dir(t, sample.Story().Files()), audit.Options{}), t.TempDir()
	if _, err := generator.Build(nil, out, generator.Options{}); err == nil {
		t.Error("built with no history")
	}
	if _, err := generator.Build(history, out, generator.Options{Churn: map[string]float64{"repo:api": math.NaN()}}); err == nil {
		t.Error("built with a churn of NaN")
	}
	if files := testenv.Files(t, out); len(files) > 0 {
		t.Error("wrote", len(files))
	}
}

func TestSlowReferenceWorkspaces(t *testing.T) {
	t.Parallel()
	scrapy := buildDir(t, testenv.Reference(t, "workspaces/scrapy"), audit.Options{})
	scrapy.requireValid()
	if problems := scrapy.history.Problems(); len(problems) > 0 {
		t.Error(problems)
	}
	scrapy.has("index.html", "#coverage", "12 of 14 scopes are fresh", "Keeping up takes 5.4 reviews a week, and 4 are scheduled", "from 4 to 6")
	scrapy.has("index.html", "#open", "Open findings 99", "Present 48", "Gone, unconfirmed 51")

	pantry := buildDir(t, testenv.Reference(t, "workspaces/pantry"), audit.Options{})
	pantry.requireValid()
	pantry.has("index.html", "#coverage", "7 of 8 scopes are fresh")
	pantry.has("index.html", "#open", "Open findings 20")
	pantry.has("index.html", "#next-pick li:first-child", "video:explainer-15-45 Due in 20 days, with 1 changed render and 1 open P0 or P1.")
	pantry.has("picks.html", "#terms tbody tr:first-child", "video:explainer-15-45", "1.833")
	pantry.has("audit.html", "#ranks-recompute", "Proved 1 0 0")
	pantry.has("audit.html", "#diff-recomputes", "Unproven 1 11 0")
	for _, problem := range pantry.history.Problems() {
		if problem.Severity != audit.Unproven {
			t.Error(problem)
		}
	}
}

// The tags of states that no test site shows must be defined too.
func TestTheGuideDefinesEveryTag(t *testing.T) {
	defined := build(t, sample.Story().WithProofs().WithGovernance()).texts(permalink.Page(permalink.Guide), "dt")
	defined = append(defined, portfolioOf(t, acme, memberOf(t, "one", sample.Story())).texts(permalink.Page(permalink.Guide), "dt")...)
	terms := []string{"Urgent", "Approved with changes", "Declined", "Warn", "Decided, not seen", "Decision lapsed", "Untraced"}
	for _, doubt := range rules.Doubts() {
		terms = append(terms, words.Name(doubt))
	}
	for _, source := range testenv.Files(t, "internal/page") {
		for _, match := range regexp.MustCompile(`(?:\btag\{+|\}, \{)[\w".()]+, "([A-Z][^"]*)"\}`).FindAllStringSubmatch(source, -1) {
			terms = append(terms, match[1])
		}
	}
	legend := []string{"Days ÷ interval", "Churn ÷ cap", "Open P0 and P1"}
	for _, term := range terms {
		if !slices.Contains(defined, term) && !slices.Contains(legend, term) {
			t.Errorf("the guide does not define %q", term)
		}
	}
	if len(terms) < 25 {
		t.Error("found only", terms)
	}
}
