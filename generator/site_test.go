package generator_test

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A site is a built site under test.
type site struct {
	t       *testing.T
	dir     string
	files   map[string]string
	history *audit.History
}

func audited(t *testing.T, dir string, options audit.Options) *audit.History {
	t.Helper()
	records, err := workspace.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	history, problems, err := audit.Run(records, options)
	if history == nil {
		t.Fatal(err, problems)
	}
	return history
}

func buildDir(t *testing.T, dir string, options audit.Options) *site {
	t.Helper()
	s := &site{t: t, dir: path.Join(t.TempDir(), "site"), history: audited(t, dir, options)}
	return s.rebuild(generator.Options{})
}

// rebuild builds the site again, over what is there.
func (s *site) rebuild(options generator.Options) *site {
	s.t.Helper()
	if _, err := generator.Build(s.history, s.dir, options); err != nil {
		s.t.Fatal(err)
	}
	s.files = testenv.Files(s.t, s.dir)
	return s
}

// build builds a workspace at its log's time. extra are more files, as pairs of
// path and content.
func build(t *testing.T, w *sample.Workspace, extra ...string) *site {
	t.Helper()
	files := w.Files()
	for pair := range slices.Chunk(extra, 2) {
		files[pair[0]] = []byte(pair[1])
	}
	return buildDir(t, testenv.Dir(t, files), audit.Options{})
}

func findingPage(fingerprint string) string { return permalink.Finding(rules.FindingID(fingerprint)) }

func (s *site) page(file string) *goquery.Document {
	s.t.Helper()
	text, ok := s.files[file]
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(text))
	if !ok || err != nil {
		s.t.Fatalf("no page %s: %v", file, err)
	}
	return doc
}

// texts returns the text of each element that a selector finds, with a space
// between its parts.
func (s *site) texts(file, selector string) []string {
	s.t.Helper()
	return s.page(file).Find(selector).Map(func(_ int, element *goquery.Selection) string {
		element.Find("td, th, dd, small, li").BeforeHtml(" ")
		return strings.Join(strings.Fields(element.Text()), " ")
	})
}

// has requires that what a selector finds holds each of the texts.
func (s *site) has(file, selector string, want ...string) {
	s.t.Helper()
	got := strings.Join(s.texts(file, selector), " | ")
	for _, text := range want {
		if !strings.Contains(got, text) {
			s.t.Errorf("%s: %s is missing %q: %.600s", file, selector, text, got)
		}
	}
}

func (s *site) count(file, selector string, want int) {
	s.t.Helper()
	if got := s.page(file).Find(selector).Length(); got != want {
		s.t.Errorf("%s has %d of %s, want %d", file, got, selector, want)
	}
}

// requireValid requires that every link and anchor resolves, that every page can be
// reached, and that no page loads anything from outside.
func (s *site) requireValid() {
	s.t.Helper()
	anchors, links := map[string]bool{}, map[string][]string{}
	for file, text := range s.files {
		anchors[file] = true
		if path.Ext(file) != ".html" {
			continue
		}
		if strings.Contains(text, "ZgotmplZ") || strings.Contains(text, "%!") || len(text) > 1e6 {
			s.t.Errorf("%s is garbled, or too large at %d bytes", file, len(text))
		}
		doc := s.page(file)
		if policy := doc.Find(`[http-equiv="Content-Security-Policy"]`).AttrOr("content", ""); !strings.HasPrefix(policy, "default-src 'none'; script-src 'self';") {
			s.t.Errorf("%s has the policy %q", file, policy)
		}
		for _, element := range doc.Find("[id]").EachIter() {
			id := file + "#" + element.AttrOr("id", "")
			if anchors[id] {
				s.t.Errorf("%s is there twice", id)
			}
			anchors[id] = true
		}
		for _, element := range doc.Find("[href], [src]").EachIter() {
			address := element.AttrOr("href", element.AttrOr("src", ""))
			switch target, err := url.Parse(address); {
			case err == nil && target.IsAbs() && element.Is("a"):
			case err != nil || address == "" || target.IsAbs() || strings.HasPrefix(address, "/"):
				s.t.Errorf("%s refers to %q", file, address)
			case target.Path == "":
				links[file] = append(links[file], file+"#"+target.Fragment)
			default:
				links[file] = append(links[file], strings.TrimSuffix(path.Join(path.Dir(file), target.Path)+"#"+target.Fragment, "#"))
			}
		}
	}

	reached, queue := map[string]bool{"index.html": true}, []string{"index.html"}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, target := range links[queue[0]] {
			if !anchors[target] {
				s.t.Errorf("%s links to %s, which is not there", queue[0], target)
			} else if !reached[target] {
				reached[target], queue = true, append(queue, target)
			}
		}
	}
	for file := range links {
		if !reached[file] && !strings.Contains(s.files[file], "assets/forward.js") { // Only old links lead to such a page.
			s.t.Errorf("no link leads to %s", file)
		}
	}
}

// storyWithProblems adds RR-7, with uncommitted changes, a partial check and a
// finding that settling left open. It also deletes the evidence of RR-3.
func storyWithProblems() *sample.Workspace {
	w := sample.Story()
	w.Config.RepoURL, w.Config.BaseURL = "https://github.com/o/r", "https://example.org/reviews/"
	report := sample.Report{Manual: true, Seen: sample.Lint("kept", "late", "later"), Partial: []string{"tests"}, Version: "commit abcdef1 + 0123456789abcdef"}
	evidence := w.Evidence[w.Run("repo:api", report).ID]
	evidence.CheckNotes = map[string]string{"tests": "Two packages did not build."}
	evidence.Unsettled = map[string]rules.Unsettled{"vanished": {Doubt: rules.Suppressed, Detail: "api/main.go gained a nolint.", Commit: "1234567"}}
	delete(w.Evidence, "RR-3")
	return w
}

func (s *site) attributes(file, selector, name string) (values []string) {
	s.t.Helper()
	for _, element := range s.page(file).Find(selector).EachIter() {
		values = append(values, element.AttrOr(name, ""))
	}
	return values
}

func (s *site) equal(what string, got []string, want ...string) {
	s.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
