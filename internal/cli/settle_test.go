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
	inEachLanguage(t, func(tr *trial) {
		for range 2 { // The second time needs a new fix and a new verification.
			tr.edit(tr.file, tr.fault, tr.mended)
			tr.git("commit", "-qm", "Mend", "--author", "A Fixer <fixer@example.org>", tr.file)
			fix := tr.git("rev-parse", "HEAD")
			tr.write("src/notes.txt", fix)
			tr.commit()
			tr.expect(tr.review("--settle"), tr.only(tr.own, "fixed"))

			lines := decoded[show.FindingHistory](tr.project, "show", tr.own).Ledger
			last := lines[len(lines)-2:]
			if last[0].Type != rules.Fix {
				last[0], last[1] = last[1], last[0]
			}
			if last[0].By != "fixer@example.org" || last[0].Ref != "commit "+fix || last[1].By != "rota settle" || last[1].Fix != last[0].ID || last[1].Level != rules.RanCode {
				tr.Errorf("the ledger has %+v", lines)
			}

			tr.git("revert", "--no-edit", fix)
			reopened := tr.review("--settle")
			tr.expect(reopened, tr.only(tr.own, "reopened"))
			for _, line := range decoded[show.FindingHistory](tr.project, "show", tr.own).Ledger {
				if line.SpentBy == "" {
					tr.Errorf("%s is not spent", line.ID)
				}
			}
		}
		tr.edit(tr.file, tr.fault, tr.mended)
		tr.expect(tr.review(), tr.only(tr.own, "gone_unexplained"))
	})
}

func TestDeletingTheFileFixesItsFindings(t *testing.T) {
	inEachLanguage(t, func(tr *trial) {
		tr.git("rm", "-q", tr.file)
		tr.expect(tr.review("--settle"), tr.all("not committed"))
		tr.commit()
		tr.expect(tr.review("--settle"), tr.all("fixed"))
	})
}

func TestWhatOnlyHidesAFindingLeavesItOpen(t *testing.T) {
	for name, c := range map[string]struct {
		steps       func(*trial)
		ruff, govet string
	}{
		"a suppression": {func(tr *trial) { tr.suppress(tr.project) }, "suppressed", "suppressed"},
		"a suppression after a fix and its revert": {func(tr *trial) {
			tr.edit(tr.file, tr.fault, tr.mended)
			tr.git("revert", "--no-edit", tr.commitOnly(tr.file))
			tr.suppress(tr.project)
		}, "suppressed", "suppressed"},
		"a revert and a suppression in one commit": {func(tr *trial) {
			tr.edit(tr.file, tr.fault, tr.mended)
			tr.commit()
			tr.edit(tr.file, tr.mended, tr.fault)
			tr.suppress(tr.project)
		}, "suppressed", "suppressed"},
		"a suppression after settling had verified a fix": {func(tr *trial) {
			tr.edit(tr.file, tr.fault, tr.mended)
			fix := tr.commitOnly(tr.file)
			tr.review()
			tr.rota("settle")
			tr.git("revert", "--no-edit", fix)
			tr.suppress(tr.project)
		}, "suppressed", "suppressed"},
		"the file excluded": {func(tr *trial) { tr.exclude(tr.project) }, "hidden", "moved"},
		"the file moved out of the scope": {func(tr *trial) {
			tr.write("other/keep.txt", "")
			tr.git("mv", tr.file, "other")
		}, "moved", "moved"},
		"the code moved out of the scope": {func(tr *trial) {
			tr.write("other/b"+tr.ending, tr.header+tr.fault+"\n")
			tr.edit(tr.file, tr.fault, tr.mended)
		}, "moved", "moved"},
		"the code rewritten in another file": {func(tr *trial) {
			text, _, _ := strings.Cut(strings.TrimPrefix(tr.text(), tr.header), "\n\n")
			tr.write("src/b"+tr.ending, tr.header+strings.NewReplacer(tr.fault, tr.reworded, "One", "Four").Replace(text)+"\n")
			tr.edit(tr.file, tr.fault, tr.mended)
		}, "moved", "moved"},
		"a fix in a commit that does not parse": {func(tr *trial) {
			tr.edit(tr.file, tr.fault, tr.mended+"((")
			tr.commit()
			tr.edit(tr.file, "((", "")
		}, "could not reproduce", "could not reproduce"},
	} {
		t.Run(name, func(t *testing.T) {
			inEachLanguage(t, func(tr *trial) {
				c.steps(tr)
				tr.commit()
				want := map[string]string{"ruff": c.ruff, "govet": c.govet}[tr.check]
				for _, flags := range [][]string{{}, {"--settle"}} {
					for _, f := range tr.review(flags...).Findings {
						if f.ID == tr.own && (!f.Class.Open() || len(flags) > 0 && (f.Unsettled == nil || string(f.Unsettled.Doubt) != want)) {
							tr.Errorf("with %v it is %s: %+v, want %s", flags, f.Class, f.Unsettled, want)
						}
					}
				}
				if life := decoded[show.FindingHistory](tr.project, "show", tr.own); life.Unsettled == nil || !life.Class.Gone() {
					tr.Errorf("the records say %+v", life)
				}
			})
		})
	}
}

func (p *project) commitOnly(path string) string {
	p.git("commit", "-qm", "A change", path)
	return p.git("rev-parse", "HEAD")
}

func TestASuppressionOnTheNextLineDoesNotSpoilAFix(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, python)
	tr.edit(tr.file, "    "+tr.fault+"\n", "")
	tr.commit()
	tr.edit(tr.file, "return items", "return items  # noqa: E501")
	tr.commit()
	tr.expect(tr.review("--settle"), tr.only(tr.own, "fixed"))
}

func TestATypeCheckersCommentDoesNotSilenceALinter(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, python)
	tr.edit(tr.file, tr.fault, tr.mended+"  # type: ignore[arg-type]")
	tr.commit()
	tr.expect(tr.review("--settle"), tr.only(tr.own, "fixed"))
}

func TestSettleByItself(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, python)
	tr.edit(tr.file, tr.fault, tr.mended)
	fix := tr.commit()
	tr.review()
	tr.refused(exitCannotRun, "is not gone", "settle", tr.first)

	before := tr.records()
	dry := decoded[show.Settled](tr.project, "settle", "--dry-run").Findings
	if len(dry) != 1 || dry[0].Outcome != "fixed" || dry[0].Commit != fix || dry[0].Author != theAuthor || !maps.Equal(before, tr.records()) {
		t.Errorf("the dry run wrote something, or said %+v", dry)
	}

	tr.commit()
	shallow := *tr.project
	shallow.dir = filepath.Join(t.TempDir(), "clone")
	tr.git("clone", "-q", "--depth=1", "file://"+tr.dir, shallow.dir)
	if out := shallow.rota("settle"); !strings.Contains(out, "could not reproduce") || !strings.Contains(out, "fetch") {
		t.Errorf("in a shallow clone: %s", out)
	}

	tr.rota("settle", tr.own[:6])
	tr.rota("settle")
	if added := len(tr.records()) - len(before); added != 1 {
		t.Errorf("settling twice wrote %d files", added)
	}
	tr.expect(tr.review(), tr.only(tr.own, "fixed"))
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

func TestOtherDoubts(t *testing.T) {
	t.Parallel()
	blind := filepath.Join(t.TempDir(), "blind")
	for name, c := range map[string]struct {
		keys   string
		change func(*project)
		want   rules.Doubt
	}{
		"a flaky check":  {"", func(p *project) { testenv.Write(p, blind, "") }, rules.Intermittent},
		"not repeatable": {"repeatable: false", func(p *project) { p.write("src/a.txt", "good\n") }, rules.NotReproduced},
		"an ignore file": {"", func(p *project) { p.write(".ignore", "") }, rules.Hidden},
		"an ignore file beside another edit": {"", func(p *project) {
			p.write(".ignore", "")
			p.write("src/b.txt", "unrelated\n")
		}, rules.Hidden},
		"another ending": {"", func(p *project) { p.git("mv", "src/a.txt", "src/a.bak") }, rules.Moved},
	} {
		p := scripted(t, "format: lines, "+c.keys, "[ -e .ignore ] || rm "+blind+" 2>/dev/null || "+grepBad, map[string]string{"src/a.txt": "BAD\n", "src/b.txt": ""})
		t.Log(name)
		id := p.review().Findings[0].ID
		c.change(p)
		p.commit()
		p.expect(p.review("--settle"), fates{id: string(c.want)})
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
	p := scripted(t, "format: junit", junitRunner, map[string]string{"src/a.txt": "sound pass\nmended fail\nskipped fail\ndeleted fail\nfailing fail\n"})
	want := fates{}
	for _, f := range p.review().Findings {
		for name, fate := range map[string]string{"mended": "fixed", "skipped": "hidden", "deleted": "hidden", "failing": "still_open"} {
			if strings.Contains(f.Title, name) {
				want[f.ID] = fate
			}
		}
	}
	p.write("src/a.txt", "failing fail\nsound pass\nmended pass\nskipped skip\n")
	p.commit()
	p.expect(p.review("--settle"), want)
}

func TestASkippedPytestIsNotFixed(t *testing.T) {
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
	p.expect(p.review("--settle"), fates{found[0].ID: "fixed", found[1].ID: "hidden"})
}
