package generator_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A reading is what a page must say: a pattern for the text of each element that a selector finds, in order.
type reading struct {
	site           *site
	page, selector string
	want           []string
}

func (s *site) reads(page, selector string, want ...string) reading {
	return reading{s, page, selector, want}
}

func (r reading) check(t *testing.T, got []string) {
	t.Helper()
	ok := len(got) == len(r.want)
	for i := 0; ok && i < len(got); i++ {
		ok = regexp.MustCompile(r.want[i]).MatchString(strings.Join(strings.Fields(got[i]), " "))
	}
	if !ok {
		t.Errorf("%s: %s\n got %q\nwant %q", r.page, r.selector, got, r.want)
	}
}

func changeReadings(t *testing.T) []reading {
	t.Helper()
	w := sample.Story().WithGovernance()
	unscoped := permalink.Change(w.OpenChange(sample.Author, "notes", "Notes.", "NOTES.txt").ID)
	micro := permalink.Change(w.OpenChange(sample.Author, "typo", "A typo.", "web/a.js").ID)
	first := w.OpenChange(sample.Author, "keys", "Keys rotate.", "api/auth/key.go")
	w.ReviewChange(first, "review model", rules.ChangeReview{Verdict: rules.Approve, Early: true})
	w.ReviewChange(first, sample.Reviewer, rules.ChangeReview{Verdict: rules.Approve, Lenses: []string{"security"}})
	unsigned := w.ReviewChange(w.Revise(first), sample.Reviewer, rules.ChangeReview{Verdict: rules.Approve, Lenses: []string{"security"}})
	unsigned.Signature = ""
	s := buildWithProvenance(t, w)
	return []reading{
		s.reads(unscoped, ".lead", "^Complete No check ran Micro risk It needs no review, and no check has looked at it"),
		s.reads(unscoped, "#findings p", "^No check ran, because none of its files is in a scope"),
		s.reads(unscoped, ".lead .k-pass"),
		s.reads(micro, ".lead", "^Complete Micro risk It needs no review"),
		s.reads(micro, "#standing", "Why it is micro risk no risk rule .* one scope at most So it needs no review"),
		s.reads(micro, "#findings p", `^Its checks \(lint\) found none\.$`),
		s.reads(permalink.Change(first.ID), "#steps td:nth-child(2)",
			"^Approved Does not count .* as the final approval, because it is not signed", "^Submitted$",
			"^Approved Does not count .* because it is of an older snapshot", "^Approved, early$", "^Submitted$"),
		s.reads(permalink.Changes, ".lead", `^1 of 4 changes is not complete\. No check ran on 1 change\.$`),
	}
}

// shallow is the provenance of a workspace as a shallow clone has it.
func shallow(w *sample.Workspace) map[string]rules.Provenance {
	known := w.Provenance()
	for id, whole := range known {
		known[id] = rules.Provenance{Files: whole.Files}
	}
	return known
}

func signoffReadings(t *testing.T) []reading {
	t.Helper()
	w := sample.Story().WithGovernance()
	unproven := buildDir(t, testenv.Dir(t, w.Files()), audit.Options{AsOf: w.Now, Provenance: shallow(w)})
	finding := rules.ReviewFinding{Severity: rules.P1, Text: "It leaks."}
	w.SignOff(sample.Reviewer, sample.Reviewer, "api/next.go",
		rules.Signoff{ScopeID: "repo:api", Verdict: rules.AskForCorrection, Findings: []rules.ReviewFinding{finding}})
	rejected := buildWithProvenance(t, w)
	w.SignOff(sample.Reviewer, sample.Reviewer, "api/last.go", rules.Signoff{ScopeID: "repo:api"})
	signed := buildWithProvenance(t, w)
	return []reading{
		unproven.reads(permalink.Reviewers, ".lead", "^1 of 2 scopes with files has a sign-off that is unproven, because"),
		unproven.reads(permalink.Reviewers, "#queue tbody tr", "^repo:web Not signed off", "^repo:api Sign-off unproven Approved on"),
		unproven.reads(permalink.Reviewers, "#signoffs .finding", "^Does not count No, because an S1", "^Sign-off unproven Not known, because"),
		unproven.reads(permalink.Reviewers, "#people td.n", "^1$", "^0$", "^1$", "^0$", "^1$", "^1$", "^1$"),
		unproven.reads(permalink.Scope("repo:api"), ".lead .tag", "Fresh", "Sign-off unproven"),
		rejected.reads(permalink.Reviewers, ".lead", `^0 of 2 scopes with files are signed off\. A reviewer has asked for a correction in 1\.$`),
		rejected.reads(permalink.Reviewers, "#queue tbody tr",
			"^repo:api Correction asked for On .* P1 It leaks. Approved on", "^repo:web Not signed off"),
		signed.reads(permalink.Reviewers, ".lead", `^1 of 2 scopes with files is signed off\.$`),
		signed.reads(permalink.Reviewers, "#queue .tag", "^Not signed off$", "^Signed off$"),
	}
}

func waiverReadings(t *testing.T) []reading {
	t.Helper()
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	see := func(names ...string) {
		w.Wait(1)
		w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint(names...)})
	}
	see("endless", "later", "sooner", "mended", "unmended", "lapsed", "recent")
	for name, days := range map[string]int{"endless": 0, "later": 200, "sooner": 20, "mended": 100, "unmended": 150, "lapsed": 3} {
		w.Close(name, rules.WontFix, "Not now.", days)
	}
	see("endless", "later", "sooner", "mended", "unmended", "lapsed", "recent")
	w.Verify(w.Fix("mended"), rules.Worker)
	w.Verify(w.Fix("unmended"), rules.Worker)
	see("endless", "later", "sooner", "unmended", "lapsed", "recent")
	w.Wait(5)
	w.Close("recent", rules.FalsePositive, "It is wrong.", 60)
	s := buildWithProvenance(t, w)
	return []reading{
		s.reads(permalink.Waivers, ".lead", `^5 findings are closed without a fix\. 1 other has a verified fix, .* 1 waiver expires within 30 days\. `+
			`1 was made since the last run, .* 1 finding is open again, because its waiver has ended\.$`),
		s.reads(permalink.Waivers, "#waivers tbody tr",
			"^The sooner .* Expires soon .* rota reopen "+rules.FindingID("sooner")+" --note", "^The recent .* Waived since the last run",
			"^The mended .* Fix verified", "^The unmended .* Decided, still seen 2026", "^The later", "^The endless .* Never"),
		s.reads(permalink.Waivers, "#rules tbody tr", "^L1 6 2026-03-23$"),
	}
}

func incidentReadings(t *testing.T) []reading {
	t.Helper()
	w := sample.Story().WithGovernance()
	for _, level := range []rules.IncidentLevel{rules.S1, rules.S2, rules.S3} {
		scope := map[bool]string{true: "repo:web", false: "repo:api"}[level == rules.S1]
		sample.Add(w, &rules.Incident{Act: w.Header("monitor"), ScopeID: scope, Level: level, Note: "A problem of " + string(level) + "."})
		w.Wait(4)
	}
	s := buildWithProvenance(t, w)
	return []reading{
		s.reads(permalink.Incidents, ".lead", `^3 incidents are not closed, and 1 of them is past the deadline\. 1 was closed without naming a test`),
		s.reads(permalink.Incidents, "tbody td:first-child", "^S1 Past its deadline", "^S2 Not closed", "^S3 Not closed", "^S1 Closed"),
		s.reads(permalink.Scope("repo:api"), ".incident",
			"^Not closed An S2 incident must be closed by 2026-04-10: A problem of S2", "An S3 incident is open, with no deadline"),
		s.reads(permalink.Home, "main", "An S2 incident in repo:api must be closed by 2026-04-10"),
	}
}

func qualityReadings(t *testing.T) []reading {
	t.Helper()
	w := governanceWithProblems("Words.")
	suspended := buildWithProvenance(t, w)
	w.Wait(60)
	later := buildWithProvenance(t, w)
	example := buildDir(t, testenv.Root(t, "testdata", "example"), audit.Options{})
	return []reading{
		suspended.reads(permalink.Quality, ".lead",
			`^4 of 11 sampled fixes were wrong in the last 30 days\. Suspended: recheck worker\. 1 sampled fix waits`),
		suspended.reads(permalink.Quality, "#intervals tbody tr", `^recheck worker Suspended Since .* probably 15\.2% to 64\.6% are wrong`),
		later.reads(permalink.Quality, ".lead", `^No sampled fix was judged in the last 30 days, .* Suspended: recheck worker\.`),
		example.reads(permalink.Quality, ".lead", `^0 of 14 sampled fixes were wrong in the last 30 days\. No worker is suspended\.`),
		example.reads(permalink.Quality, "#intervals tbody tr", `^recheck worker May verify .* cannot rule out that up to 21\.5%`),
		example.reads(permalink.Quality, ".likely-fail, #intervals .k-fail"),
	}
}

func proofReadings(t *testing.T) []reading {
	t.Helper()
	example, broken := buildDir(t, testenv.Root(t, "testdata", "example"), audit.Options{}), build(t, proofsWithProblems())
	return []reading{
		example.reads(permalink.Standards, ".lead",
			`^2 of 2 controls that rota can try held in the last proof\. The badge leaves out 1 more.* Open findings break 1 control\.$`),
		example.reads(permalink.Features, "#features tbody tr:last-child", "^harbour-search .* It has no mutant, so nothing shows"),
		broken.reads(permalink.Standards, ".lead", `^0 of 1 control that rota can try held in the last proof\. For 1, the check gave the wrong result`),
		broken.reads(permalink.Features, ".lead", `^1 of 3 features passed the last proof, 1 failed, 1 was skipped\. 1 measurement missed its bound\.`),
		broken.reads(permalink.Features, "#mutants .tag", "^Survived$", "^Broken mutant$", "^Caught$"),
		broken.reads(permalink.Features, `#mutants .tag[href$="#broken-mutant"]`, "^Broken mutant$"),
		broken.reads(permalink.Page(permalink.Guide), "#broken-mutant + dd", "^The mutant could not be applied"),
	}
}

var optionalReadings = map[string]func(*testing.T) []reading{
	"changes": changeReadings, "sign-offs": signoffReadings, "waivers": waiverReadings, "incidents": incidentReadings,
	"quality": qualityReadings, "proofs": proofReadings, "flaky tests": flakyReadings,
}

func TestWhatTheOptionalPagesSay(t *testing.T) {
	for name, readings := range optionalReadings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			all := readings(t)
			all[0].site.requireValid()
			for _, r := range all {
				r.check(t, r.site.texts(r.page, r.selector))
			}
		})
	}
}

func TestSlowTheOptionalPagesSayTheSameOnAPhone(t *testing.T) {
	tab := browser.Open(t)
	tab.Quiet()
	tab.Do(chromedp.EmulateViewport(390, 800))
	shown := ""
	for _, readings := range optionalReadings {
		for _, r := range readings(t) {
			if address := r.site.onDisk() + r.page; address != shown {
				shown = address
				tab.SetClock(r.site.history.AsOf())
				tab.Visit(address)
			}
			found := "[...document.querySelectorAll(`" + r.selector + "`)]"
			r.check(t, browser.Evaluate[[]string](tab, found+".map(e => e.innerText)"))
			tab.Await(`[...document.querySelectorAll("main :is(td, .tag)")].filter(e => e.getBoundingClientRect().right > 390).length`, "0")
		}
	}
}

func TestAnUnprovenSignoffIsUnprovenInEveryFile(t *testing.T) {
	w := sample.Story().WithGovernance()
	s := buildDir(t, testenv.Dir(t, w.Files()), audit.Options{AsOf: w.Now, Provenance: shallow(w)})
	for _, public := range []bool{false, true} {
		s.rebuild(generator.Options{Public: public}).requireValid()
		badge := permalink.SignoffBadge("repo:api")
		for file, want := range map[string]string{
			permalink.Status: `"signoff": "unproven"`, badge + ".json": `"unproven"`, badge + ".svg": ">unproven<", permalink.Scopes: "Sign-off unproven",
		} {
			if !strings.Contains(s.files[file], want) {
				t.Errorf("%s lacks %s", file, want)
			}
		}
	}
}

func TestStandardsAgreesWithItsBadge(t *testing.T) {
	for name, edit := range map[string]func(*rules.Standard){
		"it holds":      func(*rules.Standard) {},
		"no check":      func(s *rules.Standard) { s.Check, s.Finding, s.At = "", "", "" },
		"another check": func(s *rules.Standard) { s.Check = "tests" },
	} {
		w := sample.Story().WithProofs()
		second := w.Standards.Rules[0]
		second.ID, second.Cases = "SEC-2", slices.Clone(second.Cases)
		for i, c := range second.Cases {
			second.Cases[i].Fixture += ".2"
			w.Fixtures[c.Fixture+".2"] = strings.ReplaceAll(w.Fixtures[c.Fixture], "SEC-1", "SEC-2")
		}
		w.Standards.Controls, w.Standards.Rules = append(w.Standards.Controls, second.ID), append(w.Standards.Rules, second)
		w.Prove(sample.ProofOutcome{})
		edit(&w.Standards.Rules[1])
		s := build(t, w)
		var held, all int
		_, err := fmt.Sscanf(s.texts(permalink.Standards, ".lead")[0], "%d of %d", &held, &all)
		if badge := s.files[permalink.FeaturesBadge+".json"]; err != nil || !strings.Contains(badge, fmt.Sprintf(" %d/%d standards", held, all)) {
			t.Errorf("%s: the page says %d of %d, and the badge %s: %v", name, held, all, badge, err)
		}
	}
}

// A tag links to the first definition of its text, so a second one could never be reached.
func TestTheGuideDefinesNoTermTwice(t *testing.T) {
	s := buildDir(t, testenv.Root(t, "testdata", "example"), audit.Options{})
	defined := map[string]bool{}
	for _, term := range s.texts(permalink.Page(permalink.Guide), "main dt, main h2") {
		if defined[term] {
			t.Errorf("the guide has %q twice", term)
		}
		defined[term] = true
	}
}
