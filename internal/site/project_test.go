package site_test

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	gocmp "github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/site"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// A project is a real repository with an invented workspace. Its check "lint" reports bad(NAME)
// under the rule "bad", and key(NAME) under the rule "key". NAME is the finding's fingerprint.
type project struct {
	testing.TB
	*sample.Workspace
	dir      string // that holds the workspace
	options  site.Options
	warnings []string // of the last build
}

func newProject(tb testing.TB, folder string) *project {
	tb.Helper()
	testenv.Program(tb, "git")
	top := tb.TempDir()
	p := &project{TB: tb, dir: top, options: site.Options{Out: filepath.Join(tb.TempDir(), "site")}}
	p.git("init", "-q", "--template=")
	p.dir = filepath.Join(top, folder)
	p.Workspace = sample.New(sample.Start, 1, sample.Catalog(sample.Folder("src", "lint"), sample.Folder("other", "lint")))
	p.Config = &rules.Config{Format: 2, Snippets: true, Checks: map[string]rules.CheckConfig{"lint": {SecretRules: []string{"key"}}}}
	p.write("src/readme", "")
	return p
}

func (p *project) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.Context(), "git", args...) //nolint:gosec // The tests give the arguments.
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.org", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.org")
	return cmd
}

func (p *project) git(args ...string) string {
	p.Helper()
	out, err := p.command(args...).CombinedOutput()
	if err != nil {
		p.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// write makes a file of some lines, which are separated by "|".
func (p *project) write(path, lines string) {
	testenv.Write(p.TB, filepath.Join(p.dir, path), strings.ReplaceAll(lines, "|", "\n")+"\n")
}

func (p *project) commit() string {
	p.Helper()
	p.git("add", "-A", "--", ".", ":!.review")
	p.git("commit", "-q", "--allow-empty", "-m", "A change")
	return p.git("rev-parse", "HEAD")
}

var reported = regexp.MustCompile(`(bad|key)\((\w+)\)`)

// review commits, and records a run of the scope of a folder.
func (p *project) review(folder string) { p.reviewAs(folder, "commit "+p.commit()) }

// reviewUncommitted records a run of src as it is on disk.
func (p *project) reviewUncommitted() {
	p.git("add", "-A", "src")
	p.reviewAs("src", "commit "+p.git("rev-parse", "HEAD")+" + "+p.git("write-tree")[:16])
}

func (p *project) reviewAs(folder, version string) *rules.Run {
	p.Helper()
	var sightings []track.Sighting
	files := testenv.Files(p.TB, filepath.Join(p.dir, folder))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for i, line := range strings.Split(files[name], "\n") {
			for _, found := range reported.FindAllStringSubmatch(line, -1) {
				details := rules.Details{Title: "It is bad", Rule: found[1], Path: folder + "/" + name, Line: i + 1}
				sightings = append(sightings, track.Sighting{Given: found[2], Details: details})
			}
		}
	}
	if err := track.Mark(p.dir, sightings); err != nil {
		p.Fatal(err)
	}
	report := sample.Report{Manual: true, Version: version}
	for _, s := range sightings {
		report.Seen = append(report.Seen, sample.Finding{Check: "lint", Fingerprint: s.Given, Details: s.Details})
	}
	return p.Run("repo:"+folder, report)
}

// fix records and verifies a commit as the fix of some findings.
func (p *project) fix(commit string, fingerprints ...string) {
	for _, fingerprint := range fingerprints {
		p.Verify(p.Record(rules.Line{Type: rules.Fix, Fingerprint: fingerprint, By: "a fixer", Ref: "commit " + commit}), rules.Person)
	}
}

// clone returns the project in a clone, which has only what is committed.
func (p *project) clone(flags ...string) *project {
	p.Helper()
	clone := *p
	clone.dir = filepath.Join(p.TempDir(), "clone")
	p.git("config", "uploadpack.allowFilter", "true")
	p.git(slices.Concat([]string{"clone", "-q", "--template="}, flags, []string{"file://" + p.dir, clone.dir})...)
	return &clone
}

// save writes the workspace, and returns its folder.
func (p *project) save() string {
	dir := filepath.Join(p.dir, ".review")
	if err := os.RemoveAll(dir); err != nil {
		p.Fatal(err)
	}
	for path, content := range p.Files() {
		testenv.Write(p.TB, filepath.Join(dir, path), content)
	}
	return dir
}

func (p *project) build() *project { return p.buildAsOf(time.Time{}) }

func (p *project) buildAsOf(at time.Time) *project {
	p.Helper()
	p.buildSaved(p.save(), cmp.Or(at, p.Now))
	return p
}

func (p *project) buildSaved(dir string, at time.Time) {
	p.Helper()
	query := store.Query{Dir: dir, AsOf: func(*rules.Records) (time.Time, error) { return at, nil }}
	report, err := site.Build(p.Context(), query, p.options)
	if err != nil || report.Built == nil {
		p.Fatal(err, report.Problems)
	}
	p.warnings = report.Warnings
}

func (p *project) pagePath(fingerprint string) string {
	return filepath.Join(p.options.Out, permalink.Finding(rules.FindingID(fingerprint)))
}

func (p *project) html(fingerprint string) string {
	return string(testenv.Read(p.TB, p.pagePath(fingerprint)))
}

func (p *project) page(fingerprint string) *goquery.Document {
	p.Helper()
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(p.html(fingerprint)))
	if err != nil {
		p.Fatal(err)
	}
	return doc
}

// lines returns a section's code: each line's number, its sign, a ">" if the finding is on it, and its text.
func (p *project) lines(fingerprint, section string) []string {
	p.Helper()
	return p.page(fingerprint).Find(section + " .code > *").Map(func(_ int, line *goquery.Selection) string {
		text := line.AttrOr("data-n", "") + map[string]string{"ins": "+", "del": "-"}[goquery.NodeName(line)]
		if line.Has("mark").Length() > 0 {
			text += ">"
		}
		return strings.TrimSpace(text + " " + line.Text())
	})
}

// expect requires a section's lines, separated by "|", and some words of its note, or that it has none.
func (p *project) expect(fingerprint, section, lines, note string) {
	p.Helper()
	if diff := gocmp.Diff(lines, strings.Join(p.lines(fingerprint, section), "|")); diff != "" {
		p.Errorf("%s of %s (-want +got):\n%s", section, fingerprint, diff)
	}
	if got := p.page(fingerprint).Find(section + " .note").Text(); !strings.Contains(got, note) || note == "" && got != "" {
		p.Errorf("%s of %s says %q, want %q", section, fingerprint, got, note)
	}
}

// expectNoTelltale requires that no file of the site has the word that marks the code to withhold.
func (p *project) expectNoTelltale() {
	p.Helper()
	for name, content := range testenv.Files(p.TB, p.options.Out) {
		if strings.Contains(content, "telltale") {
			p.Errorf("%s has the code", name)
		}
	}
}
