package generator_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func TestAnIntervalShorterThanAWindowNeverKeepsUp(t *testing.T) {
	often := sample.Folder("api", "lint")
	often.Interval = 3
	w := sample.New(sample.Start, 5, sample.Catalog(often))
	w.Approve(100)
	w.Run("repo:api", sample.Report{Manual: true})
	s := build(t, w)
	const why = "A scope is reviewed at most once a week, but repo:api has an interval of 3 days. Shorten the cadence to 3 days"
	s.has(permalink.Schedule, "#capacity", "No. "+why, "3 days Shorter than a window")
	s.has(permalink.Home, "main", "will fall behind", why)
	if text := s.files[permalink.Status]; !strings.Contains(text, `"short_intervals": 1`) {
		t.Error(text)
	}
}

func TestAScheduleThatDoesNotRunDoesNotKeepUp(t *testing.T) {
	w := sample.New(sample.Start, 5, sample.Catalog(sample.Folder("api", "lint")))
	build(t, w).has(permalink.Schedule, "#capacity p", "Not until it is approved.")
	w.Approve(100)
	build(t, w).has(permalink.Schedule, "#capacity p", "Yes.")
	w.Schedule.Stop = new(rules.At(sample.Start.AddDate(0, 0, -1)))
	build(t, w).has(permalink.Schedule, "#capacity p", "Not now: it stopped on 2026-03-01.")
}

// unevenRotation has a scope in each state, and ends with a pick whose approval leaves out the two that rank highest.
// The check "links" is broken in repo:late and in repo:partial.
func unevenRotation() *sample.Workspace {
	var scopes []rules.Scope
	for name := range strings.FieldsSeq("newest partial fresh late later urgent never") {
		scopes = append(scopes, sample.Folder(name, "lint", "links"))
	}
	w := sample.New(sample.Start, 2, sample.Catalog(scopes...))
	broken := map[string]string{"links": "There is no network."}
	for _, run := range []struct {
		scope     string
		report    sample.Report
		daysAfter int
	}{
		{"urgent", sample.Report{}, 20}, {"later", sample.Report{}, 2}, {"late", sample.Report{NotRun: broken, Seen: sample.Lint("a", "b")}, 10},
		{"fresh", sample.Report{}, 2}, {"partial", sample.Report{NotRun: broken}, 4}, {"newest", sample.Report{}, 0},
	} {
		run.report.Manual = true
		w.Run("repo:"+run.scope, run.report)
		w.Wait(run.daysAfter)
	}
	approval := w.Approve(100)
	approval.Scopes = approval.Scopes[:5]
	w.Pick(map[string]float64{"repo:late": 900})
	return w
}

func TestScopesThatWaitedLongestComeFirst(t *testing.T) {
	s := build(t, unevenRotation())
	s.requireValid()
	s.equal("the order", s.texts(permalink.Scopes, "#scopes td.name"),
		"repo:never", "repo:urgent", "repo:later", "repo:late", "repo:fresh", "repo:partial", "repo:newest")
	s.equal("the counts", s.texts(permalink.Scopes, "#states dl > div"), "Fresh 3", "Overdue 3", "Urgent 1", "Never reviewed 1", "Partial 2")
	s.equal("a scope's findings", s.attributes(permalink.Scopes, "#scopes .count", "href"), "findings.html?scope=repo%3Alate&state=Present")
}

func TestAPickSaysWhyItSkippedHigherRanks(t *testing.T) {
	s := build(t, unevenRotation())
	for _, public := range []bool{false, true} {
		s.rebuild(generator.Options{Public: public})
		for _, page := range []string{permalink.Picks, permalink.Pick("SP-1")} {
			s.has(page, "#picked .skipped", "Skipped despite a higher rank, because the approval AP-1 leaves them out")
			s.equal("the skipped", s.texts(page, "#picked .skipped .links a"), "repo:never", "repo:urgent")
			s.has(page, "#terms", "repo:urgent Not approved Urgent", "1.000 900 of 200, capped", "urgent ones by days ÷ interval alone", "up to 1")
		}
	}
	build(t, sample.Story()).count(permalink.Pick("SP-2"), ".skipped, #terms .k-none", 0)
}

func TestChecksMarksABrokenCheck(t *testing.T) {
	s := build(t, unevenRotation())
	s.has(permalink.Checks, ".lead", "1 check is broken")
	s.has(permalink.Checks, "#checks tbody tr:first-child", "links Broken", "repo:partial", "repo:late")
	s.count(permalink.Checks, "#checks .k-fail", 1)
}

func TestGapsAndReviewsNameFindingsByTitle(t *testing.T) {
	w := sample.Story()
	w.ReviewOwnChange("branch more", "lint", "kept", "api/main.go")
	s := build(t, w)
	for _, page := range []string{permalink.Checks, permalink.CoverageReview("CR-1")} {
		s.has(page, "#gaps", "Recurring The regressed finding")
		s.has(page, "#proposals", "Add a guard against The regressed finding, which came back")
		s.count(page, "#proposals code", 0)
	}
	s.has(permalink.SelfReview("SR-1"), "#findings", "the records have no title")
	s.equal("a finding that a run lists", s.texts(permalink.SelfReview("SR-2"), "#findings .finding"), "The kept finding")
}

func TestEveryBadgeHasMarkdownOnceTheSitesAddressIsKnown(t *testing.T) {
	files := testenv.Files(t, testenv.Root(t, "testdata", "example"))
	withoutAddress := regexp.MustCompile(`(?m)^base_url:.*`).ReplaceAllString(files["rota.yaml"], "")
	files["rota.yaml"] = withoutAddress + "\nbase_url: https://example.org/r(1)/\n"
	s := buildDir(t, testenv.Dir(t, files), audit.Options{})
	var markdown string
	for file := range s.files {
		if file == permalink.Scopes || strings.HasPrefix(file, "scopes/") && strings.HasSuffix(file, ".html") {
			markdown += strings.Join(s.texts(file, "#badge .copy, #badges .copy"), "\n")
		}
	}
	for file := range s.files {
		if strings.HasPrefix(file, "badges/") && strings.HasSuffix(file, ".svg") &&
			!strings.Contains(markdown, fmt.Sprintf("](https://example.org/r%%281%%29/%s)](https://", file)) {
			t.Error("there is no Markdown for", file)
		}
	}

	s = build(t, sample.Story())
	for _, page := range []string{permalink.Scopes, permalink.Scope("repo:api")} {
		s.has(page, "#badge, #badges", "Set base_url")
		s.count(page, "#badge .copy, #badges .copy", 0)
	}
}

func TestSlowTheRotationsPagesAnswer(t *testing.T) {
	s := build(t, unevenRotation())
	tab := s.tab()
	const names = `[...document.querySelectorAll("#scopes td.name")].map(cell => cell.innerText).join(" ")`
	for state, want := range map[string]string{
		"fresh": "repo:fresh repo:partial repo:newest", "overdue": "repo:urgent repo:later repo:late", "urgent": "repo:urgent",
		"never_reviewed": "repo:never", "partial": "repo:late repo:partial",
	} {
		tab.Visit(s.onDisk() + permalink.Scopes)
		click(tab, "#states .k-"+state+" + dd a")
		tab.Await(names, want)
	}

	often := sample.Folder("api", "lint")
	often.Interval = 3
	weekly := build(t, sample.New(sample.Start, 5, sample.Catalog(often)))
	story := build(t, sample.Story())
	example := buildDir(t, testenv.Root(t, "testdata", "example"), audit.Options{})
	browser.Call(tab, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 390, Height: 800, DeviceScaleFactor: 1})
	for _, c := range []struct {
		in                   *site
		page, selector, want string
	}{
		{weekly, permalink.Schedule, "#capacity p", "No. A scope is reviewed at most once a week"},
		{s, permalink.Pick("SP-1"), ".skipped", "leaves them out"},
		{s, permalink.Pick("SP-1"), "#terms tbody td:last-child", "never reviewed"},
		{s, permalink.Checks, "#checks .tag", "Broken"},
		{story, permalink.Checks, "#gaps .name", "The regressed finding"},
		{story, permalink.Scopes, "#badges", "Set base_url"},
		{story, permalink.Run("RR-4"), "h1", "2 fixed, 2 vanished"},
		{story, permalink.Run("RR-4"), "#vanished .finding", "The claimed finding"},
		{example, permalink.Scope("page:/alerts"), ".notice", "S2"},
		{example, permalink.Scope("page:/alerts"), "#history .legend li:last-child", "Fixed"},
	} {
		tab.Visit(c.in.onDisk() + c.page)
		const shown = `(e => e.checkVisibility() && e.getBoundingClientRect().right <= 390 && e.innerText.includes(%q) || e.outerHTML)
			(document.querySelector(%q))`
		tab.Await(fmt.Sprintf(shown, c.want, c.selector), "true")
	}
}
