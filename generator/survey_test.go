package generator_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
)

func found(fingerprint string, severity rules.Severity, rule, file string) sample.Finding {
	details := rules.Details{Severity: severity, Title: "The " + fingerprint + " finding", Rule: rule, Path: file}
	return sample.Finding{Check: "lint", Fingerprint: fingerprint, Details: details}
}

// surveyed has three runs of one scope, on March 2, April 11 and May 1. The second fixes quick, and the third slow and added.
func surveyed(t *testing.T, owners func(string) []string) *site {
	t.Helper()
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	w.RuleTexts = map[string]rules.RuleText{"R1": {
		Summary: "Do not " + hostile, URL: "https://example.org/R1",
		Description: "## Why\n" + hostile + " List<T> in __init__.py\n\n[a](javascript:x) ![b](https://example.org/b) [c](https://example.org/c)\n\n```\n<x-y>\n```",
	}}
	kept := []sample.Finding{
		found("a", rules.P2, "R1", "api/deep/er/a.go"), found("b", rules.P0, "R1", "api/deep/er/a.go"),
		found("c", rules.P2, "R1", "api/c.go"), found("d", "", "", ""),
	}
	quick, slow, added := found("quick", rules.P1, "R2", "api/c.go"), found("slow", rules.P2, "R2", "api/c.go"), found("added", rules.P2, "R2", "api/c.go")
	run := func(days int, fixed []string, seen ...sample.Finding) {
		w.Wait(days)
		for _, fingerprint := range fixed {
			w.Verify(w.Fix(fingerprint), rules.Person)
		}
		w.Run("repo:api", sample.Report{Manual: true, Seen: slices.Concat(kept, seen)})
	}
	run(0, nil, quick, slow)
	run(40, []string{"quick"}, slow, added)
	run(20, []string{"slow", "added"}, found("fresh", rules.P1, "R2", "api/c.go"))
	s := build(t, w).rebuild(generator.Options{Owners: owners})
	s.requireValid()
	return s
}

func TestRulesAreCountedAndDescribed(t *testing.T) {
	s, page := surveyed(t, nil), permalink.Rule("lint", "R1")
	s.equal("the rules", s.texts(permalink.Rules, "tbody td:not(.finding), .finding > a"),
		"R1", "P0", "3", "From 3 open to 3", "–", "–",
		"R2", "P1", "1", "From 2 open to 1", "2", "3",
		"lint", "", "1", "From 1 open to 1", "–", "–")
	s.has(page, ".lead, .description", "Do not "+hostile, "Why", "<x-y a=", "*b*", "List<T> in __init__.py", "a b c")
	s.equal("its links", s.attributes(page, "#description a", "href"), "https://example.org/c", "https://example.org/R1")
	s.count(page, "x-y, em, strong, main img", 0)
	s.equal("its files", s.texts(page, "#top-files div"), "api/deep/er/a.go 2", "api/c.go 1")
}

func TestFilesAreATree(t *testing.T) {
	s := surveyed(t, nil)
	s.has(permalink.Files, ".lead", "5 open findings", "1 with no file")
	s.equal("the tree", s.texts(permalink.Files, ".tree .count, .tree summary, .tree p"),
		"4", "api/", "2", "c.go", "2", "deep/er/a.go")
	s.equal("the treemap", s.texts(permalink.Files, ".treemap title"), "api: 4", "api/c.go: 2", "api/deep/er/a.go: 2")
	s.equal("the table", s.texts(permalink.Files, "#files tbody tr"), "api/c.go P1 1 2", "api/deep/er/a.go P0 1 2")
}

func TestALargeTreeIsCutAndItsTableIsNot(t *testing.T) {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	var seen []sample.Finding
	for i := range 450 {
		seen = append(seen, found(fmt.Sprint(i), rules.P2, "R1", fmt.Sprintf("api/%d/%d.go", i%2, i)))
	}
	w.Run("repo:api", sample.Report{Manual: true, Seen: seen})
	s := build(t, w)
	s.count(permalink.Files, ".tree .count", 400)
	s.has(permalink.Files, ".tree, .treemap, .pager", "The smaller files are in the table", "Smaller files in api/0: ", "of 450 rows")
}

func TestTrendsGiveAgesSpeedsAndMonths(t *testing.T) {
	s := surveyed(t, nil)
	s.equal("the ages", s.texts(permalink.Trends, "#ages tbody tr"), "0 to 7 days – 1 – – – 1", "8 to 30 days – – – – – –",
		"31 to 90 days 1 – 2 – 1 4", "91 to 365 days – – – – – –", "Over a year – – – – – –")
	s.equal("the speeds", s.texts(permalink.Trends, "#speeds tbody tr"), "All 40 days 3", "P1 40 days 1", "P2 40 days 2")
	s.equal("the months", s.texts(permalink.Trends, "#months tbody tr"), "2026-03 0 0 0", "2026-04 1 0 1", "2026-05 1 0 2")
}

func TestEachOwnerHasAPageAndAFeed(t *testing.T) {
	long := strings.Repeat("team ", 100)
	s := surveyed(t, func(file string) []string {
		return map[string][]string{"api/c.go": {hostile, long}, "api/deep/er/a.go": {hostile}}[file]
	})
	s.equal("the owners", s.texts(permalink.Owners, "tbody tr"), hostile+" 4 2 – 2 3", long+"2 1 – 2 3", "No owner 1 – – – –")
	s.has(permalink.Owner(hostile), "h1", hostile)
	s.count(permalink.Owner(long), "#findings tbody tr", 2)
	feed := xmlText(t, s.files[permalink.OwnerFeed(long)])
	for _, want := range []string{"RR-3: repo:api · 1 new finding, 2 fixed", "New: P1 · The fresh finding · api/c.go", "A baseline of 3 findings"} {
		if !strings.Contains(feed, want) || strings.Contains(feed, "a.go") {
			t.Errorf("the feed lacks %q, or has another owner's finding: %s", want, feed)
		}
	}
	for file, text := range s.files {
		if strings.Contains(text, "<x-y") && file != permalink.CSV {
			t.Error(file, "has raw markup")
		}
	}
	surveyed(t, nil).has(permalink.Owners, "main", "Nobody is named", "CODEOWNERS")
}
