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
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// propose plans for files of the given sizes, with -1 for a binary one.
func propose(tb testing.TB, sizes map[string]int) *Plan {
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
	plan, err := Propose(repo)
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

func TestDivide(t *testing.T) {
	const k = 1 << 10
	for name, c := range map[string]struct {
		sizes map[string]int
		want  []string // each scope's id and selector, then what is in no scope
	}{
		"top folders stand alone, and dot folders do not": {
			map[string]int{"README.md": 1, "Makefile": 1, ".github/ci.yml": 1, "docs/a.md": 1, "src/a/b.go": 0, ".review/catalog.yaml": 1},
			[]string{"repo:top-level {?*.*,Makefile,.github}", "repo:docs docs/**", "repo:src src/**"},
		},
		"a large folder is divided, and its small parts are joined": {
			map[string]int{"p/p.go": k, "p/big/a.go": 150 * k, "p/x/a.go": 9 * k, "p/y/a.go": 9 * k},
			[]string{"repo:p p/{*.*,x,y}", "repo:p/big p/big/**"},
		},
		"vendored, binary and built files are left out": {
			map[string]int{"p/a.go": 1, "p/testdata/a.go": 1, "p/testdata/b.go": 1, "vendor/x/a.go": 1, "img/a.png": -1, "out/.rota-files": 1},
			[]string{"repo:p p/*.*", "img/ 1", "out/ 1", "p/testdata/ 2", "vendor/ 1"},
		},
		"a folder named like a file is not mistaken for one": {
			map[string]int{"a.js": 1, "b.md": 1, "next.js/c.js": 1},
			[]string{"repo:top-level {?*.md,a.js}", "repo:next.js next.js/**"},
		},
		"glob characters are escaped": {
			map[string]int{"[id]/a": 1, "i/a": 1, "{a,b}*/a": 1},
			[]string{`repo:[id] \[id\]/**`, "repo:i i/**", `repo:{a,b}* \{a\,b\}\*/**`},
		},
		"ids differ in more than case": {
			map[string]int{"Src/a": 1, "src/a": 1, "top-level/a": 1, "a.go": 1},
			[]string{"repo:top-level ?*.*", "repo:Src Src/**", "repo:src~2 src/**", "repo:top-level~2 top-level/**"},
		},
		"a flat folder is divided by the start of its names": {
			map[string]int{"t/t_a.py": 90 * k, "t/t_h.py": 100 * k, "t/t_s.py": 100 * k},
			[]string{"repo:t t/{[!t]*,t,t[!_]*,t_,t_[!h-z]*}", "repo:t/t_h-t_r t/t_[h-r]*", "repo:t/t_s-t_z t/t_[s-z]*"},
		},
	} {
		plan := propose(t, c.sizes)
		var got []string
		for _, scope := range plan.Catalog.Scopes {
			got = append(got, scope.ID+" "+scope.Selector)
		}
		for _, name := range sortedKeys(plan.Unscoped) {
			got = append(got, fmt.Sprint(name, " ", plan.Unscoped[name]))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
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
		sizes[path.Join(dir, name)] = random.IntN(60<<10) - 1
	}
	return sizes
}

func TestEveryFileIsInOneScope(t *testing.T) {
	for seed := range uint64(40) {
		sizes := randomSizes(rand.New(rand.NewPCG(seed, 0)))
		plan := propose(t, sizes)
		totals := map[string]int{}
		for file, size := range sizes {
			scopesOf, excluded := plan.scopesOf(file), strings.Contains(file, "vendor/")
			if len(scopesOf) > 1 || excluded && len(scopesOf) > 0 || !excluded && size >= 0 && len(scopesOf) == 0 {
				t.Fatalf("seed %d: %s is in %q", seed, file, scopesOf)
			}
			for _, id := range scopesOf {
				totals[id] += max(size, 1)
			}
			// Files that may be added later, next to this one.
			for _, stem := range []string{"b", "Q", "0", "ü", "t", "test", "test_", "test_q", "tx"} {
				added := path.Join(path.Dir(file), stem+".go")
				if got := plan.scopesOf(added); len(got) > 1 || len(got) == 0 && len(scopesOf) > 0 && size >= 0 && path.Ext(file) == ".go" && file[strings.LastIndex(file, "/")+1] != '.' {
					t.Fatalf("seed %d: %s, added beside %s, is in %q", seed, added, file, got)
				}
			}
		}
		for _, scope := range plan.Catalog.Scopes {
			if total := totals[scope.ID]; total == 0 || total > 2*reviewBytes && !plan.Oversized {
				t.Errorf("seed %d: %s has %d bytes", seed, scope.Selector, total)
			}
		}
		if scopesOf := plan.scopesOf(".review/content/a.md"); scopesOf != nil {
			t.Errorf("seed %d: the workspace is in %q", seed, scopesOf)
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

func TestAHugeRepositoryStaysWithinTheFormatsLimits(t *testing.T) {
	sizes := map[string]int{strings.Repeat("long", 30) + "/a.go": 1, strings.Repeat("long", 31) + "/a.go": 1, strings.Repeat("x", 200) + "/a.go": 1, "bad\xff/a.go": 1}
	for i := range 2000 {
		sizes[fmt.Sprintf("pkg/p%d/f%d.go", i%200, i)] = 20 << 10
	}
	plan := propose(t, sizes)
	checkWritten(t, plan)
	if !plan.Oversized || len(plan.Unscoped) != 2 {
		t.Errorf("oversized is %t, and in no scope are %v", plan.Oversized, plan.Unscoped)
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
