package show_test

import (
	"testing"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/show"
)

func TestANestedScopeSaysWhatItLeavesOut(t *testing.T) {
	h := audited(t, sample.Nested())
	scope := func(id string) show.Scope { return show.ScopeOf(h, h.Scope(id), nil, nil, nil) }
	says(t, scope("repo:api"), show.Text, "without repo:api/auth, repo:api/db checks")
	says(t, scope("repo:api"), show.JSON, `"without": [ "repo:api/auth", "repo:api/db" ]`)
	says(t, scope("repo:api/db"), show.Text, "0 files) checks")
	says(t, scope("repo:rest"), show.Text, "without the files of every other scope")
	says(t, scope("repo:rest"), show.JSON, `"takes_rest": true`)
}
