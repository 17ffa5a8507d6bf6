package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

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
		p.made(judging(ann, drawn[i], defect)...)
	}
	p.refused(2, "already", judging(bob, drawn[0], rules.NoDefect)...)
	if next := draw(); !next.Doubled || len(next.Drawn) != 6 || draw().Doubled {
		t.Errorf("only the next draw is doubled: %+v", next)
	}
	p.holds(p.rota("show"), drawn[0], "open again")

	if p.review("--settle").Open.GoneUnconfirmed != 2 || p.classOf(drawn[0]) != "gone_unverified" || p.classOf(drawn[2]) != "fixed" {
		t.Fatal(p.rota("show"))
	}
	// Settling finds the same commit, and does not overrule the person.
	if p.review("--settle"); p.classOf(drawn[0]) != "judged defective" {
		t.Fatal(p.rota("show"))
	}
	p.rota(as(bob, "fix", drawn[0], "--ref=properly")...)
	p.rota(as(ann, "verify", drawn[0], drawn[1])...)
	if p.review().Open.Total() != 1 {
		t.Fatal(p.rota("show"))
	}

	report := decoded[show.Quality](p, "sample", "report").Strata
	if q := report[0]; len(report) != 1 || q.Name != "rota settle" || q.Judged != 3 || q.Defects != 2 || math.Abs(q.Low-0.2077)+math.Abs(q.High-0.9385) > 1e-4 {
		t.Errorf("%+v", report)
	}
	if p.now = p.now.AddDate(0, 0, 31); decoded[show.Quality](p, "sample", "report").Strata[0].Judged != 0 || len(decoded[show.Draw](p, "sample", "draw").Strata) != 0 {
		t.Error("old records still count")
	}
	if out := p.rota("check", "--strict"); out != "" {
		t.Error(out)
	}
}

func TestAWorkerIsSuspendedUntilAPersonResumesIt(t *testing.T) {
	p := settled(t, 10)
	const worker = "rota settle"
	drawn := decoded[show.Draw](p, "sample", "draw").Strata[0].Drawn
	p.rota(judging(ann, drawn[0], rules.Major)...)
	for _, id := range drawn[1:9] {
		p.rota(judging(ann, id, rules.NoDefect)...)
	}
	p.refused(2, "not suspended", as(ann, "sample", "resume", worker)...)
	p.holds(p.rota(judging(ann, drawn[9], rules.NoDefect)...), "is suspended")

	// It lasts when the judgements have left the report.
	p.now = p.now.AddDate(0, 2, 0)
	p.write("src/b.py", "pass\n")
	p.commit()
	if run := p.review("--settle"); run.Open.GoneUnconfirmed != 2 {
		t.Fatalf("%+v", run)
	}
	p.holds(p.rota("show"), "verifier_suspended")
	p.refused(1, "verifier_suspended", "settle")
	p.refused(1, "verifier_suspended", as("Rota Settle", "verify", drawn[0])...)
	p.refused(1, "person_required", as(bot, "sample", "resume", worker)...)
	p.rota(as(bot, "verify", drawn[0])...)

	p.made(as(ann, "sample", "resume", worker)...)
	if run := p.review("--settle"); run.Open.Total() != 0 {
		t.Fatalf("%+v", run)
	}
	if strata := decoded[show.Draw](p, "sample", "draw").Strata; len(strata) != 2 {
		t.Errorf("each verifier has a stratum: %+v", strata)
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
	p.holds(p.rota("check", "--strict"), "warn: defect-reopens")
	if p.review(); p.classOf(id) != "gone_unverified" || p.rota("check") != "" {
		t.Error(p.rota("show", id))
	}
}
