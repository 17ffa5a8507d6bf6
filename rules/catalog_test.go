package rules_test

import (
	"slices"
	"testing"

	"github.com/rota/rota/rules"
)

func TestSelects(t *testing.T) {
	for selector, files := range map[string]map[string]bool{
		"api/**":   {"api/a.go": true, "api/x/.env": true, "./api/a.go": true, `api\a.go`: true, "api2/a.go": false, "API/a.go": false, "api/../x": false},
		"api":      {"api/x/a.go": true, "api": true, "apiary/a.go": false},
		"./api/":   {"api/a.go": true},
		"api/*.go": {"api/a.go": true, "api/x/a.go": false},
		".":        {"a.go": true, "x/a.go": true, "../a.go": false},
		"app/[id]": {"app/[id]/page.tsx": true, "app/other/page.tsx": false},
		"v[12]/**": {"v1/a.go": true, "v3/a.go": false},
		"app/[id":  {"app/i": false},
		"":         {"a.go": false},
	} {
		for file, want := range files {
			if got := rules.Selects(selector, file); got != want {
				t.Errorf("Selects(%q, %q) = %t", selector, file, got)
			}
		}
	}
}

func TestTouchedReadsAPagesFilesFromTheConfig(t *testing.T) {
	catalog := rules.Catalog{Scopes: []rules.Scope{
		{ID: "code", Kind: rules.RepoPath, Selector: "api"},
		{ID: "tied", Kind: rules.SitePage, Selector: "/join"},
		{ID: "loose", Kind: rules.VideoSegment, Selector: "site"},
	}}
	config := rules.Config{Scopes: map[string]rules.ScopeConfig{"tied": {Files: "site/join/**"}}}
	if got := catalog.Touched(config, []string{"site/join/index.html"}); !slices.Equal(got, []string{"tied"}) {
		t.Errorf("touched %v", got)
	}
}

func TestStateChangesTheDayAfterEachBound(t *testing.T) {
	scope, last := rules.Scope{Interval: 14}, &rules.Entry{ReviewedAt: at("2026-03-01T23:00Z")}
	for days, want := range map[int]rules.State{0: rules.Fresh, 14: rules.Fresh, 15: rules.Overdue, 28: rules.Overdue, 29: rules.Urgent} {
		if got := scope.State(last, last.ReviewedAt.UTC().AddDate(0, 0, days)); got != want {
			t.Errorf("after %d days: %s, want %s", days, got, want)
		}
	}
}

func TestOpenCountsLastEntriesOfTheCatalogsScopes(t *testing.T) {
	entries := []rules.Entry{
		{ScopeID: "api", Counts: rules.Counts{New: 1000}},
		{ScopeID: "api", Counts: rules.Counts{New: 1, StillOpen: 2, Reopened: 4, GoneUnverified: 8, GoneUnexplained: 16, NotChecked: 32, Fixed: 64}},
		{ScopeID: "retired", Counts: rules.Counts{New: 500}},
	}
	if got, want := exampleCatalog.Open(rules.LatestOf(entries)), (rules.Open{Present: 7, GoneUnconfirmed: 24, NotChecked: 32}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCapacityRoundsHalfUp(t *testing.T) {
	for _, c := range []struct {
		every     string
		intervals []int
		needed    float64
		keepsUp   bool
	}{
		{"P1W", []int{14, 14}, 1, true},
		{"P1W", []int{20}, 0.4, true}, // 0.35, which a float holds as 0.3499...
		{"P3D", []int{2}, 1.5, false},
	} {
		var scopes []rules.Scope
		for _, interval := range c.intervals {
			scopes = append(scopes, rules.Scope{Interval: interval})
		}
		got := (&rules.Schedule{Cadence: rules.Cadence{Every: c.every}, ScopesPerWindow: 1}).Capacity(scopes)
		if got.Needed != c.needed || got.KeepsUp() != c.keepsUp {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestNoNumberOfReviewsKeepsUpWithAnIntervalShorterThanAWindow(t *testing.T) {
	weekly := &rules.Schedule{Cadence: rules.Cadence{Every: "P1W"}, ScopesPerWindow: 50}
	for interval, want := range map[int]bool{3: false, 6: false, 7: true} {
		if got := weekly.Capacity([]rules.Scope{{Interval: interval}, {Interval: 30}}); got.KeepsUp() != want {
			t.Errorf("an interval of %d days: got %+v", interval, got)
		}
	}
}
