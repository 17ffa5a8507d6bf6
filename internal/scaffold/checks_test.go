package scaffold

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/rules"
)

func TestScopesGetTheChecksThatHaveFilesInThem(t *testing.T) {
	repo := Repository{Workspace: ".review", Files: []File{
		{Path: "api/a.py", Size: 1}, {Path: "docs/a.md", Size: 1}, {Path: "tools/a.go", Size: 1}, {Path: "tools/go.mod", Size: 1},
		{Path: "web/a.js", Size: 1}, {Path: "web/made.py", Kind: Generated},
	}}
	config := rules.Config{Checks: map[string]rules.CheckConfig{"narrow": {Use: "ruff", Files: "api/*.py"}}}
	for name := range strings.FieldsSeq("todos eslint govet narrow ruff") {
		c, err := check.Resolve(name, config)
		if err != nil {
			t.Fatal(err)
		}
		repo.Checks = append(repo.Checks, c)
	}
	plan, err := Propose(repo)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, scope := range plan.Catalog.Scopes {
		got[scope.Selector] = strings.Join(slices.Sorted(slices.Values(scope.Checks)), " ")
	}
	// The first has no file yet, and gets those that would check a new folder.
	want := map[string]string{
		".": "eslint govet ruff todos", "api": "narrow ruff todos", "docs": "todos", "tools": "govet todos", "web": "eslint ruff todos",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestForeignFoldersAreInAScopeButTodosLeavesThemOut(t *testing.T) {
	plan := propose(t, map[string]int{"p/a.go": 1, "p/testdata/a.go": 1, "vendor/a.go": 1, "[out]/.rota-files": 1})
	files, err := plan.Files()
	if err != nil {
		t.Fatal(err)
	}
	todos, err := check.Resolve("todos", read(t, files).Config())
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]bool{
		"p/a.go": true, "o/a.go": true, "p/testdata/a.go": false, "new/testdata/a.go": false, "vendor/a.go": false, "[out]/a.html": false,
	} {
		if todos.Reads(file) != want || len(plan.scopesOf(file)) != 1 {
			t.Errorf("%s: read is %t, and it is in %q", file, !want, plan.scopesOf(file))
		}
	}
}
