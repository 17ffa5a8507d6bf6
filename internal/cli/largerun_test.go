package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/rules"
)

// todoLines returns a file with a TODO for each number from one up to another.
func todoLines(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, "// TODO: task %d\n", i)
	}
	return text.String()
}

// largeProject has one scope with more findings than the original format allows.
func largeProject(t *testing.T, format int) *project {
	t.Helper()
	return newProject(t, map[string]string{
		".review/catalog.yaml": catalogOf("todos", "src"), ".review/rota.yaml": fmt.Sprintln("format:", format),
		"src/a.go": todoLines(0, 100), "src/b.go": todoLines(100, 200),
	})
}

func (p *project) storedAsChanges(runID string) bool {
	p.Helper()
	files := p.records()
	run, evidence := strings.Contains(files["runs/"+runID+".json"], `"changes"`), strings.Contains(files["evidence/"+runID+".json"], `"changes"`)
	if run != evidence {
		p.Errorf("only one of the files of %s is stored as changes", runID)
	}
	return run
}

func TestALargeRunShowsTheSameInBothFormats(t *testing.T) {
	t.Parallel()
	shown := map[int][]string{}
	commitsAndLines := regexp.MustCompile(`[0-9a-f]{40}|(FX|VF)-[0-9a-f]+`) // The two repositories have other commits.
	for _, format := range []int{1, 2} {
		p := largeProject(t, format)
		for _, change := range []func(){
			func() {},
			func() {},
			func() { p.write("src/a.go", "package a\n"+todoLines(3, 100)+todoLines(500, 502)) },
			func() {
				p.rota("close", "--path", "src/b.go", "--reason", "wont_fix", "--note", "Later.", "--role", "person")
			},
			func() {},
		} {
			change()
			p.git("add", "src")
			p.git("commit", "-q", "--allow-empty", "-m", "A change")
			p.now = p.now.AddDate(0, 0, 1)
			id := p.review("--settle").RunID
			if want := format == 2 && id != "RR-1"; p.storedAsChanges(id) != want {
				t.Errorf("in format %d, %s is stored as changes: %t", format, id, !want)
			}
			p.rota("check", ".review/runs/"+id+".json")
			shown[format] = append(shown[format], commitsAndLines.ReplaceAllString(p.rota("show", id, "--format=json"), ""))
		}
	}
	if diff := cmp.Diff(shown[1], shown[2]); diff != "" {
		t.Errorf("(-format 1 +format 2):\n%s", diff)
	}
	if n := strings.Count(shown[2][4], `"fingerprint"`); n != 199 {
		t.Errorf("the last run shows %d findings", n)
	}
}

func TestAWorkspaceChangesItsFormatAndKeepsItsRecords(t *testing.T) {
	t.Parallel()
	p := largeProject(t, 1)
	p.review()
	p.review()
	before := p.commit()
	p.edit(".review/rota.yaml", "format: 1", "format: 2")
	p.review()
	p.edit(".review/rota.yaml", "format: 2", "format: 1")
	p.review()
	if p.storedAsChanges("RR-2") || !p.storedAsChanges("RR-3") || p.storedAsChanges("RR-4") {
		t.Error("only RR-3 should be stored as changes")
	}
	p.rota("check", "--strict", "--since", before)
}

func TestAnEditedPredecessorBlocksAndAMissingOneIsUnproven(t *testing.T) {
	t.Parallel()
	p := largeProject(t, 2)
	for range 4 {
		p.review()
	}
	p.commit()
	p.edit(".review/evidence/RR-1.json", "task 7", "task seven")
	if code, stdout, _ := p.try("check"); code != exitViolation || !strings.Contains(stdout, "is not the digest of evidence/RR-1.json") {
		t.Errorf("exit %d: %s", code, stdout)
	}
	p.git("checkout", ".review")

	if err := os.Remove(filepath.Join(p.dir, ".review/runs/RR-3.json")); err != nil {
		t.Fatal(err)
	}
	if stdout := p.rota("check"); !strings.Contains(stdout, "rests on runs/RR-3.json, which is missing") {
		t.Errorf("check says %s", stdout)
	}
	if code, _, _ := p.try("check", "--strict"); code != exitViolation {
		t.Errorf("the strict audit exits %d", code)
	}
	for _, asChanges := range []bool{false, true} {
		_, _, stderr := p.try("run", "repo:src")
		if strings.Contains(stderr, "RR-5 follows RR-4, whose findings are unknown") == asChanges {
			t.Errorf("the run says %q", stderr)
		}
		run := decoded[show.Run](p, "show", map[bool]string{false: "RR-5", true: "RR-6"}[asChanges])
		if p.storedAsChanges(run.RunID) != asChanges || run.Counts != (rules.Counts{StillOpen: 200}) {
			t.Errorf("%s has %+v, and is stored as changes: %t", run.RunID, run.Counts, !asChanges)
		}
	}
	p.rota("build")
}
