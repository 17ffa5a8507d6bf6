package source

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/rules"
)

func nestedScopes(selectors ...string) []Scope {
	catalog := &rules.Catalog{Nested: true}
	for _, selector := range selectors {
		catalog.Scopes = append(catalog.Scopes, rules.Scope{ID: selector, Kind: rules.RepoPath, Selector: selector})
	}
	return ScopesOf(catalog, rules.Config{})
}

func TestAChangeIsChurnOfOneNestedScope(t *testing.T) {
	changes := []git.Change{
		{Path: "a", Lines: 1}, {Path: "src/a", Lines: 10}, {Path: "src/api/a", Lines: 100}, {Path: ".review/log.json", Lines: 1000},
	}
	var got []int
	for _, scope := range nestedScopes(".", "src", "src/api") {
		got = append(got, countChanges(scope, changes, ".review/"))
	}
	if want := []int{1, 10, 100}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatWasKeptForAScopeEndsWhenItsFilesChangeHands(t *testing.T) {
	todos, err := check.Resolve("todos", rules.Config{})
	if err != nil {
		t.Fatal(err)
	}
	digest := func(selectors ...string) string {
		return new(Folder).BesidesVersion(todos, nestedScopes(selectors...)[0])
	}
	if digest("src") == digest("src", "src/api") || digest("src", "src/api") == digest("src", "src/web") {
		t.Error("a nested scope leaves the digest as it was")
	}
	if digest("src") != digest("src", ".", "docs") {
		t.Error("a scope elsewhere changes the digest")
	}
}

func TestOnlyAWrongSelectorMakesAnEmptyScopeFail(t *testing.T) {
	var got []bool
	for _, scope := range nestedScopes(".", "src", "scr", "src/api")[:3] {
		got = append(got, scope.mayBeEmpty([]string{"src/api/a"}))
	}
	if want := []bool{true, true, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// BenchmarkNestedScopes lists the files of each of 200 scopes among 100,000.
func BenchmarkNestedScopes(b *testing.B) {
	selectors, folder := []string{".", "packages"}, new(Folder)
	for i := range 198 {
		selectors = append(selectors, fmt.Sprint("packages/p", i))
	}
	for i := range 100_000 {
		folder.All = append(folder.All, fmt.Sprintf("packages/p%d/src/d%d/f%d.go", i%220, i%7, i))
	}
	slices.Sort(folder.All)
	for b.Loop() {
		for _, scope := range nestedScopes(selectors...) {
			folder.Files(scope)
		}
	}
}
