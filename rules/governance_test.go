package rules_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
)

func headerOn(day, turn int, by string) rules.RecordHeader {
	return rules.RecordHeader{ID: fmt.Sprint(day, "-", turn), At: rules.At(sample.Start.AddDate(0, 0, day)), Turn: turn, By: by, Role: rules.Person}
}

func TestWilson(t *testing.T) {
	// Each bound is the proportion p for which |hits/n − p| is z standard errors.
	for _, c := range [][2]int{{1, 10}, {2, 3}, {15, 148}, {1, 29}, {500, 1000}} {
		low, high := rules.Wilson(c[0], c[1])
		for _, p := range []float64{low, high} {
			if z := math.Abs(float64(c[0])/float64(c[1])-p) / math.Sqrt(p*(1-p)/float64(c[1])); math.Abs(z-1.959964) > 1e-6 || low >= high {
				t.Errorf("%v: %v is %v standard errors away", c, p, z)
			}
		}
	}
	for c, want := range map[[2]int]string{{0, 0}: "0.0000 1.0000", {0, 10}: "0.0000 0.2775", {10, 10}: "0.7225 1.0000"} {
		if low, high := rules.Wilson(c[0], c[1]); fmt.Sprintf("%.4f %.4f", low, high) != want {
			t.Errorf("%v: %v to %v", c, low, high)
		}
	}
}

func TestADrawsSize(t *testing.T) {
	var population []string
	for i := range 100 {
		population = append(population, fmt.Sprint("VF-", i))
	}
	for _, c := range []struct {
		rate                 float64
		least, doubled, want int
	}{{0.05, 10, 0, 10}, {0.07, 1, 0, 7}, {0.071, 1, 0, 8}, {0.05, 10, 2, 20}, {0.6, 0, 1, 100}, {0, 1e9, 1, 100}} {
		d, s := rules.Draw{Rate: c.rate, Min: c.least}, rules.Stratum{Population: population, DoubledBy: population[:c.doubled]}
		drawn := d.Pick(s)
		slices.Reverse(s.Population)
		same := slices.Equal(drawn, d.Pick(s))
		d.Seed++
		if len(drawn) != c.want || !same || slices.Equal(drawn, d.Pick(s)) {
			t.Errorf("%+v: %v", c, drawn)
		}
	}
}

func TestSuspension(t *testing.T) {
	var s rules.Sampling
	judge := func(day, n int, defect rules.Defect, draw string) {
		for range n {
			header := headerOn(day, len(s.Assessments), "person")
			s.Assessments = append(s.Assessments, &rules.SampleJudgement{Act: header, Verification: header.ID, Verifier: "Bot", Draw: draw, Defect: defect})
		}
	}
	want := func(day int, suspended bool, why string) {
		t.Helper()
		if s.Suspended("bot", sample.Start.AddDate(0, 0, day)) != suspended || s.Suspended("other", sample.Start.AddDate(0, 0, day)) {
			t.Error(why)
		}
	}
	judge(0, 20, rules.Minor, "SD-1")
	judge(0, 5, rules.Critical, "")
	judge(10, 9, rules.NoDefect, "SD-1")
	judge(10, 1, rules.Major, "SD-1")
	want(30, false, "1 of 30 is within the limit, and what was not drawn does not count")
	want(31, true, "1 of 10 is left in the window")
	want(99, true, "time alone does not end a suspension")
	s.Resumes = append(s.Resumes, &rules.Resume{Act: headerOn(33, 0, "bOt"), Verifier: "Bot"})
	want(34, true, "a worker cannot end its own suspension")
	s.Resumes = append(s.Resumes, &rules.Resume{Act: headerOn(35, 0, "person"), Verifier: "BOT"})
	judge(36, 9, rules.Major, "SD-2")
	want(36, false, "only 9 are judged since the resume")
	judge(36, 1, rules.NoDefect, "SD-2")
	want(36, true, "the tenth is judged")
}

// For any records in any order, a change is complete only if someone who is not an
// author approved this snapshot, and nobody asked for a correction since.
func TestNoSequenceOfRecordsCompletesAChangeWithoutAnApproval(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(1, 7)), map[rules.ChangeState]bool{}
	for range 3000 {
		survey := rules.Survey{Snapshot: "now", Risk: rules.Risk{Profile: rules.StandardRisk}}
		c, approved, corrections := &rules.Change{Steps: []rules.Record{&rules.ChangeSubmission{Act: headerOn(0, 0, "author"), Survey: survey}}}, false, 0
		for turn := 1; turn < 9; turn++ {
			header := headerOn(0, turn, []string{"author", "ann", "bob"}[random.IntN(3)])
			if random.IntN(5) == 0 {
				c.Steps = append(c.Steps, &rules.ChangeDecision{Act: header, Route: rules.Routes()[2+random.IntN(2)]})
			} else {
				r := &rules.ChangeReview{Act: header, Verdict: rules.ReviewVerdicts()[random.IntN(4)], Snapshot: []string{"now", "then"}[random.IntN(2)], Early: random.IntN(6) == 0}
				c.Steps = append(c.Steps, r)
				if r.Verdict == rules.AskForCorrection {
					approved, corrections = false, corrections+1
				}
				approved = approved || r.Verdict == rules.Approve && r.By != "author" && r.Snapshot == "now" && !r.Early
			}
			status := c.Cycle().Status(&survey, nil)
			seen[status.State] = true
			if status.State == rules.Complete && !approved || status.State == rules.Terminal && corrections < 4 {
				t.Fatalf("%s after %d records", status.State, turn)
			}
		}
	}
	if len(seen) != 8 {
		t.Error("reached only", seen)
	}
}

func TestTheAuthorOfARevertCannotSignOff(t *testing.T) {
	const ann, bob = "ann@example.org", "bob@example.org"
	register := new(rules.Register)
	for _, name := range []string{ann, bob} {
		register.Reviewers = append(register.Reviewers, rules.Reviewer{ID: name, Scopes: []string{"*"}, Keys: []string{sample.Key(name)}, Since: rules.At(time.Time{})})
	}
	version := func(id string) map[string]string { return map[string]string{"a.go": id} }
	signed := func(day int, by, id string) *rules.Signoff {
		s := &rules.Signoff{Act: headerOn(day, 0, by), ScopeID: "repo:a/b", Verdict: rules.Approve, Files: version(id)}
		s.Signature = sample.Sign(by, s.Digest())
		return s
	}
	p := rules.Provenance{Whole: true, Files: version("1"), Revisions: []rules.Revision{{Files: version("1")}, {Files: version("2")}, {Files: version("1"), Authors: []string{ann}}}}
	var flaws []rules.Flaw
	for _, v := range p.Evaluate([]*rules.Signoff{signed(0, bob, "2"), signed(1, ann, "1"), signed(2, ann, "squashed away"), signed(3, bob, "1")}, register, nil) {
		flaws = append(flaws, v.Flaw)
	}
	if want := []rules.Flaw{rules.FilesChanged, rules.Authored, rules.Authored, ""}; !slices.Equal(flaws, want) {
		t.Error(flaws)
	}
	// An earlier sign-off of the same files does not hide who made the change and its revert.
	if results := p.Evaluate([]*rules.Signoff{signed(0, bob, "1"), signed(1, ann, "1")}, register, nil); results[1].Flaw != rules.Authored {
		t.Error(results[1].Flaw)
	}
}

// An approval has a caveat exactly when it does nothing to complete a change.
func TestOnlyAnApprovalThatCompletesNothingHasACaveat(t *testing.T) {
	random, caveats := rand.New(rand.NewPCG(2, 7)), map[string]bool{}
	for range 3000 {
		survey := rules.Survey{Snapshot: "now", Risk: rules.Risk{Profile: rules.StandardRisk, Lenses: []string{"security"}}}
		c := &rules.Change{Steps: []rules.Record{&rules.ChangeSubmission{Act: headerOn(0, 0, "author"), Survey: survey}}}
		for turn := 1; turn < 7; turn++ {
			header := headerOn(0, turn, []string{"author", "ann", "bob"}[random.IntN(3)])
			header.ID = strconv.Itoa(turn)
			if random.IntN(5) == 0 {
				c.Steps = append(c.Steps, &rules.ChangeDecision{Act: header, Route: rules.Redesign})
				continue
			}
			c.Steps = append(c.Steps, &rules.ChangeReview{
				Act: header, Verdict: rules.ReviewVerdicts()[random.IntN(2)], Snapshot: []string{"now", "then"}[random.IntN(2)],
				Lenses: survey.Risk.Lenses[:random.IntN(2)],
			})
		}
		cycle, counts := c.Cycle(), false
		for _, step := range c.Steps {
			caveat := cycle.Caveat(step, &survey, nil)
			r, isReview := step.(*rules.ChangeReview)
			caveats[caveat], counts = true, counts || isReview && r.Approves() && caveat == ""
		}
		if status := cycle.Status(&survey, nil); counts != (status.State == rules.Complete) {
			t.Fatalf("the change is %s, and whether an approval counts is %t", status.State, counts)
		}
	}
	if len(caveats) < 10 || caveats["It does not count, because ."] {
		t.Error("the caveats are", caveats)
	}
}
