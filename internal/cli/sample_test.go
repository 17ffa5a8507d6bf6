package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/store"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/rules"
)

// settled returns a project in which rota settle has verified n fixes, and one finding is left.
func settled(t *testing.T, n int) *project {
	t.Helper()
	t.Parallel()
	var todos strings.Builder
	for i := range n {
		fmt.Fprintf(&todos, "# TODO: number %d\n", i)
	}
	p := newProject(t, map[string]string{".review/catalog.yaml": catalogOf("todos", "src"), "src/a.py": todos.String(), "src/b.py": "# TODO: the last\n"})
	p.review()
	p.write("src/a.py", "pass\n")
	p.commit()
	if run := p.review("--settle"); run.Open.Total() != 1 {
		t.Fatalf("%+v", run)
	}
	return p
}

func judging(by, finding string, defect rules.Defect) []string {
	return as(by, "sample", "judge", finding, "--defect", string(defect))
}

func (p *project) classOf(id string) string {
	p.Helper()
	f := decoded[show.FindingHistory](p, "show", id)
	if f.Unsettled != nil {
		return string(f.Unsettled.Doubt)
	}
	return string(f.Class)
}

func TestADefectOpensItsFindingAgain(t *testing.T) {
	p := settled(t, 9)
	draw := func(flags ...string) show.Stratum {
		return decoded[show.Draw](p, append([]string{"sample", "draw", "--seed=7", "--min=3"}, flags...)...).Strata[0]
	}
	drawn := draw().Drawn
	if len(drawn) != 3 || !slices.Equal(drawn, draw().Drawn) || len(draw("--rate=0.5").Drawn) != 5 {
		t.Fatal(drawn)
	}
	p.refused(2, "--rate", "sample", "draw", "--rate=5")
	p.refused(1, "person_required", judging(bot, drawn[0], rules.Major)...)
	p.refused(1, "distinct_reviewer_required", judging("Author@example.org", drawn[0], rules.NoDefect)...)
	for i, defect := range []rules.Defect{rules.Critical, rules.Major, rules.Minor} {
		p.create(judging(ann, drawn[i], defect)...)
	}
	p.refused(2, "already", judging(bob, drawn[0], rules.NoDefect)...)
	if next := draw(); !next.Doubled || len(next.Drawn) != 6 || draw().Doubled {
		t.Errorf("want only the next draw doubled: %+v", next)
	}
	p.contains(p.rota("show"), drawn[0], "open again")

	if p.review("--settle").Open.GoneUnconfirmed != 2 || p.classOf(drawn[0]) != "gone_unverified" || p.classOf(drawn[2]) != "fixed" {
		t.Fatal(p.rota("show"))
	}
	// Settling finds the same commit, and does not overrule the person.
	p.review("--settle")
	if p.classOf(drawn[0]) != "judged defective" {
		t.Fatal(p.rota("show"))
	}
	p.rota(as(bob, "fix", drawn[0], "--ref=properly")...)
	p.rota(as(ann, "verify", drawn[0], drawn[1])...)
	if p.review().Open.Total() != 1 {
		t.Fatal(p.rota("show"))
	}

	report := decoded[show.Quality](p, "sample", "report").Strata
	if q := report[0]; len(report) != 1 || q.Name != settleWorker || q.Judged != 3 || q.Defects != 2 || math.Abs(q.Low-0.2077)+math.Abs(q.High-0.9385) > 1e-4 {
		t.Errorf("%+v", report)
	}
	p.now = p.now.AddDate(0, 0, 31)
	if decoded[show.Quality](p, "sample", "report").Strata[0].Judged != 0 || len(decoded[show.Draw](p, "sample", "draw").Strata) != 0 {
		t.Error("old records still count")
	}
	if out := p.rota("check", "--strict"); out != "" {
		t.Error(out)
	}
}

const settleWorker = "rota settle"

// suspended returns a project in which sampling has suspended rota settle, and the findings that were drawn.
func suspended(t *testing.T) (p *project, drawn []string) {
	t.Helper()
	p = settled(t, 10)
	drawn = decoded[show.Draw](p, "sample", "draw").Strata[0].Drawn
	p.rota(judging(ann, drawn[0], rules.Major)...)
	for _, id := range drawn[1:9] {
		p.rota(judging(ann, id, rules.NoDefect)...)
	}
	p.refused(2, "not suspended", as(ann, "sample", "resume", settleWorker)...)
	p.contains(p.rota(judging(ann, drawn[9], rules.NoDefect)...), "is suspended")
	return p, drawn
}

func TestTheAuditBlocksAWorkerThatResumesItself(t *testing.T) {
	p, _ := suspended(t)
	p.refused(exitViolation, "distinct_reviewer_required", "sample", "resume", settleWorker, "--by", settleWorker, "--role=person")

	// The worker writes the record by hand, with a valid id, and claims to be a person.
	p.now = p.now.Add(time.Minute)
	writeResume := func(by string) (path string) {
		resume := rules.Resume{Verifier: settleWorker}
		resume.At, resume.By, resume.Role = store.Stamp(p.now), by, rules.Person
		resume.ID = resume.WantID()
		content, err := json.Marshal(resume)
		if err != nil {
			t.Fatal(err)
		}
		path = ".review/" + resume.Folder() + "/" + resume.ID + ".json"
		p.write(path, string(content))
		return path
	}
	forged := writeResume(settleWorker)
	code, stdout, _ := p.try("check")
	if code != exitViolation || !strings.HasPrefix(stdout, forged+":1: block: resume-holds: ") {
		t.Errorf("check exited with %d:\n%s", code, stdout)
	}
	p.refused(exitViolation, "resume-holds", "run", "repo:src", "--settle")

	// The same record by someone else is valid.
	p.remove(forged)
	writeResume(ann)
	p.expectValid()
}

func TestAWorkerIsSuspendedUntilAPersonResumesIt(t *testing.T) {
	p, drawn := suspended(t)

	// The suspension continues after the judgements are too old for the report.
	p.now = p.now.AddDate(0, 2, 0)
	p.write("src/b.py", "pass\n")
	p.commit()
	if run := p.review("--settle"); run.Open.GoneUnconfirmed != 2 {
		t.Fatalf("%+v", run)
	}
	p.contains(p.rota("show"), "verifier_suspended")
	p.refused(1, "verifier_suspended", "settle")
	p.refused(1, "verifier_suspended", as("Rota Settle", "verify", drawn[0])...)
	p.refused(1, "person_required", as(bot, "sample", "resume", settleWorker)...)
	p.rota(as(bot, "verify", drawn[0])...)

	p.create(as(ann, "sample", "resume", settleWorker)...)
	if run := p.review("--settle"); run.Open.Total() != 0 {
		t.Fatalf("%+v", run)
	}
	if strata := decoded[show.Draw](p, "sample", "draw").Strata; len(strata) != 2 {
		t.Errorf("want one stratum for each verifier: %+v", strata)
	}
}

func TestAJudgementFromAnotherBranchBlocksNothing(t *testing.T) {
	p := settled(t, 1)
	p.commit()
	p.git("checkout", "-q", "-b", "judged")
	id := decoded[show.Draw](p, "sample", "draw").Strata[0].Drawn[0]
	p.rota(judging(ann, id, rules.Major)...)
	p.commit()
	p.git("checkout", "-q", "main")
	p.now = p.now.AddDate(0, 0, 1)
	p.review()
	p.commit()
	p.squash("judged")
	p.contains(p.rota("check", "--strict"), "warn: defect-reopens")
	p.review()
	if p.classOf(id) != "gone_unverified" || p.rota("check") != "" {
		t.Error(p.rota("show", id))
	}
}
