package generator_test

import (
	"encoding/csv"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
)

const (
	titles    = `[...document.querySelectorAll(".findings-table tbody .finding > a:first-child")].map(a => a.textContent)`
	chips     = `[...document.querySelectorAll(".chip")].map(chip => chip.textContent).join("; ")`
	rowStatus = `document.querySelector(".filters [role=status]")?.textContent`
)

// markedStory is the story with a deadline, a fix and a decision since the last run, and a last run
// of repo:web on 2026-03-23 that finds awkward texts. Files in web/ have two owners.
func markedStory(t *testing.T) *site {
	t.Helper()
	w := sample.Story()
	w.Config.Format, w.Config.RepoURL, w.Config.Deadlines = 2, "https://github.com/o/r", map[rules.Severity]int{rules.P1: 7}
	seen := sample.LintIn("web", "formula", "markup", "twin", "other twin", "stricter")
	seen[0].Title, seen[0].Path, seen[0].Severity = `=SUM(1, "2");@x`, "web/ui/a.go", rules.P0
	seen[1].Title, seen[1].Rule, seen[1].Path = hostile, hostile, "webapp/a.md"
	seen[2].Title, seen[3].Title = "A twin", "A twin"
	w.Run("repo:web", sample.Report{Manual: true, Seen: seen, Versions: map[string]string{"lint": "2.0"}, NewlyReported: []string{"stricter"}})
	w.Wait(1)
	w.Close("kept", rules.WontFix, "It is harmless.", 0)
	w.Verify(w.Fix("untested"), rules.Person)
	return buildWithProvenance(t, w).rebuild(generator.Options{Owners: func(path string) []string {
		if strings.HasPrefix(path, "web/") {
			return []string{"@web", hostile}
		}
		return nil
	}})
}

func TestRowsShowMarksAndOwnersAndDiffer(t *testing.T) {
	s := markedStory(t)
	s.equal("the counts", s.texts(permalink.Findings, "#marked dl > div"), "Late 1", "Waived since the last run 1", "Verified since the last run 1")
	s.has(permalink.Findings, "tbody tr", "Still open Late Verified since the last run P1 A test fails",
		"Still open Waived since the last run P2 The kept finding", "repo:web @web, "+hostile)
	s.has(permalink.Scope("repo:api"), ".findings-table .name", "api team")
	for _, page := range []string{permalink.Findings, permalink.Scope("repo:web"), "runs/RR-7.html"} {
		twins := s.texts(page, `tr:contains("A twin") .finding`)
		if len(twins) != 2 || twins[0] == twins[1] {
			t.Errorf("%s has the rows %q", page, twins)
		}
	}
}

func TestSlowFiltersInAnAddress(t *testing.T) {
	s := markedStory(t)
	tab := s.tab()
	// A title stands for its finding, without "The" and "finding".
	const shown = `(` + rowStatus + ` + ": " + ` + titles + `.map(t => t.replace(/^The | finding$/g, "").slice(0, 9)).sort().join(" ")).trim()`
	for _, c := range []struct{ query, rows, inWords string }{
		{"severity=P0&severity=P1", "2 of 14 rows: =SUM(1, \" A test fa", "Severity: P0 or P1"},
		{"state=open&scope=repo:api", "7 of 14 rows: A test fa claimed kept late regressed vanished waived", "State: Open; Scope: repo:api"},
		{"owner=api+team&class=Fixed&check=", "1 of 14 rows: patched", "Owner: api team; Class: Fixed"},
		{"state=Closed", "1 of 14 rows: patched", "State: Closed"},
		{"owner=%40web&rule=L1&q=TWIN+main.go:10", "2 of 14 rows: A twin A twin", "Rule: L1; Owner: @web"},
		{"owner=(none)", "2 of 14 rows: ../</scri elsewhere", "Owner: None"},
		{"owner=nobody", "0 of 14 rows:", "Owner: nobody"},
		{"rule=(none)&path=(none)", "1 of 14 rows: A test fa", "Rule: None; Path: None"},
		{"path=web", "4 of 14 rows: =SUM(1, \" A twin A twin stricter", "Path: web"},
		{"path=web/ui/&path=webapp/a.md", "2 of 14 rows: ../</scri =SUM(1, \"", "Path: web/ui/ or webapp/a.md"},
		{"mark=late", "1 of 14 rows: A test fa", "Mark: Late"},
		{"mark=waived&mark=verified", "2 of 14 rows: A test fa kept", "Mark: Waived since the last run or Verified since the last run"},
		{"q=" + rules.FindingID("late"), "1 of 14 rows: late", ""},
		{"q=tests", "1 of 14 rows: A test fa", ""},
		{"new=..2026-03-09", "1 of 14 rows: late", "New: 2026-03-09 or earlier"},
		{"newly-reported=..", "1 of 14 rows: stricter", "Newly reported: any day"},
		{"baseline=2026-03-02&scope=repo:web", "1 of 14 rows: elsewhere", "Scope: repo:web; In a baseline: 2026-03-02"},
		{"since=2026-03-09..2026-03-16&state=Present", "1 of 14 rows: late", "State: Present; Open since: 2026-03-09 to 2026-03-16"},
		{"reopened=2026-03-16..", "1 of 14 rows: regressed", "Reopened: 2026-03-16 or later"},
		{"reopened=2026-03-17..", "0 of 14 rows:", "Reopened: 2026-03-17 or later"},
		{"fixed=2026-03-01..2026-03-31", "1 of 14 rows: patched", "Fixed: 2026-03-01 to 2026-03-31"},
		{"fixed=March", "0 of 14 rows:", "Fixed: “March”, which is not YYYY-MM-DD..YYYY-MM-DD"},
	} {
		tab.Visit(s.onDisk() + "findings.html?" + c.query)
		tab.Await(shown+` + " | " + `+chips, c.rows+" | "+c.inWords)
	}
	tab.Visit(s.onDisk() + permalink.Scope("repo:api") + "?findings.severity=P1") // as earlier releases wrote it
	tab.Await(titles, "A test fails")
	if err := os.Remove(filepath.Join(s.dir, permalink.Index(1))); err != nil {
		t.Fatal(err)
	}
	broken := browser.Open(t) // Its console will name the missing file.
	broken.Visit(s.onDisk() + "findings.html?severity=P0")
	broken.Await(rowStatus+` + " " + document.querySelector("tbody").checkVisibility()`, "Not all the rows loaded, so the table stays as it was. Reload the page. true")

	tab.Visit(s.onDisk() + "runs.html?scope=repo:web&scope=page:/")
	tab.Await(rowStatus, "3 of 7 rows")
	tab.Visit(s.onDisk() + "runs/RR-7.html?arrived.severity=P0&arrived.severity=P1")
	tab.Await(`location.search + " " + `+rowStatus,
		"?new.severity=P0&newly-reported.severity=P0&new.severity=P1&newly-reported.severity=P1 1 of 4 rows")

	browser.Call(tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	tab.Visit(s.onDisk() + "findings.html?severity=P0")
	tab.Await(`document.querySelector("#findings").innerText.includes("this list is not filtered") + " " + `+count("tbody tr"), "true 14")
}

func TestSlowFilterMenusWorkByKeyboardAndOnAPhone(t *testing.T) {
	s := build(t, longRun())
	tab := s.tab()
	const choices = `[...document.querySelectorAll(".choices label")].filter(e => e.checkVisibility()).map(e => e.textContent)`
	for i, base := range s.bases() {
		tab.Do(chromedp.EmulateViewport([]int64{1280, 390}[i], 800))
		tab.Visit(base + "findings.html")
		tab.Await(rowStatus+" + "+count(`script[src*="/index/"]`), "609 of 609 rows0")
		tabTo(t, tab, "[name=severity]")
		tab.Press(kb.Enter)
		tab.Await(choices, "P11,P2607,P31")
		tab.Press(" " + kb.ArrowDown + kb.ArrowDown + " ")
		tab.Await(titles+` + location.search + `+count("x-y"), "A test fails,"+hostile+"?severity=P1&severity=P30")
		tab.Await(rowStatus, "2 of 609 rows")
		tab.Press(kb.Escape)
		tab.Await(choices+" + document.activeElement.name", "severity")
		tabTo(t, tab, ".chip")
		tab.Press(kb.Enter)
		tab.Await(rowStatus+" + location.search", "609 of 609 rows")

		tabTo(t, tab, "[name=rule]")
		tab.Press(kb.Enter)
		tab.Await(choices+".length + "+choices+"[0]", "501L110")
		tab.Await(`(box => box.left >= 0 && box.right <= innerWidth)(document.querySelector(".menu > :not([hidden], button)").getBoundingClientRect())`, "true")
		tab.Press("l499" + kb.Enter + kb.Backspace + kb.ArrowDown + " ")
		tab.Await(chips+" + ' ' + "+rowStatus, "Rule: L49 or L499 3 of 609 rows")
		tab.Press(kb.Tab + kb.Tab)
		tab.Await(choices, "")
		tabTo(t, tab, ".clear")
		tab.Press(kb.Enter)
		tab.Await(rowStatus+" + location.search", "609 of 609 rows")
	}
}

func TestSlowRowsFromTheIndexEqualTheBuiltRows(t *testing.T) {
	long := sample.Daily(1, 3, 900, 40, 3) // It has several parts, and each scope's findings are apart.
	sites := []*site{markedStory(t), build(t, hostileStory()), build(t, sample.Reorganized()), build(t, storyWithProblems()), build(t, long)}
	// Links are compared by where they lead, and only the first 100 rows, which is what the script shows.
	const rows = `[...document.querySelectorAll(".findings-table tbody tr")].slice(0, 100).map(row => {
		row.querySelectorAll("a").forEach(a => a.href = a.href);
		return row.outerHTML.replace(/\s+<\/td>/g, "</td>");
	})`
	tab := sites[0].tab()
	for _, s := range sites {
		tables := 0
		for _, file := range slices.Sorted(maps.Keys(s.files)) {
			if !strings.HasSuffix(file, ".html") || !strings.Contains(s.files[file], " data-members=") || tables == 12 {
				continue
			}
			tables++
			tab.Visit(s.onDisk() + file)
			built, total := browser.Evaluate[[]string](tab, rows), browser.Evaluate[string](tab, findingsStatus)
			tab.Visit(s.onDisk() + file + "?since=..")
			tab.Await(count("script[src*='/index/']")+" > 0 && "+findingsStatus, total)
			if diff := cmp.Diff(built, browser.Evaluate[[]string](tab, rows)); diff != "" {
				t.Errorf("%s (-built +made):\n%.3000s", file, diff)
			}
		}
		if tables < 3 {
			t.Errorf("only %d tables of findings", tables)
		}
	}
}

const findingsStatus = `(before => before.querySelector(":scope > div > [role=status]") ?? before)
	(document.querySelector(".findings-table").parentElement.previousElementSibling).textContent`

// requireCSV requires that a download has the lines of findings.csv for some findings, and no others.
func (s *site) requireCSV(got string, chosen func(cells map[string]string) bool) {
	s.t.Helper()
	all, err := csv.NewReader(strings.NewReader(s.files[permalink.CSV])).ReadAll()
	if err != nil {
		s.t.Fatal(err)
	}
	want := slices.DeleteFunc(slices.Clone(all[1:]), func(record []string) bool {
		cells := map[string]string{}
		for i, name := range all[0] {
			cells[name] = record[i]
		}
		return !chosen(cells)
	})
	records, err := csv.NewReader(strings.NewReader(got)).ReadAll()
	if err != nil || len(want) == 0 {
		s.t.Fatal(len(want), err)
	}
	slices.SortFunc(want, slices.Compare)
	slices.SortFunc(records[1:], slices.Compare)
	if diff := cmp.Diff(slices.Insert(want, 0, all[0]), records); diff != "" {
		s.t.Errorf("the download (-findings.csv +got):\n%s", diff)
	}
}

func TestSlowTheCSVFollowsTheFilter(t *testing.T) {
	s := markedStory(t)
	tab := s.tab()
	downloads := tab.Downloads()
	for _, base := range s.bases() {
		for address, chosen := range map[string]func(map[string]string) bool{
			"findings.html":                         func(map[string]string) bool { return true },
			"findings.html?severity=P0&severity=P1": func(cells map[string]string) bool { return cells["severity"] < "P2" },
			permalink.Scope("repo:api"):             func(cells map[string]string) bool { return cells["scope"] == "repo:api" && !closedIn(cells) },
		} {
			tab.Visit(base + address)
			focus(tab, ".download")
			tab.Press(kb.Enter)
			s.requireCSV(downloads.Take("findings.csv"), chosen)
		}
	}
	tab.Visit(s.onDisk() + "findings.html?severity=P0")
	focus(tab, ".download")
	tab.Press(kb.Enter)
	if got := downloads.Take("findings.csv"); !strings.Contains(got, `"'=SUM(1, ""2"");'@x"`) {
		t.Error("the formula is not guarded:", got)
	}
}

func closedIn(cells map[string]string) bool {
	return cells["status"] == "Fixed" || cells["status"] == "Decision lapsed"
}
