package generator_test

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/presets"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// secretStory has "secret" in all that describes a finding, or could quote one.
func secretStory() *sample.Workspace {
	scope := sample.Folder("api", "lint", "tests")
	scope.Selector = "secret-path.go"
	w := sample.New(sample.Start, 1, sample.Catalog(scope))
	approval := w.Approve(100)
	approval.Allowance, approval.Changes = "secret-allowance", []string{"secret-change"}
	var seen []sample.Finding
	for _, name := range []string{"back", "gone", "waived"} {
		details := rules.Details{Severity: rules.P0, Title: "secret-title", Rule: "secret-rule", Path: "secret-path.go", Line: 1}
		seen = append(seen, sample.Finding{Check: "lint", Fingerprint: "secret-print-" + name, Details: details})
	}
	w.Run("repo:api", sample.Report{Manual: true, Seen: seen}).RequestedBy = "secret-request"
	w.Verify(w.Record(rules.Line{Type: rules.Fix, Fingerprint: seen[0].Fingerprint, By: "secret-fixer", Ref: "secret-ref"}), rules.Person)
	w.Close(seen[2].Fingerprint, rules.WontFix, "secret-note", 3)
	w.Pick(nil)
	run := w.Run("repo:api", sample.Report{NotRun: map[string]string{"tests": "secret-reason"}})
	w.Evidence[run.ID].Unsettled = map[string]rules.Unsettled{seen[1].Fingerprint: {Doubt: rules.Moved, Detail: "secret-detail"}}
	run.Catalog.Store = "secret-store" // which the audit's message quotes
	run = w.Run("repo:api", sample.Report{Manual: true, Seen: seen[:1], Partial: []string{"tests"}})
	w.Evidence[run.ID].CheckNotes = map[string]string{"tests": "secret-check-note"}
	w.ReviewCoverage(30)
	w.ReviewOwnChange("secret-branch", "lint", "secret-own", "secret-path.go")
	return w
}

func TestAPublicSiteSaysNothingOfAFinding(t *testing.T) {
	files := secretStory().Files()
	files["content/secret-page.md"], files["content/how-to-read.md"] = []byte("secret-content"), []byte("secret-guide")
	s := buildDir(t, testenv.Dir(t, files), audit.Options{AsOf: sample.Start.AddDate(0, 0, 5)})
	full := s.files
	everything := strings.Join(slices.Collect(maps.Values(full)), "")
	for secret := range strings.FieldsSeq("title rule path print note ref fixer reason detail check-note request change branch own content guide store") {
		if !strings.Contains(everything, "secret-"+secret) {
			t.Error("even the full site is missing secret-" + secret)
		}
	}

	testenv.Write(t, path.Join(s.dir, "CNAME"), "example.org")
	s.rebuild(generator.Options{Public: true}).requireValid()
	private := regexp.MustCompile(`secret|F-[0-9a-f]{12}`)
	for file, text := range s.files {
		if private.MatchString(file + text) {
			t.Error(file, "has a secret, or a finding's id")
		}
		// The counts, and the pick that depends on them, are the same as on the full site.
		withoutOwners, _, _ := strings.Cut(full[file], ",\n  \"owners\": [")
		if file == permalink.Status && text != withoutOwners+"\n}\n" || strings.HasPrefix(file, "badges/") && text != full[file] {
			t.Error(file, "differs from the full site's")
		}
	}
	top := map[string]bool{}
	for file := range s.files {
		name, _, _ := strings.Cut(file, "/")
		top[name] = true
	}
	s.equal("the public site", slices.Sorted(maps.Keys(top)), strings.Fields(`.rota-files CNAME assets badges built.js feed.xml feeds index.html pages
		picks picks.html runs runs.html scopes scopes.html search status.json`)...)
	var built struct{ Search []string }
	if err := json.Unmarshal([]byte(strings.TrimSuffix(strings.TrimPrefix(s.files[permalink.Built], presets.Hide().Script+"rota.receive("), ");\n")), &built); err != nil {
		t.Fatal(err)
	}
	s.equal("its index", built.Search, "search/scopes-1.js", "search/runs-1.js")
	s.has("index.html", "#open, #pulse", "Present 1", "Gone, unconfirmed 1", "Broken checks tests")
	s.has("runs/RR-2.html", "h1, .lead, #counts, #checks", "1 finding fixed but unproven", "Partial Unproven", "Gone, unexplained 1", "tests Not run")
	s.count("index.html", "#serious", 0) // An empty list would say that there are none.
	s.count(permalink.Scope("repo:api"), "#findings", 0)

	fresh := &site{t: t, dir: t.TempDir(), history: s.history}
	delete(s.files, "CNAME")
	if !maps.Equal(s.files, fresh.rebuild(generator.Options{Public: true}).files) {
		t.Error("building over the full site differs from building into an empty folder")
	}
}

func TestSlowAPublicSiteOfRealFindings(t *testing.T) {
	t.Parallel()
	for _, find := range []func() string{
		func() string { return testenv.Root(t, "testdata", "example") },
		func() string { return testenv.Reference(t, "workspaces/scrapy") },
	} {
		s := &site{t: t, dir: t.TempDir(), history: audited(t, find(), audit.Options{})}
		s.rebuild(generator.Options{Public: true})
		maps.DeleteFunc(s.files, func(file, _ string) bool { return strings.HasPrefix(file, "assets/") })
		guide := permalink.Page(permalink.Guide) // The anchor of one of its terms is also the name of a rule in the example.
		s.files[guide] = strings.Replace(s.files[guide], `id="flaky-test"`, "", 1)
		everything := strings.Join(slices.AppendSeq(slices.Collect(maps.Keys(s.files)), maps.Values(s.files)), "\n")
		secrets := map[string]bool{}
		for _, f := range s.history.Findings() {
			d := f.Last().Details
			secrets[f.ID], secrets[f.Fingerprint], secrets[d.Title], secrets[d.Path], secrets[d.Rule] = true, true, true, true, true
			for _, line := range s.history.Ledger(f.Fingerprint) {
				secrets[line.Note] = true
			}
		}
		// The catalog names its checks, even where a rule goes by the same name.
		for _, scope := range s.history.Scopes() {
			for _, check := range scope.Checks {
				delete(secrets, check)
			}
		}
		for secret := range secrets {
			if secret != "" && strings.Contains(everything, secret) {
				t.Errorf("the site has %q", secret)
			}
		}
	}
}
