package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
)

func TestAFindingKeepsItsIDThroughEdits(t *testing.T) { testIDThroughEdits(t, python) }

func TestSlowAFindingKeepsItsIDThroughEditsInGo(t *testing.T) { testIDThroughEdits(t, golang) }

func testIDThroughEdits(t *testing.T, l language) {
	t.Helper()
	t.Parallel()
	for name, change := range map[string]func(*lintedProject){
		"lines added above": (*lintedProject).addAbove,
		"a reformat": func(p *lintedProject) {
			p.write(p.file, strings.NewReplacer("    ", "  ", "\t", "    ", ", ", ",", " = ", "=", "\n\n", "\r\n\r\n\r\n").Replace(p.text()))
		},
		"the line edited":      func(p *lintedProject) { p.edit(p.file, p.bad, p.edited) },
		"the line wrapped":     func(p *lintedProject) { p.edit(p.file, p.bad, p.wrapped) },
		"the message reworded": func(p *lintedProject) { p.edit(p.file, p.bad, p.reworded) },
		"the file renamed":     func(p *lintedProject) { p.git("mv", p.file, "src/b c é"+p.extension) },
		"all at once": func(p *lintedProject) {
			p.edit(p.file, p.bad, p.edited)
			p.addAbove()
			p.git("mv", p.file, "src/b"+p.extension)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newLintedProject(t, l)
			change(p)
			p.expect(p.review(), p.all("still_open"))
			p.commit()
			p.expect(p.review(), p.all("still_open"))
		})
	}
}

func TestALineIsFollowedFromOneUncommittedEditToTheNext(t *testing.T) {
	inEachLanguage(t, func(p *lintedProject) {
		p.addAbove()
		if run := p.review(); !strings.HasPrefix(run.TargetVersion, "commit "+p.git("rev-parse", "HEAD")+" + ") {
			p.Errorf("the version is %q", run.TargetVersion)
		}
		p.edit(p.file, p.bad, p.reworded)
		p.expect(p.review(), p.all("still_open"))
	})
}

func TestOneOfTwoIdenticalLinesIsFixed(t *testing.T) {
	for name, second := range map[string]bool{"the first": false, "the second": true} {
		t.Run(name, func(t *testing.T) {
			inEachLanguage(t, func(p *lintedProject) {
				fixedID := map[bool]string{false: p.first, true: p.second}[second]
				p.fixDuplicate(second)
				p.addAbove()
				p.commit()
				p.expect(p.review(), p.only(fixedID, "gone_unexplained"))
				p.expect(p.review("--settle"), p.only(fixedID, "fixed"))
			})
		})
	}
}

func TestABrokenToolClosesNothing(t *testing.T) { testBrokenTool(t, python) }

func TestSlowABrokenToolClosesNothingInGo(t *testing.T) { testBrokenTool(t, golang) }

func testBrokenTool(t *testing.T, l language) {
	t.Helper()
	t.Parallel()
	configure := func(keys string) func(*lintedProject) {
		return func(p *lintedProject) {
			p.write(".review/rota.yaml", "checks:\n  "+p.check+": {use: "+p.check+", "+keys+"}\n")
		}
	}
	for name, c := range map[string]struct {
		breakTool func(*lintedProject)
		says      string
	}{
		"missing":              {configure("run: [no-such-tool]"), "no-such-tool"},
		"crashed":              {configure("run: [sh, -c, 'kill -SEGV $$']"), "segmentation"},
		"timed out":            {configure("run: [sleep, '60'], timeout: 50ms"), "timed out"},
		"a syntax error":       {func(p *lintedProject) { p.write(p.file, p.header+"((\n") }, "a."},
		"its settings changed": {configure("severity: {'*': P0}"), "is now"},
		"no file matches":      {configure("files: '**/*.none'"), "no file to run on"},
		"another version":      {func(p *lintedProject) { p.pretendVersion("99.0") }, "99.0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newLintedProject(t, l)
			p.edit(p.file, p.bad, p.fixed)
			p.fixDuplicate(false)
			p.fixDuplicate(true)
			p.rota("fix", p.unique, "--ref", "HEAD")
			p.rota("verify", p.unique, "--by", "checker@example.org")
			c.breakTool(p)
			p.commit()
			run := p.review()
			p.expect(run, p.all("not_checked"))
			if shown := p.rota("show", run.RunID); !strings.Contains(shown, c.says) {
				p.Errorf("it does not say %q:\n%s", c.says, shown)
			}
		})
	}
}

// pretendVersion puts the real tool behind a script that gives another version.
func (p *lintedProject) pretendVersion(version string) {
	script := filepath.Join(p.TempDir(), p.program)
	text := "#!/bin/sh\ncase \"$*\" in --version|'env GOVERSION') echo " + version + ";; *) exec '" + testenv.Program(p, p.program) + "' \"$@\";; esac\n"
	if err := os.WriteFile(script, []byte(text), 0o777); err != nil {
		p.Fatal(err)
	}
	p.env = append(p.env, "PATH="+filepath.Dir(script)+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

func TestOnlyTheToolsOwnSectionIsItsConfig(t *testing.T) {
	t.Parallel()
	p := newLintedProject(t, python)
	p.edit("pyproject.toml", "name = 'a'", "name = 'b'\n[tool.other]\nstrict = true", "['F', 'E7']", "[\n  \"F\", # the basics\n  \"E7\",\n]")
	p.edit(p.file, p.bad, p.fixed)
	p.commit()
	p.expect(p.review(), p.only(p.unique, "gone_unexplained"))

	p.edit("pyproject.toml", `"E7",`, "")
	p.commit()
	p.expect(p.review("--settle"), outcomes{p.unique: "not_checked", p.first: "hidden", p.second: "hidden"})
	p.expect(p.review("--settle"), outcomes{p.unique: "fixed", p.first: "hidden", p.second: "hidden"})
}

func TestAWaiverLapses(t *testing.T) {
	inEachLanguage(t, func(p *lintedProject) {
		p.rota("close", p.unique, "--reason", "wont_fix", "--note", "Next week.", "--until", "2027-03-08", "--role", "person")
		p.now = p.now.AddDate(0, 0, 7)
		p.expect(p.review(), p.only(p.unique, "decided_seen"))
		p.now = p.now.AddDate(0, 0, 1)
		if open := decoded[show.Findings](p.project, "show").Findings; len(open) != 3 {
			p.Errorf("%d are shown as open", len(open))
		}
		p.expect(p.review(), p.only(p.unique, "still_open"))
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
