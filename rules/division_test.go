package rules_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/rules"
)

// nested returns a catalog in which each scope's id is its selector.
func nested(selectors ...string) *rules.Catalog {
	catalog := &rules.Catalog{Nested: true}
	for _, selector := range selectors {
		catalog.Scopes = append(catalog.Scopes, rules.Scope{ID: selector, Kind: rules.RepoPath, Selector: selector})
	}
	return catalog
}

func TestTheInnerScopeHasAFileInEitherOrder(t *testing.T) {
	for _, row := range [][3]string{ // outer, inner, file
		{".", "src", "src/a.go"},
		{"**", "**/*.md", "a.md"},
		{"**/*", "*.md", "a.md"},
		{"src", "src/api/**", "src/api/a.go"},
		{"./src/", "src/a.go", "src/a.go"},
		{"src", "src/*.go", "src/a.go"},
		{"src/**/*_generated.go", "src/a", "src/a/b_generated.go"},
		{"**/*.md", "docs", "docs/a.md"},
		{"**/*.go", "**/*_test.go", "a_test.go"},
		{"packages/a", "packages/*/tests", "packages/a/tests/x.js"},
		{"packages/*", "packages/a", "packages/a/x.js"},
		{"{src,a/very/deep/folder}", "src/api", "src/api/a.go"},
		{"src/api", "{b,src/api/{v1,v2}}", "src/api/v2/a.go"},
		{"app", "app/[id]", "app/[id]/page.tsx"},
	} {
		for _, catalog := range []*rules.Catalog{nested(row[0], row[1]), nested(row[1], row[0])} {
			if got := catalog.Touched(rules.Config{}, row[2:]); !slices.Equal(got, row[1:2]) {
				t.Errorf("%q: the file is in %q", row, got)
			}
			catalog.Nested = false
			if got := catalog.Touched(rules.Config{}, row[2:]); len(got) != 2 {
				t.Errorf("%q, not nested: the file is in %q", row, got)
			}
		}
	}
}

func TestOfEqualSelectorsTheFirstHasTheFiles(t *testing.T) {
	if got := nested("src/**", "src").Touched(rules.Config{}, []string{"src/a"}); !slices.Equal(got, []string{"src/**"}) {
		t.Errorf("the file is in %q", got)
	}
}

func TestPagesAndScopesWithFilesTakeNoneAndLoseNone(t *testing.T) {
	catalog := nested(".", "docs/api", "the guide", "the home page", "docs/api/v1")
	catalog.Scopes[3].Kind, catalog.Scopes[4].Kind = rules.SitePage, rules.VideoSegment
	config := rules.Config{Scopes: map[string]rules.ScopeConfig{"the guide": {Files: "docs"}, "the home page": {Files: "docs/a.md"}}}
	for file, want := range map[string][]string{"docs/a.md": {".", "the guide", "the home page"}, "docs/api/v1/a": {"docs/api", "the guide"}} {
		if got := catalog.Touched(config, []string{file}); !slices.Equal(got, want) {
			t.Errorf("%s is in %q, want %q", file, got, want)
		}
	}
}

func TestInsideListsTheNearestScopes(t *testing.T) {
	catalog := nested(".", "src", "src/a", "src/a/b", "lib/x", "**/*.md", "src2")
	division := catalog.Divide(rules.Config{})
	for i, want := range []string{"src lib/x **/*.md src2", "src/a", "src/a/b", "", "", "src lib/x src2", ""} {
		var got []string
		for _, scope := range division.Inside(catalog.Scopes[i]) {
			got = append(got, scope.ID)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("inside %s are %q, want %s", catalog.Scopes[i].ID, got, want)
		}
	}
}

func TestAFileThatAnySelectorMatchesIsInExactlyOneScope(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	randomPath := func(choices string) string {
		all, names := strings.Fields(choices), make([]string, 1+random.IntN(3))
		for i := range names {
			names[i] = all[random.IntN(len(all))]
		}
		return strings.Join(names, "/")
	}
	for range 2000 {
		var selectors []string
		for range 4 {
			selectors = append(selectors, randomPath(`a a b ab * ** a* ? *.go {a,b} {a/b,x.go} a{,b} {a,{b,ab}} [ab] [id] \a . {a`))
		}
		catalog := nested(slices.Compact(slices.Sorted(slices.Values(selectors)))...)
		division := catalog.Divide(rules.Config{})
		for range 10 {
			file := randomPath("a b ab x.go [id]")
			holders := slices.DeleteFunc(slices.Clone(catalog.Scopes), func(s rules.Scope) bool { return !division.Holds(s, file) })
			selected := slices.ContainsFunc(selectors, func(selector string) bool { return rules.Selects(selector, file) })
			if len(holders) > 1 || selected != (len(holders) == 1) || selected && !rules.Selects(holders[0].Selector, file) {
				t.Fatalf("of %q, %s is in %v", selectors, file, holders)
			}
		}
	}
}
