package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
)

func TestAFindingKeepsItsIDThroughEdits(t *testing.T) {
	for name, change := range map[string]func(*trial){
		"lines added above": (*trial).addAbove,
		"a reformat": func(tr *trial) {
			tr.write(tr.file, strings.NewReplacer("    ", "  ", "\t", "    ", ", ", ",", " = ", "=", "\n\n", "\r\n\r\n\r\n").Replace(tr.text()))
		},
		"the line edited":      func(tr *trial) { tr.edit(tr.file, tr.fault, tr.edited) },
		"the line wrapped":     func(tr *trial) { tr.edit(tr.file, tr.fault, tr.wrapped) },
		"the message reworded": func(tr *trial) { tr.edit(tr.file, tr.fault, tr.reworded) },
		"the file renamed":     func(tr *trial) { tr.git("mv", tr.file, "src/b c é"+tr.ending) },
		"all at once": func(tr *trial) {
			tr.edit(tr.file, tr.fault, tr.edited)
			tr.addAbove()
			tr.git("mv", tr.file, "src/b"+tr.ending)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inEachLanguage(t, func(tr *trial) {
				change(tr)
				tr.expect(tr.review(), tr.all("still_open"))
				tr.commit()
				tr.expect(tr.review(), tr.all("still_open"))
			})
		})
	}
}

func TestALineIsFollowedFromOneUncommittedEditToTheNext(t *testing.T) {
	inEachLanguage(t, func(tr *trial) {
		tr.addAbove()
		if run := tr.review(); !strings.HasPrefix(run.TargetVersion, "commit "+tr.git("rev-parse", "HEAD")+" + ") {
			tr.Errorf("the version is %q", run.TargetVersion)
		}
		tr.edit(tr.file, tr.fault, tr.reworded)
		tr.expect(tr.review(), tr.all("still_open"))
	})
}

func TestOneOfTwoIdenticalLinesIsFixed(t *testing.T) {
	for name, second := range map[string]bool{"the first": false, "the second": true} {
		t.Run(name, func(t *testing.T) {
			inEachLanguage(t, func(tr *trial) {
				mended := map[bool]string{false: tr.first, true: tr.second}[second]
				tr.mendTwin(second)
				tr.addAbove()
				tr.commit()
				tr.expect(tr.review(), tr.only(mended, "gone_unexplained"))
				tr.expect(tr.review("--settle"), tr.only(mended, "fixed"))
			})
		})
	}
}

func TestABrokenToolClosesNothing(t *testing.T) {
	configure := func(keys string) func(*trial) {
		return func(tr *trial) {
			tr.write(".review/rota.yaml", "checks:\n  "+tr.check+": {use: "+tr.check+", "+keys+"}\n")
		}
	}
	for name, c := range map[string]struct {
		damage func(*trial)
		says   string
	}{
		"missing":         {configure("run: [no-such-tool]"), "no-such-tool"},
		"crashed":         {configure("run: [sh, -c, 'kill -SEGV $$']"), "segmentation"},
		"timed out":       {configure("run: [sleep, '60'], timeout: 50ms"), "timed out"},
		"a syntax error":  {func(tr *trial) { tr.write(tr.file, tr.header+"((\n") }, "a."},
		"its entry":       {configure("severity: {'*': P0}"), "is now"},
		"its files":       {configure("files: '**/*.none'"), "no file to run on"},
		"another version": {func(tr *trial) { tr.pretendVersion("99.0") }, "99.0"},
	} {
		t.Run(name, func(t *testing.T) {
			inEachLanguage(t, func(tr *trial) {
				tr.edit(tr.file, tr.fault, tr.mended)
				tr.mendTwin(false)
				tr.mendTwin(true)
				tr.rota("fix", tr.own, "--ref", "HEAD")
				tr.rota("verify", tr.own, "--by", "checker@example.org")
				c.damage(tr)
				tr.commit()
				run := tr.review()
				tr.expect(run, tr.all("not_checked"))
				if shown := tr.rota("show", run.RunID); !strings.Contains(shown, c.says) {
					tr.Errorf("it does not say %q:\n%s", c.says, shown)
				}
			})
		})
	}
}

// pretendVersion puts the real tool behind a script that gives another version.
func (tr *trial) pretendVersion(version string) {
	script := filepath.Join(tr.TempDir(), tr.program)
	text := "#!/bin/sh\ncase \"$*\" in --version|'env GOVERSION') echo " + version + ";; *) exec '" + testenv.Program(tr, tr.program) + "' \"$@\";; esac\n"
	if err := os.WriteFile(script, []byte(text), 0o777); err != nil {
		tr.Fatal(err)
	}
	tr.env = append(tr.env, "PATH="+filepath.Dir(script)+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

func TestOnlyTheToolsOwnSectionIsItsConfig(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, python)
	tr.edit("pyproject.toml", "name = 'a'", "name = 'b'\n[tool.other]\nstrict = true", "['F', 'E7']", "[\n  \"F\", # the basics\n  \"E7\",\n]")
	tr.edit(tr.file, tr.fault, tr.mended)
	tr.commit()
	tr.expect(tr.review(), tr.only(tr.own, "gone_unexplained"))

	tr.edit("pyproject.toml", `"E7",`, "")
	tr.commit()
	tr.expect(tr.review("--settle"), fates{tr.own: "not_checked", tr.first: "hidden", tr.second: "hidden"})
	tr.expect(tr.review("--settle"), fates{tr.own: "fixed", tr.first: "hidden", tr.second: "hidden"})
}

func TestAWaiverLapses(t *testing.T) {
	inEachLanguage(t, func(tr *trial) {
		tr.rota("close", tr.own, "--reason", "wont_fix", "--note", "Next week.", "--until", "2027-03-08", "--role", "person")
		tr.now = tr.now.AddDate(0, 0, 7)
		tr.expect(tr.review(), tr.only(tr.own, "decided_seen"))
		tr.now = tr.now.AddDate(0, 0, 1)
		if open := decoded[show.Findings](tr.project, "show").Findings; len(open) != 3 {
			tr.Errorf("%d are shown as open", len(open))
		}
		tr.expect(tr.review(), tr.only(tr.own, "still_open"))
	})
}

func TestOddlyNamedFilesReachTheTool(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "ruff")
	files := map[string]string{".review/catalog.yaml": strings.Replace(catalogOf("ruff", "src"), "selector: src", "selector: '**'", 1)}
	for _, name := range []string{"-x.py", "two words.py", "café.py", "[a]*.py", "@list.py"} {
		files[name] = "import os\n"
	}
	for _, f := range newProject(t, files).review().Findings {
		delete(files, f.Path)
	}
	if len(files) != 1 {
		t.Errorf("no finding in %v", files)
	}
}
