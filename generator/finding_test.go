package generator_test

import (
	"io"
	"iter"
	"maps"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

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
		s.equal("a gone finding", s.attributes(findingPage("vanished"), `#about a[href^="https:"]`, "href"), routes+"blob/"+commit("RR-1")+"/api/main.go#L10")
	}
	s := build(t, sample.Story())
	s.equal("no repo_url", s.attributes("runs/RR-4.html", `a[href^="http"]`, "href"))
}

func TestSettlingAndChecksSayWhy(t *testing.T) {
	s := build(t, storyWithProblems())
	const why = "Suppressed A comment in the code silences its check"
	s.has("runs/RR-7.html", "#changed", "The vanished finding", why, "api/main.go gained a nolint. It disappeared in 1234567.", "take the comment out")
	s.has(findingPage("vanished"), "#why", "Why it is not called fixed", why, "gained a nolint", "Next step If the comment is right")
	s.has(findingPage("vanished"), "#timeline tbody tr:first-child", "RR-7", why)
	s.has(findingPage("vanished"), ".lead", "Gone, unconfirmed Suppressed")
	s.has(findingPage("vanished"), "#timeline tbody tr:first-child", "Gone, unconfirmed")
	s.has(findingPage("patched"), "#why", "Why it is called fixed")
	for _, page := range []string{"runs/RR-7.html", permalink.Scope("repo:api")} {
		s.has(page, "#checks", "tests Partial", "Two packages did not build.")
	}
	s.has("index.html", "#pulse", "Broken checks tests")
}

func TestARulesCardShowsNoMarkdownLink(t *testing.T) {
	t.Parallel()
	const url = "https://example.org/L1"
	for description, want := range map[string]string{
		"Docs: <" + url + ">":                         "A summary",
		"Avoid [eval](https://a.org): <" + url + ">.": "Avoid eval: " + url + ".",
		"Call fns[0](x) on a <div>.":                  "Call fns[0](x) on a <div>.",
	} {
		w, seen := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint"))), sample.Lint("one")
		w.RuleTexts = map[string]rules.RuleText{seen[0].Rule: {Summary: "A summary", Description: description, URL: url}}
		w.Run("repo:api", sample.Report{Manual: true, Seen: seen})
		w.SyncLog()
		s := build(t, w)
		s.equal(description, s.texts(findingPage("one"), "#rule p:not(.onward)"), want)
	}
}

func TestSlowALongPathWrapsBeforeItsFileName(t *testing.T) {
	w, seen := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint"))), sample.Lint("one")
	seen[0].Path, seen[0].Line = "api/a/folder/far/down/publish.yaml", 30
	w.Run("repo:api", sample.Report{Manual: true, Seen: seen})
	w.SyncLog()
	s := build(t, w)
	tab := s.tab()
	tab.Visit(s.onDisk() + findingPage("one"))
	const linesOfName = `(() => {
		const code = document.querySelector("#about code"), name = document.createRange();
		code.style = "display: block; width: 36ch";
		name.selectNode(code.lastChild);
		return name.toString() + " " + name.getClientRects().length;
	})()`
	if got := browser.Evaluate[string](tab, linesOfName); got != "publish.yaml:30 1" {
		t.Errorf("the name and its count of lines are %q", got)
	}
}

func TestEachFindingSaysHowToCloseIt(t *testing.T) {
	w := sample.Story()
	w.Config.Checks = map[string]rules.CheckConfig{"lint": {Run: []string{"lint"}}}
	w.Fix("kept") // and the next run still sees it
	const byHand = "fix verify run close"
	doubts := map[rules.Doubt]string{
		rules.NotReproduced: "settle fix close", rules.NotCommitted: "run", rules.Intermittent: byHand,
		rules.Hidden: "run close", rules.Suppressed: "close run", rules.Moved: "run fix close",
		rules.JudgedDefective: byHand, rules.Suspended: byHand, rules.FlakyTest: byHand, rules.TestChanged: byHand,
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
		"kept": "run fix close", "late": "run verify", "verified": "run", "closed": "run reopen", "claimed": "run verify",
		"vanished": "run fix close", "regressed": "run fix close", "untested": "run close", "patched": "",
	})
	for fingerprint, commands := range want {
		var verbs []string
		for _, command := range s.texts(findingPage(fingerprint), "#why .copy") {
			argv := strings.Fields(command)
			verbs = append(verbs, argv[1])
			settles := argv[1] == "run" && slices.Contains(argv, "--settle")
			if argv[2] != rules.FindingID(fingerprint) && !settles || strings.Contains(command, "TEXT") {
				t.Errorf("%s offers %s", fingerprint, command)
			}
		}
		if got := strings.Join(verbs, " "); got != commands {
			t.Errorf("%s offers %q, want %q", fingerprint, got, commands)
		}
		s.count(findingPage(fingerprint), "#why .copy:not(details *)", min(len(verbs), 1))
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

func TestADecidedFindingIsStillSeenOnlyIfTheLastRunSawIt(t *testing.T) {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("a", "lint")))
	w.Run("repo:a", sample.Report{Manual: true, Seen: sample.Lint("f")})
	w.Close("f", rules.WontFix, "It is harmless.", 0)
	w.Run("repo:a", sample.Report{Manual: true, Seen: sample.Lint("f")})
	build(t, w).has(findingPage("f"), ".lead, #why", "Decided, still seen", "RR-2 saw it, as has any run since, but a decision had closed it.")

	w.Run("repo:a", sample.Report{Manual: true})
	s := build(t, w)
	s.has(findingPage("f"), "#why", "RR-2 saw it while a decision had closed it. Later runs missed it or could not look.")
	s.has(findingPage("f"), "#timeline", "Decided, still seen RR-2")
	s.equal("the status", s.texts(findingPage("f"), ".lead .tag"), "Decided, not seen", "Baseline")
	for _, file := range []string{permalink.Findings, permalink.CSV, permalink.Search("findings", 1)} {
		if text := s.files[file]; !strings.Contains(text, "Decided, not seen") || strings.Contains(text, "still seen") {
			t.Errorf("%s has the wrong status", file)
		}
	}
}

func TestATimelineJoinsRunsOfOneClass(t *testing.T) {
	w := sample.Story()
	s := build(t, w)
	s.equal("while it goes on", s.texts(findingPage("kept"), "#timeline tbody tr"),
		"2026-03-02 to now Present RR-1 onwards", "2026-03-02 New RR-1 Part of the scope's baseline")

	w.Run("repo:api", sample.Report{Manual: true})
	want := []string{
		"2026-03-23 to now Gone, unexplained RR-7 onwards",
		"2026-03-09 to 2026-03-23 Still open RR-4 to RR-6, 3 runs",
		"2026-03-02 New RR-1 Part of the scope's baseline",
	}
	if diff := cmp.Diff(want, build(t, w).texts(findingPage("kept"), "#timeline tbody tr")); diff != "" {
		t.Error(diff)
	}
	want = []string{"Gone, unexplained", "Reopened", "Fixed", "Verification", "Fix recorded", "New"}
	if diff := cmp.Diff(want, s.texts(findingPage("regressed"), "#timeline tbody .tag")); diff != "" {
		t.Error(diff)
	}
	s.has(findingPage("regressed"), "#timeline", "Invalidated: RR-5 saw the finding again.")
	s.has(findingPage("waived"), "#timeline", "Won't fix, by project owner, until 2026-03-20: It goes with the old client.")
	s.has(findingPage("vanished"), ".lead, #why", "Gone, unexplained", "so it stays open")
	s.count(findingPage("vanished"), ".k-fixed", 0)
}

func TestOneFingerprintInTwoScopes(t *testing.T) {
	w := sample.Story()
	w.Run("repo:web", sample.Report{Manual: true, Seen: sample.Lint("vanished")})
	s := build(t, w)
	s.requireValid()
	s.has(findingPage("vanished"), ".lead, #why", "In repo:api", "In repo:web", "RR-4 did not see it, nor has any run since", "RR-7 saw it for the first time")
}

func TestAFindingsPageChangesOnlyWithTheFinding(t *testing.T) {
	w := sample.Story()
	w.Config.RepoURL = "https://github.com/o/r"
	w.Close("late", rules.WontFix, "It is harmless.", 0)
	day := func() {
		w.Wait(1)
		w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint("kept", "late", "fresh", "patched"), NotRun: map[string]string{"tests": "No."}})
		w.Run("repo:web", sample.Report{Manual: true, Seen: sample.LintIn("web", "kept")})
	}
	day()
	s := build(t, w)
	s.has(findingPage("patched"), ".lead", "Present Reopened")
	s.equal("the link", s.attributes(findingPage("kept"), `#about a[href^="https:"]`, "href"),
		"https://github.com/o/r/blob/"+strings.TrimPrefix(w.Runs["RR-1"].TargetVersion, "commit ")+"/api/main.go#L10")

	day()
	w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint("kept", "late", "fresh", "patched"), NotRun: map[string]string{"tests": "No."}})
	written, _ := s.update(w)
	s.equal("the findings' pages that changed", slices.DeleteFunc(written, func(file string) bool { return path.Dir(file) != "findings" }), []string{}...)
}

func TestAFixSaysWhatBecameOfTheCode(t *testing.T) {
	s := build(t, sample.Reorganized())
	for _, code := range []string{"corrected", "deleted"} {
		s.has("runs/RR-4.html", rowOf(code), "The code was "+code)
		s.has(findingPage(code), "#why", "The code was "+code)
		s.has(findingPage(code), "#timeline", "The code was "+code)
	}
}

func TestARetiredRuleIsOfferedAndEnds(t *testing.T) {
	w, dropped := sample.Reorganized(), findingPage("dropped")
	w.Config = &rules.Config{Waivers: &rules.Waivers{MaxDays: 30}}
	const offer = `#why .copy:contains("--reason rule_retired")`
	s := build(t, w)
	s.equal("the offer", s.texts(dropped, offer), "rota close "+rules.FindingID("dropped")+" --reason rule_retired --note 'The check no longer has this rule.'")
	s.count(findingPage("missed"), offer, 0)

	w.Close("dropped", rules.RuleRetired, "Version 2 has no L1.", 0)
	s = buildDir(t, testenv.Dir(t, w.Files()), audit.Options{AsOf: w.Now})
	s.count(dropped, offer, 0)
	s.has(permalink.Waivers, "tbody tr", "The dropped finding", "When a run sees it L1 Rule retired, by project owner")

	w.Run("repo:web", sample.Report{Manual: true, Seen: sample.LintIn("web", "dropped"), Versions: map[string]string{"lint": "2.0"}})
	s = build(t, w)
	s.requireValid()
	s.has(dropped, ".lead, #timeline", "Still open", "Rule retired, by project owner: Version 2 has no L1. Ended: RR-7 saw the finding again.")
	s.has(permalink.Waivers, ".lead", "0 findings are closed")
}

func TestAFindingsPageSaysHowFarItsVerifierGot(t *testing.T) {
	w := sample.Story()
	w.Record(rules.Line{Type: rules.Verification, Fingerprint: "kept", By: "a tester", Role: rules.Person, Fix: w.Fix("kept").ID, Level: rules.Reproduced})
	w.Run("repo:web", sample.Report{Manual: true})
	build(t, w).has(findingPage("kept"), "#timeline", "(a person) verified the fix FX-", ", and reproduced it in the running product")
}

func TestAFindingsPageExplainsIt(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	w := sample.Story()
	w.Config.RepoURL, w.Config.Deadlines = "https://github.com/o/r", map[rules.Severity]int{rules.P1: 7}
	description := "## What it does\nChecks for <b>\nthis.\n\n## Why\n" + strings.Repeat("At length. ", 200)
	w.RuleTexts = map[string]rules.RuleText{"L9": {Summary: "A summary", Description: description, URL: "https://example.org/L9"}}
	w.Run("repo:api", sample.Report{Manual: true, BroughtBy: map[string]string{"told": commit}, Seen: []sample.Finding{{
		Check: "lint", Fingerprint: "told", Details: rules.Details{
			Severity: rules.P1, Title: "It starts", Rule: "L9", Path: "api/main.go", Line: 3,
			Message: "It starts\n  and <i>goes</i> on\u202E", Description: hostile, Suggestion: "Do this.",
		},
	}}})
	page, deadline := findingPage("told"), w.Now.AddDate(0, 0, 7).Format("2006-01-02 15:04")
	s := build(t, w)
	s.requireValid()
	s.equal("the message", []string{s.page(page).Find("#message").Text()}, "It starts\n  and <i>goes</i> onU+202E")
	s.equal("the reviewer's texts", s.texts(page, "#description, #suggestion"), strings.Join(strings.Fields(hostile), " "), "Do this.")
	s.equal("the rule", s.texts(page, "#rule p:first-of-type"), "Checks for <b> this.")
	s.equal("its links", s.attributes(page, "#rule a", "href"), "../"+permalink.Rule("lint", "L9"), "https://example.org/L9")
	s.has(page, "#about", "Deadline "+deadline, "Brought by 012345678")
	s.count(page, `[href="https://github.com/o/r/commit/`+commit+`"]`, 2)
	s.count(page, ".lead .tag", 1)
	if strings.Contains(s.files[page], "At length") {
		t.Error("the page repeats the rule's whole description")
	}

	w.Wait(7)
	s.history = audited(t, testenv.Dir(t, w.Files()), audit.Options{AsOf: w.Now})
	s.rebuild(generator.Options{Owners: func(string) []string { return []string{"@a", "<b>"} }})
	s.has(page, ".lead", "Present Late In repo:api, owned by @a")
	s.equal("the owners", s.attributes(page, ".lead .links a", "href"), "../"+permalink.Owner("@a"), "../"+permalink.Owner("<b>"))
}

// recordedSinceTheLastRun returns a workspace with what the page of each finding must say, and must not.
func recordedSinceTheLastRun() (w *sample.Workspace, want map[string][2]string) {
	w = sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	w.Config = &rules.Config{Checks: map[string]rules.CheckConfig{"lint": {Run: []string{"lint"}}}}
	run := func(seen ...string) { w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint(seen...)}) }
	run("claimed", "verified", "settled", "decided", "both", "withdrawn", "waived")
	w.Close("decided", rules.WontFix, "It is harmless.", 0)
	w.Close("both", rules.FalsePositive, "It is harmless.", 0)
	decision := w.Close("withdrawn", rules.WontFix, "It is harmless.", 0)
	run("decided", "both", "withdrawn", "waived")
	w.Verify(w.Fix("both"), rules.Person)
	run("withdrawn", "waived")
	w.Fix("claimed")
	w.Verify(w.Fix("verified"), rules.Person)
	w.Settle("repo:api", "settled", rules.Unsettled{Doubt: rules.Suppressed, Detail: "It gained a nolint."})
	w.Withdraw(decision, "It is not")
	w.Close("waived", rules.Duplicate, "Twice.", 0)
	return w, map[string][2]string{
		"claimed":   {"fix worker recorded a fix: commit", "no fix"},
		"verified":  {"scope owner verified it", "no fix"},
		"settled":   {"A comment in the code silences its check, which fixes nothing.", "rota settle"},
		"decided":   {"Decided, not seen", "still seen"},
		"both":      {"While the decision stands, no run calls it fixed.", "still seen"},
		"withdrawn": {"The reason for withdrawing the decision: It is not.", "lapsed"},
		"waived":    {"closed as duplicate, by project owner: Twice.", "rota close"},
	}
}

func TestAPageTellsWhatWasRecordedSinceTheLastRun(t *testing.T) {
	w, want := recordedSinceTheLastRun()
	s := buildDir(t, testenv.Dir(t, w.Files()), audit.Options{AsOf: w.Now})
	s.requireValid()
	for fingerprint, words := range want {
		s.has(findingPage(fingerprint), ".lead, #why", words[0])
		s.count(findingPage(fingerprint), `.lead:contains("`+words[1]+`"), #why:contains("`+words[1]+`")`, 0)
	}
	for fingerprint, mark := range map[string]string{"verified": "Verified", "withdrawn": "Reopened", "waived": "Waived"} {
		s.has(findingPage(fingerprint), ".lead", mark+" since the last run")
	}
	s.has(findingPage("settled"), "#why", "It gained a nolint.", "Next step If the comment is right")
	s.has(findingPage("withdrawn"), "#timeline", "Withdrawal WD-", "withdrew DC-")
}

func TestSlowAFindingsPageReadsOnAPhone(t *testing.T) {
	w, want := recordedSinceTheLastRun()
	w.Config.Snippets = true
	s := buildDir(t, testenv.Dir(t, w.Files()), audit.Options{AsOf: w.Now})
	s.rebuild(generator.Options{Repository: everyFileIs(strings.Repeat("\t"+strings.Repeat("long_", 50)+"\u202Eab\n", 40))})
	tab := browser.Open(t)
	tab.Quiet()
	tab.Do(chromedp.EmulateViewport(390, 800))
	for fingerprint, words := range want {
		tab.Visit("file://" + path.Join(s.dir, findingPage(fingerprint)))
		text := browser.Evaluate[string](tab, `[...document.querySelectorAll(".lead, #why")].map(e => e.innerText).join()`)
		if !strings.Contains(text, words[0]) || strings.Contains(text, words[1]) {
			t.Errorf("%s says %s", fingerprint, text)
		}
		tab.Await(`document.querySelectorAll("#code .code kbd").length`, "11")
		tab.Await(`[document.documentElement, document.querySelector(".code")].some(e => e.scrollWidth > e.clientWidth)`, "false")
	}
}

// everyFileIs is a repository in which nothing ever differs.
type everyFileIs string

func (text everyFileIs) Files(names []string) iter.Seq2[io.Reader, error] {
	return func(yield func(io.Reader, error) bool) {
		for range names {
			if !yield(strings.NewReader(string(text)), nil) {
				return
			}
		}
	}
}

func (everyFileIs) Renames(_, _ []string) ([][2]string, error) { return nil, nil }
func (everyFileIs) RenamesBy([]string) ([][2]string, error)    { return nil, nil }
