package generator_test

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// busySite builds a seeded history with something of every kind that a page counts: moves, changed
// checks, waivers that lapse, deadlines, decisions since the last run, a retired scope, and odd paths and owners.
func busySite(t *testing.T, seed uint64) *site {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 1))
	catalog := sample.Catalog(sample.Folder("api", "lint", "vet"), sample.Folder("web", "lint", "vet"), sample.Folder("old", "lint"))
	w := sample.New(sample.Start, 2, catalog)
	w.Approve(1000)
	w.Config = &rules.Config{
		Deadlines: map[rules.Severity]int{rules.P0: 7, rules.P2: 60}, Scopes: map[string]rules.ScopeConfig{"repo:api": {Owner: "api team"}},
	}
	r := sample.Rotate(w, seed)
	r.Typical = 6
	r.Invent = func(scope rules.Scope, check string, random *rand.Rand) sample.Finding {
		place := oneOf(random, "", "/a.go", "/a", "/a/b.go", "/a b/c&d.go", "/a/x/y/z.go")
		details := rules.Details{Severity: oneOf(random, "", rules.P0, rules.P1, rules.P2), Rule: oneOf(random, "", "R1", "R1,2", "a/b"), Title: "A title"}
		if place != "" {
			details.Path, details.Line = strings.TrimSuffix(scope.Selector, "/**")+place, 1+random.IntN(50)
		}
		return sample.Finding{Check: check, Details: details}
	}
	for range 8 + random.IntN(14) {
		r.Window()
		switch random.IntN(8) {
		case 0:
			r.Move("repo:web", "repo:api")
		case 1:
			r.Upgrade("lint")
		}
	}
	if seed%2 == 0 {
		catalog.Scopes, catalog.Version = catalog.Scopes[:2], "2"
		w.SetCatalog(catalog)
	}
	for _, f := range audited(t, testenv.Dir(t, w.Files()), audit.Options{}).Findings() {
		switch decision, lot := lastDecision(w, f.Fingerprint), random.IntN(10); {
		case decision != nil && decision.Until.IsZero() && lot < 5:
			w.Withdraw(decision, "It matters after all.")
		case f.Last().Class.Open() && lot == 8:
			w.Close(f.Fingerprint, rules.WontFix, "It is harmless.", 0)
		case f.Last().Class.Open() && lot == 9:
			w.Verify(w.Fix(f.Fingerprint), rules.Person)
		}
	}
	s := &site{t: t, dir: path.Join(t.TempDir(), "site")}
	s.history = audited(t, testenv.Dir(t, w.Files()), audit.Options{AsOf: w.Now.AddDate(0, 0, 1+random.IntN(40))})
	return s.rebuild(generator.Options{Owners: func(file string) []string {
		return map[string][]string{"a.go": {"@org/a", "@b"}, "b.go": {"@b"}}[path.Base(file)]
	}})
}

func oneOf[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

func lastDecision(w *sample.Workspace, fingerprint string) (last *rules.Line) {
	for _, line := range w.Ledger {
		if line.Fingerprint == fingerprint && line.Type == rules.Decision {
			last = line
		}
	}
	return last
}

// A claim is a count on a page, and the address of its rows from the top of the site.
type claim struct {
	page string
	rows *url.URL
	n    int
}

// claims returns each count of the site that is a link. Those with the same number and address come once.
func (s *site) claims() (claims []claim) {
	seen := map[string]bool{}
	for _, file := range slices.Sorted(maps.Keys(s.files)) {
		if path.Ext(file) != ".html" || !strings.Contains(s.files[file], "count") {
			continue
		}
		for _, a := range s.page(file).Find("a.count").EachIter() {
			rows, err := (&url.URL{Path: "/" + file}).Parse(a.AttrOr("href", ""))
			n, notNumber := strconv.Atoi(a.Text())
			if err != nil || notNumber != nil {
				s.t.Fatalf("%s has the count %q: %v", file, a.Text(), errors.Join(err, notNumber))
			}
			rows.Path = rows.Path[1:]
			if key := rows.String() + " " + a.Text(); !seen[key] {
				claims, seen[key] = append(claims, claim{file, rows, n}), true
			}
		}
	}
	return claims
}

// section selects what holds a claim's rows: the part of the page that its link names, or else the whole page.
func (c claim) section() string {
	if c.rows.Fragment == "" {
		return "main"
	}
	return "#" + c.rows.Fragment
}

// builtRows counts the rows of a claim's table as a reader without scripts would, over all its numbered pages.
func (s *site) builtRows(c claim) (n int) {
	table := s.page(c.rows.Path).Find(c.section()).Find("table").First()
	pages := table.Parent().NextAllFiltered(".pager").Find("a")
	if pages.Length() == 0 {
		return table.Find("tbody tr").Length()
	}
	for _, a := range pages.EachIter() {
		n += s.page(path.Join(path.Dir(c.rows.Path), a.AttrOr("href", ""))).Find("tbody tr").Length()
	}
	return n
}

func TestACountEqualsTheRowsOnThePageThatItLeadsTo(t *testing.T) {
	t.Parallel()
	sites := []*site{build(t, newBacklog(520).Workspace), build(t, sample.Replayed(1, 20)), build(t, sample.Replaying(2, 20))}
	for seed := range uint64(12) {
		sites = append(sites, busySite(t, seed))
	}
	for i, s := range sites {
		unfiltered := slices.DeleteFunc(s.claims(), func(c claim) bool { return c.rows.RawQuery != "" })
		if len(unfiltered) == 0 {
			t.Errorf("site %d has no such count", i)
		}
		for _, c := range unfiltered {
			if got := s.builtRows(c); got != c.n {
				t.Errorf("site %d: %s counts %d, but %s has %d rows", i, c.page, c.n, c.rows, got)
			}
		}
	}
}

func TestSlowACountEqualsTheRowsThatPassTheFiltersOfItsLink(t *testing.T) {
	lost := sample.Story()
	delete(lost.Runs, "RR-6")
	sites := []*site{
		build(t, lost), build(t, hostileStory()), build(t, proofsWithProblems()), buildWithProvenance(t, governanceWithProblems("Some words.")),
		busySite(t, 0).rebuild(generator.Options{Public: true}), build(t, sample.Replayed(1, 14)),
	}
	seeds, _ := strconv.Atoi(cmp.Or(os.Getenv("SITES"), "2"))
	for seed := range seeds {
		sites = append(sites, busySite(t, uint64(seed)))
	}
	followed := 0
	for i, s := range sites {
		t.Run(strconv.Itoa(i), func(t *testing.T) { // A browser has a time limit, so each site's closes before the next opens.
			s.t = t
			tab := s.tab()
			for _, c := range slices.DeleteFunc(s.claims(), func(c claim) bool { return c.rows.RawQuery == "" }) {
				tab.Visit(s.onDisk() + strings.TrimPrefix(c.rows.String(), "./"))
				status := textOf(c.section() + " span[role=status]")
				tab.Await(`/^\d+ of/.test(`+status+`)`, "true")
				if got := browser.Evaluate[int](tab, "parseInt("+status+")"); got != c.n {
					t.Errorf("site %d: %s counts %d, but %s has %d rows", i, c.page, c.n, c.rows, got)
				}
				followed++
			}
		})
	}
	if followed < 100 {
		t.Errorf("there are only %d such counts", followed)
	}
	t.Log("followed", followed)
}

func TestEveryCountOfTheSummariesIsALink(t *testing.T) {
	t.Parallel()
	// These are no counts of rows: zero, dates, lengths of time, ids, and the schedule's settings.
	others := regexp.MustCompile(`(\d+ to )?[\d.]+ (days?|weeks|times)|\b0\b|\d{4}-\d\d(-\d\d)?|\d\d:\d\d|\b[A-Za-z]+-?\d+[\w,]*|Keeping up takes .*`)
	for seed := range uint64(6) {
		s := busySite(t, seed)
		for file, selector := range map[string]string{
			permalink.Home: ".answers p, #open, #attention li, #runs .bare", permalink.Rules: ".lead, td.n", permalink.Files: ".lead, #tree, td.n",
			permalink.Owners: "main", permalink.Trends: "#ages, #speeds, #months tbody", permalink.Owner("@b"): ".card",
		} {
			parts := s.page(file).Find(selector)
			parts.Find("a[href]:not(.term), svg").ReplaceWithHtml(" ")
			parts.Find("td, th, dd").BeforeHtml(" ")
			for _, part := range parts.EachIter() {
				if rest := others.ReplaceAllString(part.Text(), ""); strings.ContainsAny(rest, "0123456789") {
					t.Errorf("seed %d: %s has a number that leads nowhere: %s", seed, file, strings.Join(strings.Fields(rest), " "))
				}
			}
		}
	}
}
