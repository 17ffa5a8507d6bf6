package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// repositoryOf has files of the given sizes, with -1 for a binary one.
func repositoryOf(tb testing.TB, sizes map[string]int) Repository {
	tb.Helper()
	repo := Repository{Title: "a: #title", Workspace: ".review"}
	for _, name := range []string{"todos", "govet"} {
		c, err := check.Resolve(name, rules.Config{})
		if err != nil {
			tb.Fatal(err)
		}
		repo.Checks = append(repo.Checks, c)
	}
	for _, name := range sortedKeys(sizes) {
		file := File{Path: name, Size: sizes[name]}
		if file.Size < 0 {
			file.Kind = Data
		}
		repo.Files = append(repo.Files, file)
	}
	return repo
}

func propose(tb testing.TB, sizes map[string]int) *Plan {
	tb.Helper()
	plan, err := Propose(repositoryOf(tb, sizes))
	if err != nil {
		tb.Fatal(err)
	}
	return plan
}

func (p *Plan) scopesOf(file string) []string { return p.Catalog.Touched(p.Config, []string{file}) }

// read opens the files as a workspace and audits it. The audit must find no problem.
func read(t *testing.T, files Files) *audit.History {
	t.Helper()
	records, err := workspace.Open(testenv.Dir(t, files))
	if err != nil {
		t.Fatal(err)
	}
	history, problems, err := audit.Run(records, audit.Options{AsOf: time.Unix(1.8e9, 0), StrictPack: true})
	if err != nil || len(problems) > 0 {
		t.Fatal(err, problems)
	}
	return history
}

const k = 1 << 10

func TestDivide(t *testing.T) {
	for name, c := range map[string]struct {
		sizes map[string]int
		want  string // the selectors after the first
	}{
		"top folders, but not tiny or hidden ones": {
			map[string]int{"README.md": k, ".github/ci.yml": 20 * k, "docs/a.md": 30 * k, "src/a/b.go": 200 * k, "scripts/a": k, ".review/a": 99 * k},
			"docs src",
		},
		"files alone":                      {map[string]int{"a.go": 900 * k, "z.go": 900 * k}, ""},
		"a large flat folder is one scope": {map[string]int{"t/a.py": 900 * k, "t/h.py": 900 * k, "t/s.py": 900 * k}, "t"},
		"a large folder gives up its large parts": {
			map[string]int{"p/p.go": 300 * k, "p/big/a.go": 250 * k, "p/x/a.go": 9 * k, "q/a.go": 99 * k, "q/part/a.go": 99 * k},
			"p p/big q",
		},
		"a part that is most of its folder is not one": {map[string]int{"docs/index.md": 9 * k, "docs/topics/a.md": 900 * k}, "docs"},
		"each package of a monorepo": {
			map[string]int{
				"packages/README.md": 9, "packages/a/package.json": 9, "packages/a/src/a.js": 900 * k, "packages/a/test/app/package.json": 9 * k,
				"packages/docs/package.json": 3 * k, "crates/b/Cargo.toml": 5 * k, "py/c/pyproject.toml": 5 * k, "tools/d/go.mod": 5 * k,
				"packages/stub/package.json": 9, "examples/x/go.mod": 9 * k, "examples/y/go.mod": 9 * k,
			},
			"crates/b examples packages/a packages/docs py/c tools/d",
		},
		"Python packages in a src layout": {
			map[string]int{"src/a/__init__.py": 9 * k, "src/a/sub/__init__.py": 9 * k, "src/b/__init__.py": 9 * k},
			"src/a src/b",
		},
		"vendored, binary and built files make no scope": {
			map[string]int{"p/a.go": 1, "t/testdata/go.mod": k, "vendor/x/go.mod": k, "img/a.png": -1, "out/.rota-files": k},
			"p",
		},
		"nor does a name that is no plain selector": {
			map[string]int{"[id]/a": 1, "i/a": 1, "{a,b}*/a": 1, "bad\xff/a": 1, strings.Repeat("x", 201) + "/a": 1},
			"i",
		},
	} {
		plan := propose(t, c.sizes)
		checkWritten(t, plan)
		var got []string
		for _, scope := range plan.Catalog.Scopes {
			got = append(got, scope.Selector)
		}
		if want := strings.Fields(". " + c.want); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestIDsDifferInMoreThanCase(t *testing.T) {
	plan := propose(t, map[string]int{"Src/a": 1, "src/a": 1, "top-level/a": 1})
	want := map[string]int{"repo:Src": 1, "repo:src~2": 1, "repo:top-level~2": 1}
	if diff := cmp.Diff(want, plan.FileCounts); diff != "" {
		t.Error(diff)
	}
}

func TestOwnersShapeTheScopes(t *testing.T) {
	repo := repositoryOf(t, map[string]int{
		"README.md": k, "src/a.go": k, "src/pay/a.go": k, "src/pay/vendor/a.js": k, "src/util/a.go": k,
		"docs/a.md": k, "web/a.go": k, "web/a.js": k,
	})
	const text = "* @all\n/app/src/pay/ @all @acme/pay @bob\n/app/docs/ ann@example.org\n*.js @acme/web\n"
	repo.Owners = readOwners(testenv.Dir(t, Files{".github/CODEOWNERS": []byte(text)}), "app/", "")
	plan, err := Propose(repo)
	if err != nil {
		t.Fatal(err)
	}
	files, err := plan.Files()
	if err != nil {
		t.Fatal(err)
	}
	h, got := read(t, files), map[string]string{}
	for _, scope := range h.CatalogScopes() {
		got[scope.Selector] = h.Config().Scopes[scope.ID].Owner
	}
	if diff := cmp.Diff(map[string]string{".": "@all", "docs": "", "src": "@all", "src/pay": "@acme/pay", "web": ""}, got); diff != "" {
		t.Error(diff)
	}
}

func randomSizes(random *rand.Rand) map[string]int {
	pick := func(words string) string { list := strings.Split(words, "|"); return list[random.IntN(len(list))] }
	sizes, dir := map[string]int{"main.go": 1}, "."
	for range 1 + random.IntN(150) {
		for random.IntN(4) == 0 {
			dir = path.Dir(dir)
			if random.IntN(3) > 0 {
				dir = path.Join(dir, pick(`a|b|A|lib|[id]|i|{x,y}|x|we*rd?|café|two words|.dot|vendor|v1.2|"q"|no|#`), pick("|||src|deep"))
			}
		}
		name := pick("a|m|z|Z|9|_|-|é|.|[x]|test_a|test_m|test_z|test-1|test") + pick("|1|2|_x") + pick(".go|.go|.go|.md|.tar.gz|file")
		sizes[path.Join(dir, name)] = random.IntN(60*k) - 1
		if random.IntN(15) == 0 {
			sizes[path.Join(dir, pick("go.mod|package.json|__init__.py"))] = 1
		}
	}
	return sizes
}

func TestEveryFileIsInOneScope(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		sizes, later := randomSizes(random), randomSizes(random)
		plan := propose(t, sizes)
		for file := range sizes {
			later[file], later[file+"x"], later[path.Dir(file)+"x/new/a"], later[path.Dir(file)+"/.new/a"] = 0, 0, 0, 0
		}
		scopes, counts := source.ScopesOf(&plan.Catalog, plan.Config), map[string]int{}
		for file := range later {
			// Worked out without the division: the longest selector that is a folder above the file.
			want := scopes[0]
			for _, scope := range scopes[1:] {
				if strings.HasPrefix(path.Clean(file), scope.Selector+"/") && (want.Selector == "." || len(scope.Selector) > len(want.Selector)) {
					want = scope
				}
			}
			for _, scope := range scopes {
				if scope.Holds(file) != (scope.ID == want.ID) {
					t.Fatalf("seed %d: %s is in %q, want %s", seed, file, plan.scopesOf(file), want.ID)
				}
			}
			if _, now := sizes[file]; now {
				counts[want.ID]++
			}
		}
		if diff := cmp.Diff(counts, plan.FileCounts); diff != "" || len(counts) != len(scopes) {
			t.Errorf("seed %d: %d of %d scopes have files\n%s", seed, len(counts), len(scopes), diff)
		}
		if seed%4 == 0 {
			checkWritten(t, plan)
		}
	}
}

func checkWritten(t *testing.T, plan *Plan) {
	t.Helper()
	files, err := plan.Files()
	if err != nil {
		t.Fatal(err)
	}
	h := read(t, files)
	if diff := cmp.Diff([]any{&plan.Catalog, &plan.Schedule, plan.Config.Title}, []any{h.Catalog(), h.Schedule(), h.Config().Title}); diff != "" {
		t.Errorf("-planned +read:\n%s", diff)
	}
	if files["pins/"+h.Schedule().Catalog.SHA256+".json"] == nil || !h.Schedule().Capacity(h.Catalog().Scopes).KeepsUp() {
		t.Errorf("the schedule has no pin, or does not keep up: %+v", h.Schedule())
	}
}

func TestAHugeRepositoryKeepsItsLargestPackages(t *testing.T) {
	sizes := map[string]int{strings.Repeat("long", 30) + "/a.go": 900 * k, strings.Repeat("long", 31) + "/a.go": 900 * k}
	for i := range 500 {
		sizes[fmt.Sprintf("pkg/p%d/package.json", i)] = 20*k + i
	}
	plan := propose(t, sizes)
	checkWritten(t, plan)
	largest, smallest := plan.scopesOf("pkg/p499/a.js"), plan.scopesOf("pkg/p0/a.js")
	if !plan.Oversized || len(plan.Catalog.Scopes) != maxScopes || largest[0] != "repo:pkg/p499" || smallest[0] != "repo:pkg" {
		t.Errorf("oversized is %t with %d scopes; the packages are in %s and %s", plan.Oversized, len(plan.Catalog.Scopes), largest, smallest)
	}
}

func TestNothingToReview(t *testing.T) {
	files := []File{{Path: "vendor/a.go"}, {Path: "a.png", Kind: Data}, {Path: "gen/a.go", Kind: Generated}}
	if _, err := Propose(Repository{Workspace: ".review", Files: files}); !errors.Is(err, ErrNothingToReview) {
		t.Error(err)
	}
}

func folderOf(files map[string]string) fs.FS {
	dir := fstest.MapFS{}
	for name, text := range files {
		dir[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return dir
}

func TestClassify(t *testing.T) {
	files := map[string]string{
		"a.go": "package a", "b.go": "// Code generated by x. DO NOT EDIT.\n", "c.js": "/* @generated */", "d.bin": "a\x00b",
		"e.go": "const s = `// Code generated. DO NOT EDIT.`", "f.min.js": "x", "go.sum": "x", "marked.txt": "x", "pic.SVG": "<svg/>",
	}
	var got []Kind
	for _, file := range classify(folderOf(files), sortedKeys(files), map[string]bool{"marked.txt": true}) {
		got = append(got, file.Kind)
	}
	if want := []Kind{Handwritten, Generated, Generated, Data, Handwritten, Generated, Generated, Generated, Data}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkPropose(b *testing.B) {
	sizes := map[string]int{}
	for i := range 100_000 {
		sizes[fmt.Sprintf("top%d/p%d/f%d.go", i%20, i%3000, i)] = 5 << 10
	}
	for b.Loop() {
		propose(b, sizes)
	}
}
