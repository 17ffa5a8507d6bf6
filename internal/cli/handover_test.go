package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

const (
	parser = "def parse(source):\n    tree = eval(source)\n    return tree\n"
	loader = "def load_plugin(entry, registry):\n    registry[entry.name] = eval(entry.code)\n"
)

// A twoScopes project has the scopes a and b. In a/m.py, one finding is open and one is waived.
type twoScopes struct {
	*project
	open, waived string
}

func newTwoScopes(t *testing.T) twoScopes {
	t.Helper()
	t.Parallel()
	testenv.Program(t, "ruff")
	p := twoScopes{project: newProject(t, map[string]string{
		".review/catalog.yaml": catalogOf("ruff", "a", "b"), "ruff.toml": "lint.select = ['S307']\n",
		"a/m.py": parser + "\n\n" + loader, "a/keep.py": "A = 1\n", "b/keep.py": "B = 1\n",
	})}
	p.runAll()
	found := p.openFindings()
	p.open, p.waived = found[0].ID, found[1].ID
	if found[0].Line > found[1].Line {
		p.open, p.waived = p.waived, p.open
	}
	p.rota("close", p.waived, "--reason=wont_fix", "--note=Plugins are trusted.", "--role=person")
	p.runAll()
	return p
}

// runAll settles some scopes, or all, and returns the findings that were called fixed.
func (p *project) runAll(scopes ...string) (fixed []show.Finding) {
	p.Helper()
	if scopes == nil {
		scopes = []string{"--all"}
	}
	p.now = p.now.AddDate(0, 0, 1)
	for _, run := range decoded[show.Runs](p, append([]string{"run", "--settle"}, scopes...)...).Runs {
		fixed = append(fixed, slices.DeleteFunc(run.Findings, func(f show.Finding) bool { return f.Class != rules.Fixed })...)
	}
	p.expectValid()
	return fixed
}

func (p *project) openFindings() []show.Finding { return decoded[show.Findings](p, "show").Findings }

// expectOnly checks that the open finding is the only one, in commands and on the site.
func (p twoScopes) expectOnly(scope, path string, class rules.Class) {
	p.Helper()
	if found := p.openFindings(); len(found) != 1 || found[0].ID != p.open || found[0].ScopeID != scope || found[0].Path != path || found[0].Class != class {
		p.Fatalf("want only %s, %s in %s at %s, got %+v", p.open, class, scope, path, found)
	}
	site := filepath.Join(p.temp, "site")
	p.rota("build", "--out", site)
	var status struct {
		Open    int `json:"open_findings"`
		Retired int `json:"retired_open_findings"`
	}
	if err := json.Unmarshal(testenv.Read(p, site, "status.json"), &status); err != nil || status.Open != 1 || status.Retired != 0 {
		p.Errorf("status.json has %+v: %v", status, err)
	}
	testenv.Read(p, site, "findings/"+p.open+".html")
}

func (p twoScopes) expectFixed(fixed []show.Finding, code rules.CodeChange) {
	p.Helper()
	if len(fixed) != 1 || fixed[0].ID != p.open || fixed[0].Code != code || len(p.openFindings()) > 0 {
		p.Errorf("want %s %s and nothing open, got %+v and %+v", p.open, code, fixed, p.openFindings())
	}
}

func (p twoScopes) setScopes(idsAndSelectors ...string) {
	catalog := catalogOf("ruff")
	for pair := range slices.Chunk(idsAndSelectors, 2) {
		_, scope, _ := strings.Cut(catalogOf("ruff", "FOLDER"), "scopes:\n")
		catalog += strings.NewReplacer("repo:FOLDER", pair[0], "FOLDER", fmt.Sprintf("%q", pair[1])).Replace(scope)
	}
	p.write(".review/catalog.yaml", catalog)
}

func TestAFindingMovesWithItsCodeWhicheverScopeRunsFirst(t *testing.T) {
	for _, first := range []string{"repo:a", "repo:b"} {
		t.Run(first, func(t *testing.T) {
			p := newTwoScopes(t)
			p.remove("a/m.py")
			p.write("b/one.py", strings.ReplaceAll(parser, "tree", "node"))
			p.write("b/two.py", strings.ReplaceAll(loader, "registry", "plugins"))
			p.commit()
			p.runAll(first)
			if first == "repo:a" {
				p.expectOnly("repo:a", "a/m.py", rules.GoneUnexplained)
			} else {
				p.expectOnly("repo:b", "b/one.py", rules.StillOpen)
			}
			p.runAll()
			p.expectOnly("repo:b", "b/one.py", rules.StillOpen)

			p.git("mv", "b/one.py", "a") // and back, before that is committed
			p.runAll("repo:a")
			p.expectOnly("repo:a", "a/one.py", rules.StillOpen)
			p.commit()
			p.edit("a/one.py", "eval(", "int(")
			p.commit()
			p.expectFixed(p.runAll(), rules.Corrected)
		})
	}
}

func TestACopyInAnotherScopeIsANewFinding(t *testing.T) {
	p := newTwoScopes(t)
	p.write("b/m.py", loader)
	p.commit()
	p.runAll("repo:b", "repo:a")
	if found := p.openFindings(); len(found) != 2 || found[1].Class != rules.New {
		t.Errorf("open: %+v", found)
	}
}

func TestFindingsOutliveTheirScopes(t *testing.T) {
	for name, scopes := range map[string][]string{
		"renamed":  {"new", "a", "repo:b", "b"},
		"merged":   {"new", "{a,b}"},
		"split":    {"repo:a", "a/keep.py", "new", "a/m.py", "repo:b", "b"},
		"absorbed": {"repo:b", "{a,b}"},
	} {
		heir := map[bool]string{true: "new", false: "repo:b"}[slices.Contains(scopes, "new")]
		t.Run(name, func(t *testing.T) {
			p := newTwoScopes(t)
			p.setScopes(scopes...)
			p.commit()
			p.runAll()
			p.expectOnly(heir, "a/m.py", rules.StillOpen)
		})
		t.Run(name+" as it is fixed", func(t *testing.T) {
			p := newTwoScopes(t)
			p.setScopes(scopes...)
			p.edit("a/m.py", parser, "")
			p.commit()
			p.expectFixed(append(p.runAll(), p.runAll()...), rules.Deleted)
		})
	}
}

func TestAFixSettlesAfterItsFolderItsScopeAndItsCheckAreRenamed(t *testing.T) {
	p := newTwoScopes(t)
	p.git("mv", "a", "app")
	p.edit("app/m.py", "tree = eval(", "tree = int(")
	p.write(".review/catalog.yaml", catalogOf("lint", "app", "b"))
	p.write(".review/rota.yaml", "checks: {lint: {use: ruff}}\n")
	p.commit()
	p.runAll()
	p.expectOnly("repo:app", "a/m.py", rules.NotChecked)
	p.expectFixed(p.runAll(), rules.Corrected)
}

func TestAFixedFindingIsReopenedUnderASuppression(t *testing.T) {
	p := newTwoScopes(t)
	p.edit("a/m.py", "eval(source)", "int(source)")
	p.commit()
	p.runAll()
	p.edit("a/m.py", "int(source)", "eval(source)  # noqa: S307")
	p.commit()
	p.runAll()
	p.expectOnly("repo:a", "a/m.py", rules.Reopened)
	p.runAll()
	p.expectOnly("repo:a", "a/m.py", rules.GoneUnexplained)
}

func TestAFixedFindingIsReopenedUnderASuppressionInAnotherScope(t *testing.T) {
	p := newTwoScopes(t)
	p.edit("a/m.py", parser, "")
	p.commit()
	p.runAll()
	p.write("b/back.py", strings.Replace(parser, "eval(source)", "eval(source)  # noqa: S307", 1))
	p.commit()
	p.runAll()
	p.expectOnly("repo:b", "b/back.py", rules.Reopened)
}

func TestOneOfTwoFindingsOnALineIsFixed(t *testing.T) {
	p := newTwoScopes(t)
	p.edit("a/m.py", "eval(source)", "eval(source) + eval(source)")
	p.commit()
	p.runAll()
	p.edit("a/m.py", "eval(source) +", "int(source) +")
	p.commit()
	if fixed := p.runAll(); len(fixed) != 1 || len(p.openFindings()) != 1 {
		t.Errorf("fixed %+v, and left %+v", fixed, p.openFindings())
	}
}

func TestCodeThatMovesIntoANotebookIsNotFixed(t *testing.T) {
	p := newTwoScopes(t)
	source, _ := json.MarshalIndent(strings.SplitAfter(parser, "\n"), "", " ")
	cell := fmt.Sprintf(`{"cell_type": "code", "execution_count": null, "metadata": {}, "outputs": [], "source": %s}`, source)
	p.edit("a/m.py", parser, "")
	p.write("a/try.ipynb", `{"metadata": {}, "nbformat": 4, "nbformat_minor": 4, "cells": [`+cell+"]}\n")
	p.commit()
	p.runAll()
	p.expectOnly("repo:a", "a/m.py", rules.GoneUnexplained)
}

func TestAFunctionWhoseBodyIsExtractedIsNotFixed(t *testing.T) {
	testenv.Program(t, "ruff")
	const body = "    if order.urgent:\n        return courier(order)\n    if order.heavy:\n        return freight(order)\n    return post(order)\n"
	for path, want := range map[string]rules.Class{"b/ways.py": rules.StillOpen, "unscoped/ways.py": rules.GoneUnexplained} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, map[string]string{
				".review/catalog.yaml": catalogOf("ruff", "a", "b"), "ruff.toml": "lint.select = ['C901']\nlint.mccabe.max-complexity = 2\n",
				"a/m.py": "def ship(order):\n" + body, "b/keep.py": "B = 1\n",
			})
			p.runAll()
			id := p.openFindings()[0].ID
			p.edit("a/m.py", body, "    return choose_way(order)\n")
			p.write(path, "def choose_way(order):\n"+body)
			p.commit()
			if fixed, open := p.runAll(), p.openFindings(); fixed != nil || len(open) != 1 || open[0].ID != id || open[0].Class != want {
				t.Errorf("want only %s, %s; got %+v, and fixed %+v", id, want, open, fixed)
			}
		})
	}
}

func TestTheFindingsOfADeletedScopeSettle(t *testing.T) {
	p := newTwoScopes(t)
	p.git("mv", "a", "c")
	p.commit()
	if code, _, stderr := p.try("run", "repo:a", "--settle"); code != 2 || !strings.Contains(stderr, "matches no file") {
		t.Errorf("a renamed folder gave %d: %s", code, stderr)
	}
	p.git("rm", "-rq", "c")
	p.commit()
	p.expectFixed(p.runAll(), rules.Deleted)
}

func TestASuppressedFindingCannotBeClosedAsRetired(t *testing.T) {
	p := newTwoScopes(t)
	p.edit("a/m.py", "eval(source)", "eval(source)  # noqa")
	p.write("ruff.toml", "lint.select = ['S307', 'E722']\n")
	p.commit()
	p.runAll()
	if _, _, stderr := p.try("close", p.open, "--reason=rule_retired", "--note=No.", "--role=person"); !strings.Contains(stderr, "still applies") {
		t.Errorf("got %q", stderr)
	}
}

func TestARunOfOlderCodeWarns(t *testing.T) {
	p := newTwoScopes(t)
	p.write(".review/.gitignore", "*\n")
	p.git("rm", "-rq", "--cached", ".review")
	older := p.commit()
	p.commit()
	for _, step := range []struct {
		commit string
		warns  bool
	}{{"main", false}, {older, true}, {"main", false}} {
		p.git("checkout", "-q", step.commit)
		if _, _, stderr := p.try("run", "repo:a"); strings.Contains(stderr, "older than") != step.warns {
			t.Errorf("at %s: %s", step.commit, stderr)
		}
	}
}

func TestAChangeOfRulesIsNotAChangeOfCode(t *testing.T) {
	p := newTwoScopes(t)
	p.write("ruff.toml", "lint.select = ['ANN201']\n")
	p.write("a/later.py", "def added():\n    pass\n")
	p.commit()
	p.runAll()
	for _, f := range p.openFindings() {
		if want := f.Rule == "ANN201" && f.Path == "a/m.py"; f.NewlyReported != want {
			t.Errorf("newly reported is %t for %+v", f.NewlyReported, f)
		}
	}

	p.rota("close", p.open, "--reason=rule_retired", "--note=We dropped the rule.", "--role=person")
	isOpen := func(f show.Finding) bool { return f.ID == p.open }
	p.runAll()
	if slices.ContainsFunc(p.openFindings(), isOpen) {
		t.Error("the decision did not close it")
	}
	p.write("ruff.toml", "lint.select = ['S307']\n")
	p.commit()
	for range 2 {
		p.runAll()
		if !slices.ContainsFunc(p.openFindings(), isOpen) {
			t.Error("the decision outlasted a run that saw the finding")
		}
	}
}

func TestSettlingFollowsAFindingThroughEditsThatAddUp(t *testing.T) {
	p := newTwoScopes(t)
	p.edit("a/m.py", parser, "")
	for _, text := range []string{
		parser,
		"def parse(text):\n    tree = eval(text)\n    return tree\n",
		"def read(text):\n    tree = eval(text)\n    return tree\n",
		"def read(text):\n    check_size(text)\n    node = eval(text, GLOBALS)\n    return simplify(node)\n",
	} {
		p.write("a/n.py", text)
		p.commit()
	}
	p.runAll()
	p.expectOnly("repo:a", "a/n.py", rules.StillOpen)
}
