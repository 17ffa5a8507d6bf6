package generator_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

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

func TestSourceLinksArePinnedToTheCommitThatSawTheFinding(t *testing.T) {
	for repo, routes := range map[string]string{"https://github.com/o/r": "https://github.com/o/r/", "https://gitlab.com/o/r.git": "https://gitlab.com/o/r/-/"} {
		w := storyWithProblems()
		w.Config.RepoURL = repo
		s := build(t, w)
		commit := func(run string) string { return strings.TrimPrefix(w.Runs[run].TargetVersion, "commit ") }
		outside := func(file string) []string { return s.attributes(file, `main a[href^="https:"]`, "href") }
		s.equal("a run", outside("runs/RR-4.html"),
			routes+"commit/"+commit("RR-4"), routes+"compare/"+commit("RR-1")+"..."+commit("RR-4"), routes+"blob/"+commit("RR-4")+"/api/main.go#L10")
		s.equal("a site's build", outside("runs/RR-3.html"))
		s.equal("uncommitted changes", s.attributes("runs/RR-7.html", "#arrived code a", "href"), routes+"blob/abcdef1/api/main.go")
		s.has("runs/RR-7.html", ".notice", "uncommitted changes")
		s.equal("a gone finding", s.attributes(findingPage("vanished"), "#about code a", "href"), routes+"blob/"+commit("RR-1")+"/api/main.go#L10")
	}
	s := build(t, sample.Story())
	s.equal("no repo_url", s.attributes("runs/RR-4.html", `a[href^="http"]`, "href"))
}

func TestLinkPreviewsBadgesAndFeeds(t *testing.T) {
	s, api := build(t, storyWithProblems()), permalink.Scope("repo:api")
	s.requireValid()
	s.equal("the preview", s.attributes("runs/RR-5.html", `meta[property^="og:"]`, "content"), "The story", "RR-5: repo:api",
		"1 reopened finding. It leaves 6 open: 4 present, 2 gone and unconfirmed, 0 not checked.", "https://example.org/reviews/runs/RR-5.html")
	s.equal("the badge", s.texts(api, "#badge .copy"),
		"[![Review status](https://example.org/reviews/badges/scopes/repo-api-9a9115.svg)](https://example.org/reviews/"+api+")")

	s = build(t, sample.Story())
	s.has(api, "#badge", "Set base_url")
	links := regexp.MustCompile(`\.\./[^"]+`).FindAllString(s.files[permalink.ScopeFeed("repo:web")], -1)
	s.equal("a scope's feed", slices.Sorted(slices.Values(links)), "../runs/RR-2.html", "../"+permalink.Scope("repo:web"))
}

func TestSettlingAndChecksSayWhy(t *testing.T) {
	s := build(t, storyWithProblems())
	const why = "Suppressed A comment in the code silences its check"
	s.has("runs/RR-7.html", "#unsettled", "The vanished finding", why, "api/main.go gained a nolint. It disappeared in 1234567.", "take the comment out")
	s.has(findingPage("vanished"), "#why", "Why it is not called fixed", why, "gained a nolint", "How to close it Have a person accept")
	s.has(findingPage("vanished"), "#timeline tbody tr:first-child", "RR-7", why)
	s.has(findingPage("patched"), "#why", "Why it is called fixed")
	for _, page := range []string{"runs/RR-7.html", permalink.Scope("repo:api")} {
		s.has(page, "#checks", "tests Partial", "Two packages did not build.")
	}
	s.has("index.html", "#pulse", "1 check: tests")
}

func TestEachFindingSaysHowToCloseIt(t *testing.T) {
	w := sample.Story()
	w.Fix("kept") // and the next run still sees it
	doubts := map[rules.Doubt]string{
		rules.NotReproduced: "settle run", rules.NotCommitted: "settle run", rules.Intermittent: "fix run",
		rules.Hidden: "close run", rules.Suppressed: "close run", rules.Moved: "fix run",
		rules.JudgedDefective: "fix run", rules.Suspended: "fix run", rules.FlakyTest: "fix run", rules.TestChanged: "fix run",
	}
	want, unsettled := map[string]string{}, map[string]rules.Unsettled{}
	var doubted []string
	for doubt, commands := range doubts {
		doubted = append(doubted, string(doubt))
		want[string(doubt)] = commands
		unsettled[string(doubt)] = rules.Unsettled{Doubt: doubt, Detail: "Why."}
	}
	w.Run("repo:web", sample.Report{Manual: true, Seen: sample.Lint(doubted...)})
	w.Evidence[w.Run("repo:web", sample.Report{Manual: true}).ID].Unsettled = unsettled
	w.Run("repo:web", sample.Report{Manual: true}) // which does not settle
	w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint("kept", "late", "verified", "closed"), NotRun: map[string]string{"tests": "No."}})
	w.Fix("late")
	w.Verify(w.Fix("verified"), rules.Person)
	w.Close("closed", rules.Duplicate, "Twice.", 0)
	s := buildDir(t, testenv.Dir(t, w.Files()), audit.Options{AsOf: w.Now})
	s.requireValid()

	maps.Copy(want, map[string]string{
		"kept": "fix verify run close", "late": "verify run", "verified": "run", "closed": "run", "claimed": "verify run",
		"vanished": "settle fix run close", "regressed": "settle fix run close", "untested": "run close", "patched": "",
	})
	for fingerprint, commands := range want {
		var verbs []string
		for _, command := range s.texts(findingPage(fingerprint), "#why .copy") {
			argv := strings.Fields(command)
			verbs = append(verbs, argv[1])
			settles := strings.HasPrefix(argv[2], "repo:") && slices.Contains(argv, "--settle")
			if argv[2] != rules.FindingID(fingerprint) && !settles || slices.Contains(argv, "''") {
				t.Errorf("%s offers %s", fingerprint, command)
			}
		}
		if got := strings.Join(verbs, " "); got != commands {
			t.Errorf("%s offers %q, want %q", fingerprint, got, commands)
		}
	}
}

func TestAShellReadsACopiedScopeAsOneWord(t *testing.T) {
	sh := testenv.Program(t, "sh")
	ids := []string{"repo:api", "video:tour 0:00-0:40", "it's  $HOME `x` *", "-x", "~", "a\\b\"#", hostile}
	catalog := sample.Catalog()
	for _, id := range append(ids, "line\nbreak") {
		scope := sample.Folder("x", "lint")
		scope.ID = id
		catalog.Scopes = append(catalog.Scopes, scope)
	}
	s := build(t, sample.New(sample.Start, 1, catalog))
	s.count(permalink.Scope("line\nbreak"), "#commands .copy", 0)
	for _, id := range ids {
		command := s.page(permalink.Scope(id)).Find("#commands code").First().Text()
		cmd := exec.CommandContext(t.Context(), sh, "-c", `rota() { printf '[%s]' "$@"; }; `+command) //nolint:gosec // How a shell reads it is the test.
		cmd.Dir = t.TempDir()
		want := "[run][" + id + "]"
		if id == "-x" {
			want = "[run][--][-x]"
		}
		if out, err := cmd.Output(); err != nil || string(out) != want {
			t.Errorf("%s gives %s, %v", command, out, err)
		}
	}
}

func TestExportsKeepTextAsText(t *testing.T) {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	cases := [][3]string{ // a title, and how CSV and SARIF have it
		{"=1+1", "'=1+1"}, {"+1", "'+1"}, {"-1", "'-1"}, {"@A1", "'@A1"}, {"\t =1", "'\t =1"}, {"a;=1", "a;'=1"}, {"a - b, \"c\"\nd", "a - b, \"c\"\nd"},
		{"{0} x[1]", "{0} x[1]", "{{0}} x[1]"}, {"[a](0)", "[a](0)", `\[a\](0)`},
	}
	var seen []sample.Finding
	for i, c := range cases {
		seen = append(seen, sample.Finding{Check: "lint", Fingerprint: fmt.Sprint("f", i), Details: rules.Details{Title: c[0], Path: "a:b c#.go"}})
	}
	w.Run("repo:api", sample.Report{Manual: true, Seen: seen})
	s := build(t, w)
	rows, err := csv.NewReader(strings.NewReader(s.files[permalink.CSV])).ReadAll()
	var sarif struct {
		Runs []struct {
			Results []struct{ Message struct{ Text string } }
		}
	}
	if err != nil || json.Unmarshal([]byte(s.files[permalink.SARIF]), &sarif) != nil || !strings.Contains(s.files[permalink.SARIF], `"uri": "./a:b%20c%23.go"`) {
		t.Fatal(err, s.files[permalink.SARIF])
	}
	for i, c := range cases {
		if c[2] == "" {
			c[2] = c[0]
		}
		if got := [3]string{c[0], rows[i+1][slices.Index(rows[0], "title")], sarif.Runs[0].Results[i].Message.Text}; got != c {
			t.Errorf("got %q, want %q", got, c)
		}
	}
}

// The tags of states that no test site shows must be defined too.
func TestTheGuideDefinesEveryTag(t *testing.T) {
	defined := build(t, sample.Story().WithProofs().WithGovernance()).texts(permalink.Page(permalink.Guide), "dt")
	terms := []string{"Urgent", "Approved with changes", "Declined", "Warn", "Decided, not seen", "Decision lapsed", "Untraced"}
	for _, doubt := range rules.Doubts() {
		terms = append(terms, words.Name(doubt))
	}
	for _, source := range testenv.Files(t, "internal/page") {
		for _, match := range regexp.MustCompile(`(?:\btag\{+|\}, \{)[\w".()]+, "([A-Z][^"]*)"\}`).FindAllStringSubmatch(source, -1) {
			terms = append(terms, match[1])
		}
	}
	legend := []string{"Days ÷ interval", "Churn ÷ cap", "Open P0 and P1"}
	for _, term := range terms {
		if !slices.Contains(defined, term) && !slices.Contains(legend, term) {
			t.Errorf("the guide does not define %q", term)
		}
	}
	if len(terms) < 25 {
		t.Error("found only", terms)
	}
}
