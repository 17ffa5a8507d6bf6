package site_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/site"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

const noHistory = "built without the git history"

// numbered returns lines such as "a1|a2|a3".
func numbered(prefix string, last int) string {
	var lines []string
	for i := 1; i <= last; i++ {
		lines = append(lines, fmt.Sprint(prefix, i))
	}
	return strings.Join(lines, "|")
}

func TestAPageShowsTheLinesThatTheRunSaw(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"", "apps/my web"} {
		p := newProject(t, folder)
		p.write("src/a", numbered("a", 7)+"|bad(middle)|"+numbered("b", 7))
		p.write("src/é *.txt", "\uFEFFbad(first)\r|\r|bad(last)\r")
		p.review("src")
		p.write("src/a", "changed since")
		p.commit()
		p.build()
		p.expect("middle", "#code", "3 a3|4 a4|5 a5|6 a6|7 a7|8> bad(middle)|9 b1|10 b2|11 b3|12 b4|13 b5", "")
		p.expect("first", "#code", "1> bad(first)|2|3 bad(last)", "")
		p.expect("last", "#code", "1 bad(first)|2|3> bad(last)", "")

		p.review("src")
		p.build().expect("middle", "#code", "3 a3|4 a4|5 a5|6 a6|7 a7|8> bad(middle)|9 b1|10 b2|11 b3|12 b4|13 b5", "")
		if title := p.page("middle").Find("#code h2").Text(); title != "The code when RR-1 last saw it src/a:8" {
			t.Error(title)
		}
	}
}

func TestNoCodeUnlessItIsAskedForAndPrivate(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	p.write("src/a", "telltale|bad(a)")
	p.review("src")
	p.build().expect("a", "#code", "1 telltale|2> bad(a)", "")
	p.options.Public = true
	p.build().expectNoTelltale()
	p.options.Public, p.Config.Snippets = false, false
	p.build().expect("a", "#code", "", "")
}

func TestAPageChangesOnlyWithItsLines(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	p.Config.RepoURL = "https://github.com/o/r"
	top := "bad(a)|" + numbered("a", 5)
	p.write("src/a", top+"|far away")
	p.review("src")
	before := p.build().html("a")
	p.write("src/a", top+"|edited")
	p.review("src")
	p.write("src/a", top+"|not committed")
	p.reviewUncommitted()
	if p.build().html("a") != before {
		t.Error("the page changed")
	}
	p.write("src/a", "bad(a)|a1|a2|near")
	p.review("src")
	p.build().expect("a", "#code", "1> bad(a)|2 a1|3 a2|4 near", "")
}

func TestARunOfUncommittedChanges(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	p.write("src/a", "old|a1||bad(shifted)|a2|a3|bad(edited)|a4")
	p.commit()
	p.write("src/a", "new|newer|a1||bad(shifted)|a2|a3|bad(edited) again|a4")
	p.write("src/b", "bad(untracked)")
	p.reviewUncommitted()
	p.build().expect("shifted", "#code", "1 new|2 newer|3 a1|4|5> bad(shifted)|6 a2|7 a3|8 bad(edited) again|9 a4", "")
	p.expect("untracked", "#code", "1> bad(untracked)", "")

	p = p.clone().build()
	p.expect("shifted", "#code", "2 a1|3|4> bad(shifted)|5 a2", "These committed lines match its record")
	p.expect("edited", "#code", "", "git does not have the lines that the run saw")
	p.expect("untracked", "#code", "", "does not have this file")
}

func TestLinesThatTheRecordsDoNotConfirmAreNotShown(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	p.write("src/a", "far|a1|bad(a)|a2|far")
	p.write("other/b", "b1|something else|b2")
	commit := p.commit()
	p.write("other/b", "b1|bad(b)|b2")
	p.reviewAs("other", "commit "+commit) // as with a report of other code
	p.reviewAs("src", "commit "+commit)
	delete(p.Evidence, p.reviewAs("src", "commit "+commit).ID)
	p.build().expect("b", "#code", "", "git does not have the lines that the run saw")
	p.expect("a", "#code", "2 a1|3> bad(a)|4 a2", "match its record")

	p.reviewAs("other", "the build of 12 May")
	p.build().expect("b", "#code", "", "the run names no commit")
}

func TestWithoutTheHistoryThePageSaysSo(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	p.write("src/a", "bad(fixed)|bad(open)")
	p.review("src")
	p.write("src/a", "good|bad(open)")
	p.fix(p.commit(), "fixed")
	p.reviewAs("src", "commit "+p.git("rev-parse", "HEAD"))

	shallow := p.clone("--depth=1").build()
	shallow.expect("open", "#code", "1 good|2> bad(open)", "")
	shallow.expect("fixed", "#code", "", noHistory)
	shallow.expect("fixed", "#fix", "", noHistory)
	if len(shallow.warnings) != 1 || !strings.Contains(shallow.warnings[0], "--unshallow") || p.build().warnings != nil {
		t.Errorf("the shallow clone has the warnings %q, and the full one %q", shallow.warnings, p.warnings)
	}

	p.dir = t.TempDir()
	p.build().expect("open", "#code", "", noHistory)
}

func TestABareCloneWithoutBlobsIsEnough(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	p.write("src/a", numbered("a", 3)+"|bad(a)")
	p.write("src/keys", "key(k)")
	p.review("src")
	p.git("mv", "src/a", "src/b")
	p.write("src/b", numbered("a", 3)+"|bad()")
	p.fix(p.commit(), "a")
	p.review("src")
	records, err := workspace.Open(p.save())
	if err != nil {
		t.Fatal(err)
	}
	h, _, _ := audit.Run(records, audit.Options{})
	options := generator.Options{Repository: site.Repository(t.Context(), git.In(p.clone("--bare", "--filter=blob:none").dir))}
	for range 2 { // The second time, the remote is gone.
		if _, err := generator.Build(h, p.options.Out, options); err != nil {
			t.Fatal(err)
		}
		p.expect("a", "#fix", "1 a1|2 a2|3 a3|4-> bad(a)|4+ bad()", "")
		if err := os.RemoveAll(filepath.Join(p.dir, ".git")); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFixedFindingShowsItsFix(t *testing.T) {
	t.Parallel()
	a, b := numbered("a", 9), numbered("b", 9)
	const corrected = "7 a7|8 a8|9 a9|10-> bad(f)|10+ good|11 b1|12 b2|13 b3"
	for name, c := range map[string]struct {
		between, fix map[string]string // "" removes a file
		lines, note  string
	}{
		"corrected, among other changes": {fix: map[string]string{"src/a": "top|" + a[3:] + "|good|" + b + "|end"}, lines: corrected},
		"shifted first": {
			between: map[string]string{"src/a": "x|y|" + a + "|bad(f)|" + b}, fix: map[string]string{"src/a": "x|y|" + a + "|" + b},
			lines: "9 a7|10 a8|11 a9|12-> bad(f)|13 b1|14 b2|15 b3",
		},
		"edited first": {
			between: map[string]string{"src/a": a + "|bad(f) still|" + b}, fix: map[string]string{"src/a": a + "|good|" + b},
			lines: "7 a7|8 a8|9 a9|10- bad(f) still|10+ good|11 b1|12 b2|13 b3",
		},
		"renamed first": {
			between: map[string]string{"src/a": "", "src/b": a + "|bad(f)|" + b}, fix: map[string]string{"src/b": a + "|good|" + b},
			lines: corrected,
		},
		"renamed by the fix": {fix: map[string]string{"src/a": "", "src/b": a + "|good|" + b}, lines: corrected},
		"a line added": {
			fix: map[string]string{"src/a": a + "|guard|bad(f)|" + b}, lines: "7 a7|8 a8|9 a9|10+ guard|10> bad(f)|11 b1|12 b2",
		},
		"far from it": {
			fix: map[string]string{"src/a": "import|" + a + "|bad(f)|" + b}, lines: "1+ import|1 a1|2 a2|3 a3", note: "other lines",
		},
		"deleted": {
			fix:   map[string]string{"src/a": ""},
			lines: "3 more lines|4- a4|5- a5|6- a6|7- a7|8- a8|9- a9|10-> bad(f)|11- b1|12- b2|13- b3|14- b4|15- b5|4 more lines",
			note:  "deletes the file",
		},
		"in another file": {fix: map[string]string{"src/settings": "strict"}, note: "does not change this file"},
		"made binary":     {fix: map[string]string{"src/a": "\x00"}, note: "binary"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "web")
			p.write("src/a", a+"|bad(f)|"+b)
			p.review("src")
			var commit string
			for _, files := range []map[string]string{c.between, c.fix} {
				for path, lines := range files {
					p.write(path, lines)
					if lines == "" {
						p.git("rm", "-qf", path)
					}
				}
				commit = p.commit()
			}
			p.fix(commit, "f")
			p.build().expect("f", "#fix", c.lines, c.note)

			p.git("rm", "-rq", "src")
			p.write("src/readme", "")
			p.review("src")
			p.build().expect("f", "#fix", c.lines, c.note)
			if about := p.page("f").Find("#about").Text(); !strings.Contains(about, "Fixed in"+commit[:9]) {
				t.Error(about)
			}
		})
	}
}

func TestTheRightOneOfTwoEqualLinesIsFollowedToItsFix(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	p.write("src/a", "one|{|call|}|"+numbered("a", 9)+"|two|{|call|}")
	commit := p.commit()
	p.write("src/a", "one|{|call|}|"+numbered("a", 9)+"|two|{|bad(f)|}")
	evidence := p.Evidence[p.reviewAs("src", "commit "+commit).ID]
	evidence.Details["f"] = rules.Details{Path: "src/a", Line: 16} // with no marks
	p.write("src/a", "zero|one|{|call|}|"+numbered("a", 9)+"|two|{|call|}")
	p.commit()
	p.write("src/a", "zero|one|{|first|}|"+numbered("a", 9)+"|two|{|second|}")
	p.fix(p.commit(), "f")
	p.build().expect("f", "#fix", "14 a9|15 two|16 {|17-> call|17+ second|18 }", "")
}

func TestAFileThatPeopleDoNotWriteGivesNoCode(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	for name, lines := range map[string]string{
		"binary": "\x00\x01", "minified": strings.Repeat("x=1;", 9000), "huge": strings.Repeat("x = 1|", 200_000), "named.min.js": "x=1",
	} {
		p.write("src/"+name, "bad("+name[:4]+")|"+lines)
	}
	p.write("src/one", strings.Repeat("// licence|", 20)+strings.Repeat("x=1;", 300)+"bad(line)")
	p.write("src/prose", "bad(after)|x"+strings.Repeat("é", 400)+"||")
	p.review("src")
	p.build()
	for _, fingerprint := range []string{"bina", "mini", "huge", "name", "line"} {
		p.expect(fingerprint, "#code", "", "minified, binary or very large")
	}
	p.expect("after", "#code", "1> bad(after)|2 x"+strings.Repeat("é", 149)+"…|3|4", "")
}

func TestSourceStaysTextAndHidesNothing(t *testing.T) {
	t.Parallel()
	const markup = `</div></mark><script>alert("&amp;")</script><!--`
	p := newProject(t, "")
	p.write("src/a", markup+"|bad(a) \u202Eif\u2066 \x1b[0m\rx\u200B\u3164\xe9|\tשלום")
	p.review("src")
	p.write("src/a", markup+"|<img src=x>")
	p.fix(p.commit(), "a")
	p.build().expect("a", "#code", "1 "+markup+`|2> bad(a) U+202EifU+2066 U+001B[0mU+000DxU+200BU+3164\xE9|3 	שלום`, "")
	page := p.page("a")
	if page.Find("#code kbd").Length() != 7 || page.Find("main script, main img").Length() > 0 || page.Find("#fix ins").Text() != "<img src=x>" {
		t.Error(p.html("a"))
	}
}

func TestNoCodeFromAFileThatHasHadASecret(t *testing.T) {
	t.Parallel()
	const secret = "has had a secret"
	body := "|bad(f)|" + numbered("telltale", 4)
	for name, steps := range map[string]func(p *project){
		"by a rule": func(p *project) {
			p.write("src/a", "key(k)"+body)
			p.review("src")
		},
		"by a check, from now on": func(p *project) {
			p.write("src/a", body)
			p.review("src")
			p.Config.Checks["lint"] = rules.CheckConfig{Secret: true}
		},
		"that was fixed": func(p *project) {
			p.write("src/a", "key(k)"+body)
			p.review("src")
			p.write("src/a", body)
			p.fix(p.commit(), "k")
			p.review("src")
		},
		"under an old name in another scope": func(p *project) {
			p.write("other/a", "key(k)|"+numbered("old", 9))
			p.review("other")
			p.git("mv", "other/a", "between")
			p.commit()
			p.git("mv", "between", "src/a")
			p.commit()
			p.write("src/a", body) // Too little is left for git to see a rename from one run to the other.
			p.review("src")
		},
		"under a later name": func(p *project) {
			p.write("src/a", body)
			p.review("src")
			p.write("other/readme", "")
			p.git("mv", "src/a", "other/a")
			p.commit()
			p.write("other/a", "key(k)")
			p.review("other")
		},
		"renamed on another branch": func(p *project) {
			p.write("src/a", body)
			p.commit()
			p.git("checkout", "-qb", "side")
			p.write("other/readme", "")
			p.git("mv", "src/a", "other/a")
			p.commit()
			p.write("other/a", "key(k)")
			p.review("other")
			p.git("checkout", "-q", "-")
			p.review("src")
		},
		"that only the finding followed": func(p *project) {
			p.write("src/a", "key(k)|bad(f)")
			p.review("src")
			p.git("rm", "-q", "src/a")
			p.write("src/b", body)
			p.review("src")
		},
		"that the fix renames it to": func(p *project) {
			p.write("src/a", body)
			p.review("src")
			p.git("rm", "-q", "src/a")
			p.write("other/a", "key(k)|"+numbered("telltale", 4))
			p.fix(p.commit(), "f")
			p.review("other")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "web")
			p.write("src/plain", "bad(plain)")
			steps(p)
			p.build().expect("f", "#code", "", secret)
			p.expectNoTelltale()
			if !p.Config.Checks["lint"].Secret {
				p.expect("plain", "#code", "1> bad(plain)", "")
			}
		})
	}
}

func TestASecretsFileIsNotShownWhereItsNamesAreUnknown(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	p.write("other/a", "key(k)|telltale")
	p.review("other")
	p.git("mv", "other/a", "src/a")
	p.write("src/a", "hunter2|telltale|bad(f)")
	p.reviewUncommitted()
	p.build().expectNoTelltale()
	p.review("src")
	p.clone("--depth=1").build().expect("f", "#code", "", noHistory)
}

func TestAnEarlierSiteHasNoCodeOfALaterSecret(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	p.write("src/a", "telltale|bad(f)")
	p.review("src")
	then := p.Now
	p.write("src/a", "telltale key(k)|bad(f)")
	p.review("src")
	p.buildAsOf(then).expectNoTelltale()
}
