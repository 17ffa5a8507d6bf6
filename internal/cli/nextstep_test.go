package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/testenv"
)

// A followedFinding is a finding, whose reader does what its page says.
type followedFinding struct {
	*project
	id string
}

const (
	faultyFile   = "one\nbad thing\ntwo\n"
	repairedFile = "one\ngood thing\ntwo\n"
	grepsForBad  = "checks:\n  lint: {run: [grep, -Hn, ^bad, '{files}'], format: lines, exit_codes: [0, 1]"
)

func newFollowedFinding(t *testing.T, config string) followedFinding {
	t.Helper()
	testenv.Program(t, "grep")
	p := newProject(t, map[string]string{
		"src/a.txt": faultyFile, "src/b.txt": "bad too\n", "lib/c.txt": "bad as well\n", ".gitignore": "/site\n/report.json\n",
		".review/catalog.yaml": catalogOf("lint", "src", "lib"), ".review/rota.yaml": "snippets: true\n" + config,
	})
	p.env = append(p.env, "ROTA_ROLE=person")
	if strings.Contains(config, "grep") {
		return followedFinding{p, p.review().Findings[0].ID}
	}
	p.write("report.json", "src/a.txt:2: It is bad\n")
	return followedFinding{p, p.review("--from=lint=report.json").Findings[0].ID}
}

func (f followedFinding) page() *goquery.Document {
	f.Helper()
	f.rota("build")
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(string(testenv.Read(f, f.dir, "site", permalink.Finding(f.id)))))
	if err != nil {
		f.Fatal(err)
	}
	return doc
}

// follow pastes the first command that a selector finds into a shell, and requires some words on the page afterwards.
func (f followedFinding) follow(selector, verb string, want ...string) {
	f.Helper()
	command := f.page().Find(selector).First().Text()
	state, _, stderr := f.capture(f.command(testenv.Program(f, "sh"), "-c", command))
	if !strings.HasPrefix(command, "rota "+verb) || !state.Success() {
		f.Fatalf("the page offers %q, want rota %s: %s", command, verb, stderr)
	}
	got := f.page().Find(".lead, #why").Text()
	for _, words := range want {
		if !strings.Contains(got, words) {
			f.Fatalf("after %s the page lacks %q: %s", command, words, got)
		}
	}
}

func (f followedFinding) next(verb string, want ...string) {
	f.Helper()
	f.follow(".next .copy", verb, want...)
}

func (f followedFinding) other(verb string, want ...string) {
	f.Helper()
	f.follow("#why details .copy:contains('"+verb+"')", verb, want...)
}

func (f followedFinding) repair() {
	f.write("src/a.txt", repairedFile)
	f.commit()
}

// as lets someone else work, a day later.
func (f followedFinding) as(name string) {
	f.env, f.now = append(f.env, "ROTA_BY="+name), f.now.AddDate(0, 0, 1)
}

func TestSlowTheNextStepWorksAsCopied(t *testing.T) {
	const isFixed, plain = "Why it is called fixed", grepsForBad + "}\n"
	for name, c := range map[string]struct {
		config string
		steps  func(f followedFinding)
	}{
		"present, and then reopened": {plain, func(f followedFinding) {
			for range 2 {
				f.repair()
				f.next("run", isFixed)
				if added := f.page().Find("#fix ins").Text(); added != "good thing" {
					f.Errorf("the fix adds %q", added)
				}
				f.write("src/a.txt", faultyFile)
				f.commit()
				f.as("a reviewer")
				f.review()
			}
		}},
		"gone": {plain, func(f followedFinding) {
			f.repair()
			f.review()
			f.next("run", isFixed)
		}},
		"gone, with a fix recorded since": {plain, func(f followedFinding) {
			f.repair()
			f.review()
			f.other("fix", "recorded a fix", "Nobody else has verified it")
			f.as("a reviewer")
			f.next("run", isFixed)
		}},
		"not committed": {plain, func(f followedFinding) {
			f.write("src/a.txt", repairedFile)
			f.next("run", "Not committed")
			f.commit()
			f.next("run", isFixed)
		}},
		"not checked": {plain, func(f followedFinding) {
			f.edit(".review/rota.yaml", "^bad", "^bad.")
			f.write("src/a.txt", "bad\n")
			f.commit()
			f.next("run", "Not checked")
			f.other("close "+f.id+" --reason rule_retired", "Waived since the last run")
			f.next("run", "Decided, not seen")
		}},
		"moved": {plain, func(f followedFinding) {
			f.git("mv", "src/a.txt", "lib")
			f.commit()
			f.next("run", "Moved")
			f.next("run --all", "Present", "In repo:lib")
		}},
		"in a retired scope": {plain, func(f followedFinding) {
			f.write(".review/catalog.yaml", strings.Replace(catalogOf("lint", "src"), "repo:src", "repo:code", 1))
			f.next("run --all", "Present", "In repo:code")
		}},
		"waived, lapsed and withdrawn": {plain + "waivers: {max_days: 2}\n", func(f followedFinding) {
			f.other("close", "Waived since the last run", "The risk is accepted")
			f.next("run", "Decided, still seen")
			f.now = f.now.AddDate(0, 0, 3)
			f.next("run", "Present")
			f.other("close", "Waived since the last run")
			f.next("run", "Decided, still seen")
			f.as("an owner")
			f.other("reopen", "Reopened since the last run", "an owner withdrew the decision", "It needs a fix after all")
			f.repair()
			f.next("run", isFixed)
		}},
		"of a check that cannot be repeated": {grepsForBad + ", repeatable: false}\n", func(f followedFinding) {
			f.repair()
			f.next("fix", "recorded a fix")
			f.as("a tester")
			f.next("verify", "Verified since the last run", "a tester verified it")
			f.next("run", isFixed)
		}},
		"of a report that someone supplies": {"checks:\n  lint: {format: lines}\n", func(f followedFinding) {
			f.repair()
			f.write("report.json", "src/b.txt:1: Another\n")
			f.review("--from=lint=report.json", "--settle")
			f.next("fix", "recorded a fix")
			f.as("a tester")
			f.next("verify", "Verified since the last run")
			f.next("run", isFixed)
		}},
		"suppressed": {plain, func(f followedFinding) {
			f.write("src/a.txt", "one\n bad thing # noqa\ntwo\n")
			f.commit()
			f.review()
			f.as("a reviewer")
			f.rota("settle", f.id)
			f.next("close", "Waived since the last run", "It is suppressed in the code")
			f.next("run", "Decided, not seen")
		}},
		"with missing records": {plain, func(f followedFinding) {
			f.review()
			f.remove(filepath.Join(".review", "runs", "RR-2.json"))
			f.remove(filepath.Join(".review", "evidence", "RR-2.json"))
			f.next("check", "Untraced")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.steps(newFollowedFinding(t, c.config))
		})
	}
}

func TestTheNextStepNamesAWorkspaceWithAnotherName(t *testing.T) {
	t.Parallel()
	f := newFollowedFinding(t, grepsForBad+"}\n")
	f.git("add", ".review")
	f.git("mv", ".review", "our reviews")
	f.repair()
	f.rota("build", "-C", "our reviews")
	page := string(testenv.Read(t, f.dir, "site", permalink.Finding(f.id)))
	if !strings.Contains(page, "rota -C &#39;our reviews&#39; run repo:src --settle") {
		t.Error(page)
	}
	f.rota("-C", "our reviews", "run", "repo:src", "--settle")
}
