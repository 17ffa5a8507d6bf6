package generator_test

import (
	"testing"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
)

func TestANestedScopesPageSaysWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	s := build(t, sample.Nested())
	s.requireValid()
	s.equal("the inner scopes", s.texts(permalink.Scope("repo:api"), "#nesting a"), "repo:api/auth", "repo:api/db")
	s.has(permalink.Scope("repo:rest"), "#nesting", "every file that no other scope has")
	s.count(permalink.Scope("repo:api/db"), "#nesting", 0)

	s.rebuild(generator.Options{Public: true}) // It has no selectors.
	s.count(permalink.Scope("repo:api"), "#nesting", 0)
}
