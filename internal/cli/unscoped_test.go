package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
)

// unscopedFiles builds the site, and returns that key of status.json as it is written.
func (p *project) unscopedFiles() string {
	p.Helper()
	out := p.TempDir()
	p.rota("build", "--out", out)
	var status map[string]json.RawMessage
	if err := json.Unmarshal(testenv.Read(p, out, "status.json"), &status); err != nil {
		p.Fatal(err)
	}
	return string(status["unscoped_files"])
}

func TestFilesInNoScopeAreCountedAndListed(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		".review/catalog.yaml": catalogOf("todos", "src"), "src/a.py": "", "plugins/p.py": "", ".gitignore": "*.log\n.rota-files\n", "www/CNAME": "",
	})
	p.write("debug.log", "")
	p.write("plugins/untracked.py", "")
	p.rota("run", "--all")
	p.rota("build", "--out", "www")
	first := testenv.Files(t, filepath.Join(p.dir, "www"))
	p.rota("build", "--out", "www")
	if !maps.Equal(first, testenv.Files(t, filepath.Join(p.dir, "www"))) {
		t.Error("the second build differs from the first")
	}
	var listed []string
	for _, folder := range decoded[show.Coverage](p, "coverage", "--save").Unscoped.Folders {
		listed = append(listed, folder.Files...)
	}
	if diff := cmp.Diff([]string{"plugins/p.py", "plugins/untracked.py", ".gitignore", "www/CNAME"}, listed); diff != "" {
		t.Error(diff)
	}
	if got := p.unscopedFiles(); got != "4" || !strings.Contains(p.rota("coverage"), "plugins/p.py") {
		t.Errorf("unscoped_files is %s, or the text has no path", got)
	}
	if strings.Contains(p.records()["coverage-reviews/CR-1.json"], "plugins") {
		t.Error("the record has the list")
	}
}

func TestUnscopedFilesAreUnknownWhereTheCatalogIsNotOfTheFolder(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"src/a.py": ""})
	for catalog, want := range map[string]string{
		catalogOf("todos", "src"):       "0",
		catalogOf("todos", "elsewhere"): "null",
		strings.Replace(catalogOf("todos", "src"), "repo_path", "site_page", 1): "null",
	} {
		p.write(".review/catalog.yaml", catalog)
		if got := p.unscopedFiles(); got != want {
			t.Errorf("got %s, want %s for %s", got, want, catalog)
		}
	}
	p.write(".review/catalog.yaml", catalogOf("todos", "src"))
	p.env = append(p.env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(p.dir))
	if err := os.RemoveAll(filepath.Join(p.dir, ".git")); err != nil {
		t.Fatal(err)
	}
	if got := p.unscopedFiles(); got != "null" || !strings.Contains(p.rota("coverage"), "unknown") {
		t.Errorf("with no git it is %s", got)
	}
}

func TestSelfReviewChecksFilesInNoScope(t *testing.T) {
	t.Parallel()
	const config = `checks:
  suite: {run: [git, grep, -q, "in no file"]}
  types: {run: [git, grep, -q, "in no file"], files: "**/*.py"}
  named: {run: [git, grep, --untracked, -n, BAD, --, "{files}"], format: lines, exit_codes: [0, 1], files: "**/*.sh"}
  folder: {run: [git, grep, --untracked, -n, ODD, --, "{selector}"], format: lines}
`
	p := newProject(t, map[string]string{
		".review/catalog.yaml": catalogOf("todos, suite, types, named, folder, eyes", "src") + strings.SplitAfterN(catalogOf("eyes", "lib"), "\n", 5)[4],
		".review/rota.yaml":    config, "src/a.py": "x = 1\n", "src/NOTES.txt": "", "lib/b.py": "# TODO: it travels\nODD = 0\n",
		"tools/old.sh": "BAD before\n", "README.md": "", "lib/c.py": "",
	})
	expect := func(wantChecks string, wantAdded ...string) {
		t.Helper()
		view := decoded[show.SelfReview](p, "self-review", "--to=next@example.org")
		var checks, added []string
		for _, c := range view.ChecksRun {
			checks = append(checks, c.Check)
		}
		for _, c := range view.ChecksNotRun {
			checks = append(checks, c.Check+"!")
		}
		for _, f := range view.Added {
			added = append(added, fmt.Sprint(f.Check, " ", f.Path, ":", f.Line))
		}
		slices.Sort(added)
		if strings.Join(checks, " ") != wantChecks || !slices.Equal(added, wantAdded) {
			t.Errorf("%v added %q, want %s and %q", checks, added, wantChecks, wantAdded)
		}
		p.expectValid()
	}

	p.rota("build") // A site is no part of a change.
	p.write("README.md", "Read me.\n")
	expect("todos")

	p.write("tools/old.sh", "BAD before\nBAD now\n")
	p.write("plugins/p.py", "ODD = 1\n")
	p.git("mv", "lib/b.py", "plugins/b.py")
	expect("folder named todos types eyes!", "folder plugins/p.py:1", "named tools/old.sh:2")
	p.refused(exitViolation, "adds a finding", "self-review", "--fail-on=P3")
	if text := p.rota("self-review"); !strings.Contains(text, "plugins/p.py:1") {
		t.Error(text)
	}
}

func TestTheSARIFExportHasPathsFromTheTop(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"svc/reviews/catalog.yaml": catalogOf("eyes", "src"), "svc/src/a.py": "1\n2\n",
		"report.json": `{"findings": [{"title": "A line", "path": "src/a.py", "line": 2}, {"title": "A file", "path": "src/a.py"}, {"title": "No file"}]}`,
	})
	p.rota("run", "repo:src", "-C", "svc/reviews", "--from", "eyes=report.json")
	p.rota("build", "-C", "svc/reviews")
	var log struct {
		Runs []struct {
			Results []struct {
				PartialFingerprints struct{ PrimaryLocationLineHash string }
				Locations           []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	if err := json.Unmarshal(testenv.Read(t, p.dir, "site/findings.sarif"), &log); err != nil {
		t.Fatal(err)
	}
	places := map[string]string{} // by GitHub's fingerprint
	for _, result := range log.Runs[0].Results {
		at := result.Locations[0].PhysicalLocation
		places[result.PartialFingerprints.PrimaryLocationLineHash] = fmt.Sprint(at.ArtifactLocation.URI, ":", at.Region.StartLine)
	}
	if diff := cmp.Diff([]string{"svc/reviews/catalog.yaml:1", "svc/src/a.py:1", "svc/src/a.py:2"}, slices.Sorted(maps.Values(places))); diff != "" {
		t.Error(diff)
	}
}
