package cli

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
)

// An organisation is a folder with a portfolio.yaml, in which rota runs.
type organisation struct {
	*project
	cache string
}

func newOrganisation(t *testing.T, projects ...string) *organisation {
	t.Helper()
	o := &organisation{newProject(t, nil), t.TempDir()}
	o.env = append(o.env, "CI=")
	o.list(projects...)
	return o
}

func (o *organisation) list(projects ...string) {
	o.write("portfolio.yaml", "title: Acme\nprojects:\n  - "+strings.Join(projects, "\n  - ")+"\n")
}

// build runs rota portfolio, which must exit with a code and print some words, and returns all that it printed.
func (o *organisation) build(want int, words string, flags ...string) string {
	o.Helper()
	code, stdout, stderr := o.try(append([]string{"portfolio", "--cache", o.cache}, flags...)...)
	if code != want || !strings.Contains(stdout+stderr, words) {
		o.Fatalf("rota portfolio %v: exit %d, want %d and %q\n%s%s", flags, code, want, words, stdout, stderr)
	}
	return stdout + stderr
}

func (o *organisation) site() map[string]string {
	return testenv.Files(o, filepath.Join(o.dir, "site"))
}

// reviewed returns a repository that has committed one run, with one finding.
func reviewed(t *testing.T) *project {
	t.Helper()
	p := newProject(t, map[string]string{
		".review/catalog.yaml": catalogOf("todos", "a"), ".review/rota.yaml": "snippets: true\n",
		"a/a.go": "package theCode\n\n// TODO: one\n", "CODEOWNERS": "* @acme/team\n",
	})
	p.git("config", "uploadpack.allowFilter", "true")
	p.rota("run", "--all")
	p.commit()
	return p
}

// entry lists a repository in a portfolio, with more keys if there are any.
func (p *project) entry(name string, more ...string) string {
	return fmt.Sprintf("{%s}", strings.Join(append([]string{"name: " + name, fmt.Sprintf("git: %q", p.dir)}, more...), ", "))
}

func (p *project) localEntry(name string) string {
	return fmt.Sprintf("{name: %s, path: %q}", name, filepath.Join(p.dir, ".review"))
}

func TestARunOfOneProjectRewritesNoFileOfAnother(t *testing.T) {
	t.Parallel()
	api, web, near := reviewed(t), reviewed(t), reviewed(t)
	o := newOrganisation(t, api.entry("api"), web.entry("web"), near.localEntry("near"))
	o.build(exitDone, "3 projects", "--strict")
	if status := o.git("status", "--short"); status != "?? portfolio.yaml" {
		t.Error("git sees", status)
	}
	o.build(exitDone, " 0 written, 0 removed")

	long := time.Now().Add(-time.Hour).Truncate(time.Second)
	for file := range o.site() {
		if err := os.Chtimes(filepath.Join(o.dir, "site", file), long, long); err != nil {
			t.Fatal(err)
		}
	}
	api.write("a/b.go", "// TODO: two\n")
	api.commit()
	api.rota("run", "--all")
	api.commit()
	o.build(exitDone, "3 projects")
	var written []string
	for file := range o.site() {
		if info, err := os.Stat(filepath.Join(o.dir, "site", file)); err != nil || !info.ModTime().Equal(long) {
			top, _, _ := strings.Cut(file, "/")
			written = append(written, top)
		}
	}
	if !slices.Contains(written, "api") || slices.ContainsFunc(written, func(top string) bool { return top == "web" || top == "near" || top == "assets" }) {
		t.Error("it wrote in", written)
	}
	if !strings.Contains(o.site()["status.json"], "\n  \"open_findings\": 4,") {
		t.Error(o.site()["status.json"])
	}
}

func TestAFailedProjectFailsThePortfolio(t *testing.T) {
	t.Parallel()
	api, web := reviewed(t), reviewed(t)
	o := newOrganisation(t, api.entry("api"), web.entry("web"))
	o.build(exitDone, "2 projects")
	good := o.site()

	api.rota("run", "--all") // This must not be published either.
	api.commit()
	web.edit(".review/runs/RR-1.json", `"repo:a"`, `"repo:b"`)
	web.commit()
	printed := o.build(exitViolation, `1 of 2 projects failed: "web"; site was not changed`)
	if !maps.Equal(good, o.site()) || !strings.Contains(printed, "web/.review/runs/RR-1.json:") {
		t.Error("the site changed, or the message names no file:", printed)
	}
	o.build(exitViolation, "new was not changed", "--out", "new")
	if _, err := os.Stat(filepath.Join(o.dir, "new")); err == nil {
		t.Error("the failed build left its folder")
	}

	o.build(exitViolation, "its totals leave it out", "--keep-going")
	if site := o.site(); site["api/runs/RR-2.html"] == "" || site["web/status.json"] != "" || !strings.Contains(site["status.json"], "it failed its audit") {
		t.Error("the site has", slices.Sorted(maps.Keys(site)))
	}

	// The cache has a good copy, but that may be out of date.
	web.git("reset", "-q", "--hard", "HEAD^")
	o.build(exitDone, "2 projects")
	good = o.site()
	web.git("branch", "-m", "main", "other")
	web.git("symbolic-ref", "HEAD", "refs/heads/main")
	o.build(exitCannotRun, "it has no default branch; name a branch")
	web.write(".git/HEAD", "no repository")
	o.build(exitCannotRun, "rota: web: cannot fetch")
	if !maps.Equal(good, o.site()) {
		t.Error("the site changed")
	}
	o.build(exitCannotRun, "1 project,", "--keep-going")

	good = o.site()
	api.write(".git/HEAD", "no repository")
	o.build(exitCannotRun, "site was not changed", "--keep-going")
	if !maps.Equal(good, o.site()) {
		t.Error("with no project left, the site changed")
	}
}

func TestAPortfolioSaysWhatToChange(t *testing.T) {
	t.Parallel()
	api := reviewed(t)
	o := newOrganisation(t, api.entry("a", "branch: none"), api.entry("b", "dir: elsewhere"), fmt.Sprintf("{name: c, path: %q}", t.TempDir()),
		api.entry("d"), api.entry("e"), fmt.Sprintf("{name: f, path: %q}", api.dir))
	printed := o.build(exitCannotRun, "3 of 6 projects failed")
	for _, want := range []string{"it has no branch none", "b: its default branch has no folder elsewhere", "the folder that holds .review", "e: it has the same workspace as d"} {
		if !strings.Contains(printed, want) {
			t.Errorf("%q is not in\n%s", want, printed)
		}
	}
	o.build(exitCannotRun, "contains the workspace", "--out", api.dir)
	o.build(exitCannotRun, "contains the cache", "--cache", "site/cache")
	o.build(exitCannotRun, "-C does not go with a portfolio", "-C", "x")
	o.build(exitCannotRun, "there is no file other.yaml", "other.yaml")

	o.list(api.entry("api"))
	o.write("site/api/index.html", "mine")
	o.build(exitCannotRun, "rota did not write it")
	if site := o.site(); len(site) != 1 || site["api/index.html"] != "mine" {
		t.Error("the folder has", site)
	}
	if code, _, stderr := api.try("build", "-C", "other", "-C", ".review"); code != exitDone || !strings.Contains(stderr, "use rota portfolio") {
		t.Error("-C twice:", code, stderr)
	}
}

func TestAPortfolioShowsCodeOnlyIfItAndTheProjectSaySo(t *testing.T) {
	t.Parallel()
	shows, hides := reviewed(t), reviewed(t)
	hides.write(".review/rota.yaml", "snippets: false\n")
	hides.write("a/a.go", "package later\n") // So the code of the finding is not in the checkout, and has to be fetched.
	shows.write("a/a.go", "package later\n")
	hides.commit()
	shows.commit()
	o := newOrganisation(t, shows.entry("shows"), hides.entry("hides"))
	withCode := func(flags ...string) (projects []string) {
		o.build(exitDone, "", flags...)
		for file, text := range o.site() {
			if name, _, _ := strings.Cut(file, "/"); strings.Contains(text, "theCode") {
				projects = append(projects, name)
			}
		}
		return projects
	}
	if got := withCode(); got != nil {
		t.Error("by default there is code in", got)
	}
	o.edit("portfolio.yaml", "title:", "snippets: true\ntitle:")
	if got := withCode(); !slices.Equal(got, []string{"shows"}) {
		t.Error("there is code in", got)
	}
	if got := withCode("--public"); got != nil {
		t.Error("the public site has code in", got)
	}
}

func TestSlowTheNextPortfolioRepairsOneKilledAtAnyStep(t *testing.T) {
	t.Parallel()
	files := map[string][]byte{"before.yaml": []byte("projects: [{name: stays, path: w}, {name: goes, path: w}]")}
	files["after.yaml"] = []byte("projects: [{name: stays, path: w}, {name: comes, path: w}]")
	for name, content := range sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint"))).Files() {
		files["w/"+name] = content
	}
	p := newProject(t, nil)
	p.dir = testenv.Dir(t, files)
	arguments := func(file, out string, flags ...string) []string {
		return append([]string{"portfolio", filepath.Join(p.dir, file), "--out", filepath.Join(p.dir, out), "--as-of", "2027-01-01"}, flags...)
	}
	build := func(file, out string, flags ...string) map[string]string {
		if execute(arguments(file, out, flags...), io.Discard, io.Discard) != exitDone {
			t.Fatal("cannot build", file)
		}
		return testenv.Files(t, filepath.Join(p.dir, out))
	}
	before := build("before.yaml", "site")
	for step := 1; p.withFault("kill", step, arguments("after.yaml", "site", "--public")...); step++ {
		if !maps.Equal(before, build("before.yaml", "site")) {
			t.Fatalf("after a kill at step %d, the next site differs from a clean one", step)
		}
	}
	if !maps.Equal(build("after.yaml", "clean", "--public"), testenv.Files(t, filepath.Join(p.dir, "site"))) {
		t.Error("the site differs from a clean one")
	}
}

func TestServeShowsAPortfolioAndWatchesIt(t *testing.T) {
	api := testenv.Dir(t, sample.Story().Files())
	file := filepath.Join(t.TempDir(), "portfolio.yaml")
	testenv.Write(t, file, fmt.Sprintf("projects:\n  - {name: api, path: %q}\n", api))
	address := serving(t, "", "--portfolio", file)
	await := func(page, want string) {
		t.Helper()
		for start := time.Now(); ; time.Sleep(50 * time.Millisecond) {
			if _, body := request(t, http.MethodGet, address+page, "localhost"); strings.Contains(body, want) {
				return
			} else if time.Since(start) > time.Minute {
				t.Fatalf("%s lacks %q:\n%s", page, want, body)
			}
		}
	}
	await("api", "The story")
	if status, _ := request(t, http.MethodGet, address+"api/.rota-files", "localhost"); status != http.StatusNotFound {
		t.Error("a project's manifest gives", status)
	}
	testenv.Write(t, filepath.Join(api, "rota.yaml"), "title: Renamed")
	await("api/", "Renamed")
	testenv.Write(t, file, fmt.Sprintf("projects:\n  - {name: api, path: %q}\n  - {name: web, path: nowhere}\n", api))
	await("", "The site was not rebuilt: 1 of 2 projects failed")
}
