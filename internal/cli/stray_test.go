package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/show"
)

func TestInstalledPackagesAndBuiltSitesAreInNoScope(t *testing.T) {
	t.Parallel()
	const note = "# TODO: more\n"
	own := []string{"src/a.py", "src/fixture/node_modules/a.py", "src/project/a.py"}
	p := newProject(t, map[string]string{".review/catalog.yaml": catalogOf("todos", "src"), own[0]: note, own[1]: note, own[2]: note})
	p.review()
	for file := range strings.FieldsSeq(`src/.venv/pyvenv.cfg src/.venv/bin/a.py src/env/conda-meta/history src/env/share/a.py
		src/py/lib/python3.13/site-packages/a.py src/web/node_modules/a/node_modules/b/a.py src/web/node_modules/c.py node_modules/a.py`) {
		p.write(file, note)
	}
	p.rota("build", "--out", "src/www")
	if shown := p.rota("show", p.review().RunID); !strings.Contains(shown, p.git("rev-parse", "HEAD")[:8]) || strings.Contains(shown, " + ") {
		t.Errorf("the version is not the commit:\n%s", shown)
	}
	if got := p.unscopedFiles(); got != "0" {
		t.Errorf("%s files are in no scope", got)
	}

	// A folder in which git tracks a file is the project's, and so is a file that someone adds to a site.
	added := []string{"src/fixture/node_modules/b.py", "src/project/b.py", "src/www/a.py"}
	p.write("src/project/pyvenv.cfg", "")
	for _, file := range added {
		p.write(file, note)
	}
	p.review()
	var got []string
	for _, f := range decoded[show.Findings](p, "show").Findings {
		got = append(got, f.Path)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(slices.Concat(own, added))), slices.Sorted(slices.Values(got))); diff != "" {
		t.Error(diff)
	}
}

func TestInstalledPackagesAreSharedWithCheckoutsAndAreNoChange(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"src/a.py": ""})
	p.write(".venv/pyvenv.cfg", "")
	if shared, err := git.In(p.dir).Unversioned(t.Context()); err != nil || !slices.Contains(shared, ".venv/") {
		t.Errorf("it shares %v: %v", shared, err)
	}
	if tree, err := git.In(p.dir).OnDisk(t.Context(), func(string) bool { return false }); err != nil || tree != p.git("rev-parse", "HEAD") {
		t.Errorf("the tree on disk is %s: %v", tree, err)
	}
}
