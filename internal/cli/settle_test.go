package cli

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

func TestAFixIsSettledAndItsRevertReopens(t *testing.T) {
	inEachLanguage(t, func(p *lintedProject) {
		for range 2 { // The second time needs a new fix and a new verification.
			p.edit(p.file, p.bad, p.fixed)
			p.git("commit", "-qm", "Fix", "--author", "A Fixer <fixer@example.org>", p.file)
			fix := p.git("rev-parse", "HEAD")
			p.write("src/notes.txt", fix)
			p.commit()
			p.expect(p.review("--settle"), p.only(p.unique, "fixed"))

			lines := decoded[show.FindingHistory](p.project, "show", p.unique).Ledger
			last := lines[len(lines)-2:]
			if last[0].Type != rules.Fix {
				last[0], last[1] = last[1], last[0]
			}
			if last[0].By != "fixer@example.org" || last[0].Ref != "commit "+fix || last[1].By != "rota settle" || last[1].Fix != last[0].ID || last[1].Level != rules.RanCode {
				p.Errorf("the ledger has %+v", lines)
			}

			p.git("revert", "--no-edit", fix)
			reopened := p.review("--settle")
			p.expect(reopened, p.only(p.unique, "reopened"))
			for _, line := range decoded[show.FindingHistory](p.project, "show", p.unique).Ledger {
				if line.SpentBy == "" {
					p.Errorf("%s is not invalidated", line.ID)
				}
			}
		}
		p.edit(p.file, p.bad, p.fixed)
		p.expect(p.review(), p.only(p.unique, "gone_unexplained"))
	})
}

func TestDeletingTheFileFixesItsFindings(t *testing.T) {
	inEachLanguage(t, func(p *lintedProject) {
		p.git("rm", "-q", p.file)
		p.expect(p.review("--settle"), p.all("not committed"))
		p.commit()
		p.expect(p.review("--settle"), p.all("fixed"))
	})
}

func TestSlowHidingAFindingLeavesItOpen(t *testing.T) {
	for name, c := range map[string]struct {
		steps       func(*lintedProject)
		ruff, govet string
	}{
		"a suppression": {func(p *lintedProject) { p.suppress(p.project) }, "suppressed", "suppressed"},
		"a suppression after a fix and its revert": {func(p *lintedProject) {
			p.edit(p.file, p.bad, p.fixed)
			p.git("revert", "--no-edit", p.commitOnly(p.file))
			p.suppress(p.project)
		}, "suppressed", "suppressed"},
		"a revert and a suppression in one commit": {func(p *lintedProject) {
			p.edit(p.file, p.bad, p.fixed)
			p.commit()
			p.edit(p.file, p.fixed, p.bad)
			p.suppress(p.project)
		}, "suppressed", "suppressed"},
		"a suppression after settling had verified a fix": {func(p *lintedProject) {
			p.edit(p.file, p.bad, p.fixed)
			fix := p.commitOnly(p.file)
			p.review()
			p.rota("settle")
			p.git("revert", "--no-edit", fix)
			p.suppress(p.project)
		}, "suppressed", "suppressed"},
		"the file excluded": {func(p *lintedProject) { p.exclude(p.project) }, "hidden", "moved"},
		"the file moved out of the scope": {func(p *lintedProject) {
			p.write("other/keep.txt", "")
			p.git("mv", p.file, "other")
		}, "moved", "moved"},
		"the code moved out of the scope": {func(p *lintedProject) {
			p.write("other/b"+p.extension, p.header+p.firstFunction())
			p.edit(p.file, p.bad, p.fixed)
		}, "moved", "moved"},
	} {
		t.Run(name, func(t *testing.T) {
			inEachLanguage(t, func(p *lintedProject) {
				c.steps(p)
				p.commit()
				want := map[string]string{"ruff": c.ruff, "govet": c.govet}[p.check]
				for _, flags := range [][]string{{}, {"--settle"}} {
					for _, f := range p.review(flags...).Findings {
						if f.ID == p.unique && (!f.Class.Open() || len(flags) > 0 && (f.Unsettled == nil || string(f.Unsettled.Doubt) != want)) {
							p.Errorf("with %v it is %s: %+v, want %s", flags, f.Class, f.Unsettled, want)
						}
					}
				}
				if history := decoded[show.FindingHistory](p.project, "show", p.unique); history.Unsettled == nil || !history.Class.Gone() {
					p.Errorf("the records say %+v", history)
				}
			})
		})
	}
}

func TestSlowCodeRewrittenInAnotherFileIsTheSameFinding(t *testing.T) {
	inEachLanguage(t, func(p *lintedProject) {
		p.write("src/b"+p.extension, p.header+strings.Replace(p.firstFunction(), p.bad, p.reworded, 1))
		p.edit(p.file, p.firstFunction(), map[string]string{"govet": "var _ = fmt.Sprint\n"}[p.check])
		p.commit()
		p.expect(p.review("--settle"), p.all("still_open"))
	})
}

func (p *lintedProject) firstFunction() string {
	text, _, _ := strings.Cut(strings.TrimPrefix(p.text(), p.header), "\n\n")
	return text + "\n"
}

func (p *project) commitOnly(path string) string {
	p.git("commit", "-qm", "A change", path)
	return p.git("rev-parse", "HEAD")
}

func TestAFixCountsDespiteASuppressionOnTheNextLine(t *testing.T) {
	t.Parallel()
	p := newLintedProject(t, python)
	p.edit(p.file, "    "+p.bad+"\n", "")
	p.commit()
	p.edit(p.file, "return items", "return items  # noqa: E501")
	p.commit()
	p.expect(p.review("--settle"), p.only(p.unique, "fixed"))
}

func TestATypeCheckersCommentDoesNotSilenceALinter(t *testing.T) {
	t.Parallel()
	p := newLintedProject(t, python)
	p.edit(p.file, p.bad, p.fixed+"  # type: ignore[arg-type]")
	p.commit()
	p.expect(p.review("--settle"), p.only(p.unique, "fixed"))
}

func TestSettleByItself(t *testing.T) {
	t.Parallel()
	p := newLintedProject(t, python)
	p.edit(p.file, p.bad, p.fixed)
	fix := p.commit()
	p.review()
	p.refused(exitCannotRun, "is not gone", "settle", p.first)

	before := p.records()
	dry := decoded[show.Settled](p.project, "settle", "--dry-run").Findings
	if len(dry) != 1 || dry[0].Outcome != "fixed" || dry[0].Commit != fix || dry[0].Author != theAuthor || !maps.Equal(before, p.records()) {
		t.Errorf("the dry run wrote something, or said %+v", dry)
	}

	p.commit()
	shallow := *p.project
	shallow.dir = filepath.Join(t.TempDir(), "clone")
	p.git("clone", "-q", "--depth=1", "file://"+p.dir, shallow.dir)
	if out := shallow.rota("settle"); !strings.Contains(out, "could not reproduce") || !strings.Contains(out, "fetch") {
		t.Errorf("in a shallow clone: %s", out)
	}

	p.rota("settle", p.unique[:6])
	p.rota("settle")
	if added := len(p.records()) - len(before); added != 1 {
		t.Errorf("settling twice wrote %d files", added)
	}
	p.expect(p.review(), p.only(p.unique, "fixed"))
}

// scripted returns a project whose one check is a shell script on src/*.txt.
func scripted(t *testing.T, keys, script string, files map[string]string) *project {
	t.Helper()
	testenv.Program(t, "sh")
	path := filepath.Join(t.TempDir(), "check.sh")
	testenv.Write(t, path, script)
	files[".review/catalog.yaml"] = catalogOf("script", "src")
	files[".review/rota.yaml"] = "checks:\n  script: {run: [sh, '" + path + "', '{files}'], files: '**/*.txt', " + keys + "}\n"
	return newProject(t, files)
}

const grepBad = `grep -Hn BAD "$@" | sed 's/$/ [bad]/'`

func TestSettlingRunsACheckOnceAtEachCommit(t *testing.T) {
	t.Parallel()
	calls := filepath.Join(t.TempDir(), "calls")
	p := scripted(t, "format: lines, setup: [sh, -c, 'echo setup >> "+calls+"; mkdir deps; touch deps/lib']",
		"[ -e .review/log.json ] || [ ! -e "+calls+" ] || [ -e deps/lib ] || exit 3\ngit rev-parse HEAD >> "+calls+"\n"+grepBad,
		map[string]string{"src/a.txt": "BAD one\n\nBAD two\n\nBAD three\n"})
	p.review()
	p.edit("src/a.txt", "BAD one", "good", "BAD two", "fine")
	p.commitOnly("src")
	p.edit("src/a.txt", "BAD three", "well")
	p.commitOnly("src")
	p.review()

	testenv.Write(t, calls, "")
	if settled := decoded[show.Settled](p, "settle"); settled.Proved() != 3 {
		t.Errorf("settled %+v", settled)
	}
	if got := strings.Fields(string(testenv.Read(t, calls))); len(got) != 4 || got[0] != "setup" {
		t.Errorf("the check was called for %v, want its setup and three commits", got)
	}
}

func TestOtherReasonsToLeaveAFindingOpen(t *testing.T) {
	t.Parallel()
	missOnce := filepath.Join(t.TempDir(), "missOnce")
	for name, c := range map[string]struct {
		keys   string
		change func(*project)
		want   rules.Doubt
	}{
		"a flaky check":  {"", func(p *project) { testenv.Write(p, missOnce, "") }, rules.Intermittent},
		"not repeatable": {"repeatable: false", func(p *project) { p.write("src/a.txt", "good\n") }, rules.NotReproduced},
		"an ignore file": {"", func(p *project) { p.write(".ignore", "") }, rules.Hidden},
		"an ignore file beside another edit": {"", func(p *project) {
			p.write(".ignore", "")
			p.write("src/b.txt", "unrelated\n")
		}, rules.Hidden},
		"another extension": {"", func(p *project) { p.git("mv", "src/a.txt", "src/a.bak") }, rules.Moved},
	} {
		p := scripted(t, "format: lines, "+c.keys, "[ -e .ignore ] || rm "+missOnce+" 2>/dev/null || "+grepBad, map[string]string{"src/a.txt": "BAD\n", "src/b.txt": ""})
		t.Log(name)
		id := p.review().Findings[0].ID
		c.change(p)
		p.commit()
		p.expect(p.review("--settle"), outcomes{id: string(c.want)})
	}
}

// The runner reads lines of "NAME pass|fail|skip".
const junitRunner = `echo '<testsuite>'
cat "$@" | while read -r name result; do
	case $result in fail) body='<failure message="no"/>';; skip) body='<skipped/>';; *) body=;; esac
	echo "<testcase classname='suite' name='$name'>$body</testcase>"
done
echo '</testsuite>'`

func TestOnlyAPassingTestIsFixed(t *testing.T) {
	t.Parallel()
	p := scripted(t, "format: junit", junitRunner, map[string]string{"src/a.txt": "good pass\nrepaired fail\nskipped fail\ndeleted fail\nfailing fail\n"})
	want := outcomes{}
	for _, f := range p.review().Findings {
		for name, outcome := range map[string]string{"repaired": "fixed", "skipped": "hidden", "deleted": "hidden", "failing": "still_open"} {
			if strings.Contains(f.Title, name) {
				want[f.ID] = outcome
			}
		}
	}
	p.write("src/a.txt", "failing fail\ngood pass\nrepaired pass\nskipped skip\n")
	p.commit()
	p.expect(p.review("--settle"), want)
}

func TestSlowASkippedPytestIsNotFixed(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "pytest")
	p := newProject(t, map[string]string{
		".review/catalog.yaml": catalogOf("pytest", "src"),
		"lib.py":               "ANSWER = 41\n",
		"src/test_a.py":        "import runpy, pytest\n\ndef test_answer():\n    assert runpy.run_path('lib.py')['ANSWER'] == 42\n\ndef test_other():\n    assert 1 == 2\n",
	})
	found := p.review().Findings
	p.write("lib.py", "ANSWER = 42\n") // outside the scope
	p.commit()
	p.edit("src/test_a.py", "def test_other", "@pytest.mark.skip\ndef test_other")
	p.commit()
	p.expect(p.review("--settle"), outcomes{found[0].ID: "fixed", found[1].ID: "hidden"})
}
