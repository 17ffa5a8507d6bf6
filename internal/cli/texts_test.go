package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// audited returns the history, as another program would read it.
func (p *project) audited() *audit.History {
	p.Helper()
	records, err := workspace.Open(filepath.Join(p.dir, ".review"))
	if err != nil {
		p.Fatal(err)
	}
	h, problems, err := audit.Run(records, audit.Options{AsOf: p.now.Add(time.Hour), SpansOnly: true})
	if h == nil {
		p.Fatal(problems, err)
	}
	return h
}

// supply runs repo:src with a report of the check "review".
func (p *project) supply(report string) {
	p.Helper()
	file := filepath.Join(p.temp, "report")
	testenv.Write(p, file, report)
	p.review("--from", "review="+file)
}

func timesIn(files map[string]string, text string) (n int) {
	for _, content := range files {
		n += strings.Count(content, text)
	}
	return n
}

func newReviewedProject(t *testing.T, config string) *project {
	t.Helper()
	return newProject(t, map[string]string{
		"src/a.txt": "one\ntwo\nthree\n", "src/b.txt": "four\n",
		".review/catalog.yaml": catalogOf("review", "src"), ".review/rota.yaml": "format: 2\n" + config,
	})
}

func TestAReviewersTextsAreRecordedOnce(t *testing.T) {
	t.Parallel()
	for name, others := range map[string]int{"in full": 0, "as changes": 100} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newReviewedProject(t, "")
			supply := func(texts string) rules.FindingTexts {
				t.Helper()
				var more strings.Builder
				for i := range others {
					fmt.Fprintf(&more, `, {"title": "Other %d", "fingerprint": "other-%[1]d"}`, i)
				}
				p.supply(`{"rules": {"R": {"summary": "Rule in short", "url": "https://example.org/R"}}, "findings": [
					{"title": "Slow", "rule": "R", "path": "src/a.txt", "line": 2` + texts + `}` + more.String() + `]}`)
				return p.audited().Findings()[others].Last().Details.Texts()
			}
			const first = `, "description": "It reads\r\nthe file twice.", "suggestion": "Keep it."`
			want := rules.FindingTexts{Description: "It reads\nthe file twice.", Suggestion: "Keep it."}
			for range 4 {
				if got := supply(first); got != want {
					t.Fatalf("got %+v", got)
				}
			}
			if records := p.records(); timesIn(records, "the file twice") != 1 || timesIn(records, "Rule in short") != 1 {
				t.Error("a text is not in the records just once")
			}
			if got := supply(`, "description": "It reads the file 3 times."`); got != (rules.FindingTexts{Description: "It reads the file 3 times."}) {
				t.Errorf("after an edit: %+v", got)
			}
			if got := supply(""); got != (rules.FindingTexts{}) {
				t.Errorf("after their removal: %+v", got)
			}
		})
	}
}

func TestALongTextIsCut(t *testing.T) {
	t.Parallel()
	p := newReviewedProject(t, "")
	p.supply(fmt.Sprintf(`{"rules": {"R": {"summary": %[1]q, "description": "x%[2]s", "url": "https://example.org/%[2]s"}},
		"findings": [{"title": %[1]q, "rule": "R", "description": %[1]q, "suggestion": %[1]q}]}`,
		strings.Repeat("é ", 9000), strings.Repeat("y", 9000)))
	h := p.audited()
	d, rule := h.Findings()[0].Last().Details, h.RuleText("review", "R")
	var got []int
	for _, text := range []string{d.Title, d.Message, d.Description, d.Suggestion, rule.Summary, rule.Description, rule.URL} {
		got = append(got, len([]rune(text)))
	}
	if fmt.Sprint(got) != "[267 4000 4000 4000 300 8000 0]" {
		t.Errorf("the lengths are %v", got)
	}
}

func failedGoTest(output string) string {
	return `<testsuites><testsuite name="s"><testcase classname="s" name="TestIt"><failure message="Failed">=== RUN   TestIt
    ` + output + `
--- FAIL: TestIt (0.01s)
</failure></testcase></testsuite></testsuites>`
}

func TestAMessageThatVariesIsNotRecordedAgain(t *testing.T) {
	t.Parallel()
	p := newReviewedProject(t, "checks: {review: {format: junit}}")
	for i := range 4 {
		p.supply(failedGoTest(fmt.Sprintf("it_test.go:7: no answer from 127.0.0.1:4%d01 after 1.%[1]d2s\n"+
			"    it_test.go:8: the pool 0xc00%[1]d1f000 has had %[1]d callers", i)))
	}
	f := p.audited().Findings()[0]
	if len(f.Spans) != 2 || timesIn(p.records(), "callers") != 1 || !strings.Contains(f.Last().Details.Message, "\n    it_test.go:8: the pool") {
		t.Errorf("it has %d spans, and the message %q", len(f.Spans), f.Last().Details.Message)
	}

	p.supply(failedGoTest("it_test.go:7: the door is shut\n    it_test.go:8: nobody came"))
	if d := p.audited().Findings()[0].Last().Details; !strings.Contains(d.Title, "shut") || !strings.Contains(d.Message, "nobody") {
		t.Errorf("another failure has left %+v", d)
	}
	for i := range 7 {
		word := strings.Repeat(string(rune('a'+i)), 5)
		p.supply(failedGoTest("it_test.go:7: no user " + word + "\n    it_test.go:8: a stranger named " + word))
	}
	if n := timesIn(p.records(), "stranger"); n != 2 {
		t.Errorf("a random message was recorded %d times", n)
	}
}

func sarifWithRule(id, description, link, message string) string {
	return fmt.Sprintf(`{"runs": [{"tool": {"driver": {"rules": [{"id": %q, "shortDescription": {"text": "In short"},
		"fullDescription": {"text": %q}, "helpUri": %q}]}}, "results": [{"ruleId": %[1]q, "message": {"text": %[4]q},
		"locations": [{"physicalLocation": {"artifactLocation": {"uri": "src/a.txt"}, "region": {"startLine": 2}}}]}]}]}`,
		id, description, link, message)
}

func TestARulesTextChangesOnlyWithItsCheck(t *testing.T) {
	t.Parallel()
	p := newReviewedProject(t, "checks: {review: {format: sarif}}")
	for _, description := range []string{"First", "Second"} {
		p.supply(sarifWithRule("R", description, "javascript:alert(1)", "Bad"))
	}
	if got := p.audited().RuleText("review", "R"); got != (rules.RuleText{Summary: "In short", Description: "First"}) {
		t.Errorf("got %+v", got)
	}
	p.edit(".review/rota.yaml", "sarif", "sarif, timeout: 1m")
	p.supply(sarifWithRule("R", "Third", "HTTPS://example.org/R", "Bad"))
	if got := p.audited().RuleText("review", "R"); got.Description != "Third" || got.URL != "https://example.org/R" {
		t.Errorf("after a change of the check: %+v", got)
	}
	p.edit(".review/evidence/RR-3.json", "https://example.org/R", "javascript:alert(1)")
	if code, stdout, _ := p.try("check"); code == exitDone || !strings.Contains(stdout, "starts with https://") {
		t.Errorf("a record with another kind of link gives exit %d: %s", code, stdout)
	}
}

func TestNoTextOfASecretIsRecordedOrShown(t *testing.T) {
	t.Parallel()
	const (
		plain, secret = "checks: {review: {format: json}}", "checks: {review: {format: json, secret_rules: [key]}}"
		report        = `{"rules": {"key": {"description": "Match: hunter2", "url": "https://example.org/key"}}, "findings": [
			{"title": "A key", "rule": "key", "path": "src/a.txt", "line": 2, "description": "It is hunter2.", "suggestion": "Drop hunter2."},
			{"title": "Near", "rule": "R", "path": "src/a.txt", "line": 3, "description": "The line above has hunter2."},
			{"title": "Far", "rule": "R", "path": "src/b.txt", "line": 1, "description": "Harmless"}]}`
	)
	p := newReviewedProject(t, secret)
	p.supply(report)
	if records := p.records(); timesIn(records, "hunter2") != 0 || timesIn(records, "Harmless") != 1 {
		t.Errorf("the records are %v", records)
	}

	p = newReviewedProject(t, plain)
	p.supply(report)
	p.edit(".review/rota.yaml", plain, secret)
	site, exported := filepath.Join(p.temp, "site"), filepath.Join(p.temp, "export")
	p.rota("build", "--out", site)
	p.rota("export", exported)
	if timesIn(testenv.Files(t, site), "hunter2") != 0 || timesIn(testenv.Files(t, exported), "hunter2") != 0 {
		t.Error("the site or the export has what became a secret later")
	}
	h := p.audited()
	for _, f := range h.Findings() {
		if d := f.Last().Details; (d.Texts() != rules.FindingTexts{}) != (d.Title == "Far") {
			t.Errorf("the history has %+v", d)
		}
	}
	if got := h.RuleText("review", "key"); got != (rules.RuleText{URL: "https://example.org/key"}) {
		t.Errorf("the rule has %+v", got)
	}
	p.supply(`{"findings": [{"title": "Near", "rule": "R", "path": "src/a.txt", "line": 3, "description": "It was hunter2."}]}`)
	if strings.Contains(p.records()["evidence/RR-2.json"], "hunter2") {
		t.Error("a text was recorded for a file that has had a secret")
	}
}

func TestTextsOutliveARepair(t *testing.T) {
	t.Parallel()
	p := newReviewedProject(t, "")
	base := p.commit()
	onBranch := func(branch, finding string) {
		p.git("checkout", "-q", "-B", branch, base)
		p.now = p.now.Add(time.Hour)
		p.supply(`{"rules": {"R": {"summary": "Shared"}, "` + branch + `": {"summary": "Own"}}, "findings": [
			{"title": "Both", "rule": "R", "description": "Seen twice"}, {"title": "` + finding + `", "rule": "` + branch + `", "description": "Once"}]}`)
		p.commit()
	}
	onBranch("side", "Left")
	onBranch("main", "Right")
	_ = p.command("git", "merge", "side").Run() // Both have RR-1.
	p.rota("repair")
	p.commit()
	p.rota("check", "--since", "main~1")
	h := p.audited()
	for _, f := range h.Findings() {
		if d := f.Last().Details; d.Description == "" || h.RuleText("review", d.Rule).Summary == "" {
			t.Errorf("%s has lost a text", d.Title)
		}
	}
	if len(h.Findings()) != 3 {
		t.Errorf("there are %d findings", len(h.Findings()))
	}
}

func TestSettleRecordsWhyAFindingStaysOpen(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "grep")
	p := newProject(t, map[string]string{
		"src/a.py": "import os\nBAD_value = compute(first, second)\n", ".review/catalog.yaml": catalogOf("lint", "src"),
		".review/rota.yaml": "checks: {lint: {run: [grep, -Hn, '^BAD[^#]*$', '{files}'], format: lines, exit_codes: [0, 1], version: [grep, --version]}}\n",
	})
	p.write("src/b.py", "BAD_other = 1\n")
	p.commit()
	id := p.review().Findings[0].ID
	p.edit("src/a.py", "second)", "second)  # noqa")
	p.commit()
	p.review()
	p.commit() // HEAD is now past the run.
	reason := func() (rules.Doubt, bool) {
		h := p.audited()
		why, settlement := h.Unsettled(h.Findings()[0])
		if why == nil {
			return "", false
		}
		return why.Doubt, settlement != nil
	}

	p.rota("settle", id, "--dry-run")
	if doubt, _ := reason(); doubt != "" {
		t.Errorf("a dry run recorded %q", doubt)
	}
	for range 2 {
		p.now = p.now.Add(time.Minute)
		p.rota("settle", id)
	}
	files, _ := os.ReadDir(filepath.Join(p.dir, ".review", "settlements"))
	if doubt, bySettle := reason(); doubt != rules.Suppressed || !bySettle || len(files) != 1 {
		t.Errorf("after settling twice: %q, %t, in %d files", doubt, bySettle, len(files))
	}
	p.now = p.now.Add(time.Minute)
	p.commit()
	p.review()
	if doubt, bySettle := reason(); doubt != rules.Suppressed || bySettle {
		t.Errorf("after a run without --settle: %q, %t", doubt, bySettle)
	}
}
