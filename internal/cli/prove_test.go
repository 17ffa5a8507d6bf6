package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// prove runs prove, and fails unless it exits with a code and leaves every file as it
// was, including git's index. It may only add the proof that it saves.
func (p *project) prove(want int, args ...string) (view show.Proof) {
	p.Helper()
	checkout := func() map[string]string {
		files := testenv.Files(p, p.dir)
		maps.DeleteFunc(files, func(path, _ string) bool {
			return strings.HasPrefix(path, ".git/objects/") || strings.HasPrefix(path, ".review/.") || path == ".review/proofs/"+view.ID+".json"
		})
		return files
	}
	before := checkout()
	code, stdout, stderr := p.try(append([]string{"prove", "--format=json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &view); err != nil || code != want || view.OK != (want == exitDone) {
		p.Fatalf("prove %v: exit %d, want %d: %v\n%s%s", args, code, want, err, stdout, stderr)
	}
	if !maps.Equal(before, checkout()) {
		p.Errorf("prove %v changed the checkout", args)
	}
	if left, _ := filepath.Glob(filepath.Join(p.temp, "rota-*")); len(left) > 0 {
		p.Errorf("temporary files are left: %v", left)
	}
	return view
}

// expectProof compares a proof with a summary of it: the features, the gaps and the problems.
func (p *project) expectProof(view show.Proof, want string) {
	p.Helper()
	var parts []string
	for _, f := range view.Features {
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%s:%s/%s", f.ID, f.Verdict, f.Cause), "/"))
		for _, m := range f.Mutants {
			parts = append(parts, fmt.Sprintf("%s=%s", m.ID, m.Verdict))
		}
	}
	parts = append(parts, fmt.Sprint("gaps=", view.Gaps))
	for _, problem := range view.Problems {
		parts = append(parts, problem.Rule)
	}
	if got := strings.Join(parts, " "); got != want {
		p.Errorf("got  %s\nwant %s\n%+v", got, want, view)
	}
}

// patch returns a diff that replaces one line, and has the wrong line number.
func patch(file, old, replacement string) string {
	return fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -9 +9 @@\n-%s\n+%s\n", file, old, replacement)
}

// adder is a project whose feature is one line of shell, tested by a script in
// the workspace.
func adder(t *testing.T, features string) *project {
	t.Helper()
	t.Parallel()
	testenv.Program(t, "sh")
	const line = "add() { echo $(($1 + $2)); }"
	return newProject(t, map[string]string{
		"src/add.sh": "# Adds.\n" + line + "\n", "src/cost": "500\n", "lib/other.sh": "true\n", "README": "An adder.\n",
		".review/catalog.yaml": catalogOf("todos, eyes", "src"),
		".review/rota.yaml": `checks:
  parses: {run: [sh, -n, src/add.sh]}
  tests: {run: [sh, .review/test.sh], format: result}
  exits: {run: [sh, -c, '. ./src/add.sh && test $(add 2 3) = 5 || exit 1']}
  absent: {run: [no-such-program]}
  eyes: {format: json, repeatable: false}
`,
		".review/test.sh": `. ./src/add.sh
verdict=PASS
if [ -s "$TMPDIR/busy" ]; then sed -e 1d "$TMPDIR/busy" >"$TMPDIR/less"; mv "$TMPDIR/less" "$TMPDIR/busy"; echo "listen: Address already in use" >&2; verdict=FAIL; fi
[ "$(add 2 3)" = 5 ] || { echo "FAIL sum: 2 and 3 make $(add 2 3)"; verdict=FAIL; }
echo "RESULT adder $verdict cost=$(cat src/cost) host=here"
`,
		".review/features.yaml": features,
		".review/minus.patch":   patch("src/add.sh", line, "add() { echo $(($1 - $2)); }"),
		".review/comment.patch": patch("src/add.sh", "# Adds.", "# Subtracts."),
		".review/syntax.patch":  patch("src/add.sh", line, "add() { if"),
		".review/quits.patch":   patch("src/add.sh", "# Adds.", "exit 0"),
		".review/stale.patch":   patch("src/add.sh", "# Sums.", "# Subtracts."),
	})
}

const validAdder = `features:
  - id: add
    sources: [src/add.sh]
    build: parses
    checks: [tests]
    mutants: [{id: minus, patch: minus.patch}]
    baselines: {cost: {max: 500, margin: 0.1}}
`

func TestEveryVerdictOnAMutant(t *testing.T) {
	p := adder(t, `features:
  - id: add
    sources: [src/add.sh]
    build: parses
    checks: [tests]
    mutants:
      - {id: minus, patch: minus.patch}
      - {id: comment, patch: comment.patch}
      - {id: plain, patch: comment.patch, control: true}
      - {id: syntax, patch: syntax.patch}
      - {id: quits, patch: quits.patch}
      - {id: stale, patch: stale.patch}
      - {id: lost, patch: lost.patch}
  - {id: nobuild, sources: [src], checks: [exits], mutants: [{id: minus, patch: minus.patch}]}
  - {id: bare, sources: [src], checks: [tests]}
  - {id: unchecked, sources: [lib]}
  - {id: nowhere, sources: [absent], checks: [tests]}
`)
	view := p.prove(exitViolation, "--save")
	p.expectProof(view, "add:fail/check minus=caught comment=survived plain=survived syntax=broken quits=broken stale=broken lost=broken "+
		"nobuild:pass minus=caught bare:pass unchecked:skipped/check nowhere:fail/check gaps=9")
	add := view.Features[0]
	if !strings.Contains(add.Evidence, "plain survived: the check cannot see this") || add.Mutants[0].Attempt.Evidence != "FAIL sum: 2 and 3 make -1" {
		t.Errorf("the evidence is %+v", add)
	}
	if add.Blunt || !view.Features[1].Blunt || view.Features[2].Blunt {
		t.Error("want Blunt only for a feature with an exit-code check and no build")
	}
	p.expectValid()
	if text := p.rota("prove", "nobuild"); !strings.Contains(text, "nobuild: pass") || !strings.Contains(text, "cannot tell a compile error") {
		t.Error(text)
	}
}

func TestTheWorkingTreeIsWhatIsProved(t *testing.T) {
	p := adder(t, validAdder)
	p.edit("src/add.sh", "$1 + $2", "$1 * $2")
	view := p.prove(exitViolation)
	p.expectProof(view, "add:fail/product minus=broken gaps=1")
	if view.Features[0].Evidence != "FAIL sum: 2 and 3 make 6" {
		t.Error(view.Features[0].Evidence)
	}
	p.commit()
	p.edit("src/add.sh", "$1 * $2", "$1 + $2")
	p.edit(".review/test.sh", "cost=", "cost=0 unused=")
	p.write(".review/minus.patch", "\ufeff"+strings.TrimSpace(strings.ReplaceAll(p.records()["minus.patch"], "\n", "\r\n")))
	view = p.prove(exitDone)
	if view.Features[0].Numbers["unused"] != 500 {
		t.Error("the script in the workspace was not the current one")
	}

	if err := os.RemoveAll(filepath.Join(p.dir, ".git")); err != nil {
		t.Fatal(err)
	}
	p.expectProof(p.prove(exitDone, "--save"), "add:pass minus=caught gaps=0")
	p.expectValid()
}

func TestAWorkspaceBelowTheTopOfItsRepository(t *testing.T) {
	p := adder(t, validAdder)
	p.edit(".review/minus.patch", "--- a/", "diff --git a/src/add.sh b/src/add.sh\n--- a/")
	p.write("part/README", "")
	p.git("mv", "src", ".review", "part")
	p.commit()
	p.dir = filepath.Join(p.dir, "part")
	p.expectProof(p.prove(exitDone), "add:pass minus=caught gaps=0")
}

func TestTriageAllowsOneRerun(t *testing.T) {
	p := adder(t, validAdder+"triage: [{symptom: address already in use, cause: environment, action: rerun}]\n")
	busyFor := func(runs int) { testenv.Write(t, filepath.Join(p.temp, "busy"), strings.Repeat("run\n", runs)) }
	busyFor(1)
	view := p.prove(exitDone, "--save")
	p.expectProof(view, "add:flaky/environment minus=caught gaps=0")
	if view.Features[0].Evidence != "listen: Address already in use" {
		t.Error(view.Features[0].Evidence)
	}
	busyFor(2)
	p.expectProof(p.prove(exitViolation), "add:fail/environment minus=broken gaps=1 gaps-only-fall")
	p.edit(".review/features.yaml", "rerun", "skip")
	busyFor(1)
	p.expectProof(p.prove(exitViolation), "add:skipped/environment minus=broken gaps=1 gaps-only-fall")
	p.expectValid()
}

func TestAMissingToolIsNeitherAPassNorAFail(t *testing.T) {
	p := adder(t, "features: [{id: add, sources: [src], checks: [absent]}]")
	view := p.prove(exitCannotRun, "--save")
	p.expectProof(view, "add:skipped/environment gaps=1")
	if view.ID != "" {
		t.Error("it was saved")
	}
	p.edit(".review/features.yaml", "absent", "eyes")
	p.refused(exitCannotRun, "has no command", "prove")
	p.refused(exitCannotRun, `did you mean "add"`, "prove", "ad")
	p.refused(exitCannotRun, "full run", "prove", "add", "--save")
	p.refused(exitCannotRun, "full run", "prove", "--base=main", "--save")
	p.refused(exitCannotRun, "needs --save", "prove", "--loosen=why")
	p.refused(exitCannotRun, "git has no", "prove", "--base=absent")
}

func TestGapsOnlyFall(t *testing.T) {
	p := adder(t, validAdder)
	first := p.prove(exitDone, "--save")
	p.commit()
	p.write(".review/features.yaml", validAdder+"  - {id: other, sources: [lib]}\n")
	p.expectProof(p.prove(exitViolation, "add"), "add:pass minus=caught gaps=1 gaps-only-fall")
	p.refused(exitViolation, "was not saved", "prove", "--save")
	p.refused(exitViolation, "person_required", "prove", "--save", "--loosen=Later.")
	loosened := p.prove(exitDone, "--save", "--loosen=Its tests come next.", "--role=person")
	if saved := p.records()["proofs/"+loosened.ID+".json"]; !strings.Contains(saved, "Its tests come next.") || !strings.Contains(saved, first.ID) {
		t.Error(saved)
	}
	p.expectProof(p.prove(exitDone), "add:pass minus=caught other:skipped/check gaps=1")
	p.expectValid()

	p.git("clean", "-fq", ".review/proofs")
	p.git("rm", "-rq", ".review/proofs")
	if code, stdout, _ := p.try("check", "--since=HEAD"); code != exitViolation || !strings.Contains(stdout, "append-only") {
		t.Error(code, stdout)
	}
}

func TestBaselinesOnlyTighten(t *testing.T) {
	p := adder(t, validAdder)
	p.write("src/cost", "550")
	p.prove(exitDone, "--save")
	p.write("src/cost", "551")
	missed := p.prove(exitViolation)
	p.expectProof(missed, "add:pass minus=caught gaps=0 baselines-only-tighten")
	if missed.Problems[0].File != ".review/features.yaml" || missed.Problems[0].Line != 7 {
		t.Error(missed.Problems)
	}
	p.edit(".review/features.yaml", "500", "600")
	p.expectProof(p.prove(exitViolation, "--base=main"), "add:pass minus=caught gaps=0 baselines-only-tighten")
	p.prove(exitDone, "--save", "--loosen=It does more now.", "--role=person")
	p.write("src/cost", "unknown")
	p.expectProof(p.prove(exitViolation), "add:pass minus=caught gaps=0 baselines-only-tighten")
	p.write("src/cost", "300")
	if text := p.rota("prove", "--save"); !strings.Contains(text, "tighten its baseline to {max: 300, margin: 0.1}") {
		t.Error(text)
	}
	p.expectValid()
}

func TestProveWithABaseRunsOnlyWhatChanged(t *testing.T) {
	p := adder(t, validAdder+"  - {id: other, sources: [lib], checks: [parses], mutants: [{id: syntax, patch: syntax.patch}]}\n")
	p.expectProof(p.prove(exitDone, "--base=main"), "gaps=0")
	p.write("src/notes", "In no row, but beside a source.")
	p.expectProof(p.prove(exitDone, "--base=main"), "add:pass minus=caught gaps=0")
	p.git("clean", "-fq")
	p.git("switch", "-qc", "topic")
	p.write("lib/more.sh", "true\n")
	p.commit()
	p.edit(".review/features.yaml", "[parses]", "[exits]", "syntax.patch", "minus.patch")
	p.expectProof(p.prove(exitDone, "--base=main"), "other:pass syntax=caught gaps=0")
	p.write("README", "In no row and no feature's folder.")
	if view := p.prove(exitDone, "--base=main"); len(view.Features) != 2 {
		t.Error(view)
	}
}

func TestAFixedFindingOfAManualCheckNeedsAGuard(t *testing.T) {
	p := adder(t, validAdder)
	review := func(findings string) show.Run {
		report := filepath.Join(p.temp, "eyes.json")
		testenv.Write(t, report, `{"findings": [`+findings+`]}`)
		return p.review("--from=eyes=" + report)
	}
	id := review(`{"title": "It subtracts"}`).Findings[0].ID
	p.prove(exitDone, "--save")
	p.rota("fix", id, "--ref=A plus sign")
	p.refused(exitCannotRun, "from 1 to 5", "verify", id, "--by=other", "--level=6")
	p.refused(exitCannotRun, "from 1 to 5", "verify", id, "--by=other", "--level=0")
	if line := decoded[show.Lines](p, "verify", id, "--by=other", "--level=1").Lines[0]; line.Level != rules.Asserted {
		t.Errorf("the line is %+v", line)
	}
	p.expect(review(""), outcomes{id: "fixed"})

	view := p.prove(exitViolation)
	p.expectProof(view, "add:pass minus=caught gaps=1 gaps-only-fall")
	if !slices.Equal(view.GapList, []rules.Gap{{Kind: rules.FindingUnguarded, Name: id}}) {
		t.Error(view.GapList)
	}
	p.edit(".review/features.yaml", "minus.patch", "minus.patch, guards: ["+id+"]")
	p.expectProof(p.prove(exitDone, "--save"), "add:pass minus=caught gaps=0")
	p.expectValid()
}

func TestSlowPytestCatchesAMutantOutsideTheSources(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "pytest")
	p := newProject(t, map[string]string{
		"src/add.py":            "def add(a, b):\r\n    return a + b\r\n",
		"test_add.py":           "from src.add import add\n\ndef test_add():\n    assert add(2, 3) == 5\n",
		".review/catalog.yaml":  catalogOf("todos", "src"),
		".review/features.yaml": "features: [{id: add, sources: [src], checks: [pytest], mutants: [{id: minus, patch: minus.patch}]}]",
		".review/minus.patch":   patch("src/add.py", "    return a + b", "    return a - b"),
	})
	p.expectProof(p.prove(exitDone), "add:pass minus=caught gaps=0")
}

func TestProvingNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"src/a": "", ".review/catalog.yaml": catalogOf("todos", "src")})
	if out := strings.Join(strings.Fields(p.rota("prove", "--format=json")), ""); !strings.HasPrefix(out, `{"ok":true,"gaps":0,"problems":[],"standards":{"controls":0,"rules":0,"cases":0},"features":[]`) {
		t.Error(out)
	}
}
