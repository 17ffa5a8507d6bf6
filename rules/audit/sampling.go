package audit

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/rules"
)

// A sampler holds what the sampling rules look up.
type sampler struct {
	rules.Sampling
	verifications []*rules.Line // by workers, oldest first
	byID          map[string]*rules.Line
	draws         map[string]*rules.Draw
}

type sampled[T any] struct {
	*sampler
	record T
}

var drawRecomputes = newRule("draw-recomputes", Block,
	`Repeating a draw with its seed gives the same result. Each stratum was drawn from that worker's
	verifications in those days, and was doubled only for a critical defect of that worker. It warns if the
	draw left out a verification or a critical defect, which a merge can cause.`,
	func(p *pass, s sampled[*rules.Draw]) {
		d, at := s.record, p.fileOf(s.record)
		earlier := s.before(&d.Act)
		for i, stratum := range d.Strata {
			at := at.at("strata[%d]", i)
			p.sameList(at.at("drawn"), stratum.Drawn, d.Pick(stratum))
			for j, id := range stratum.Population {
				if line := s.byID[id]; line == nil || !d.Covers(line) || !rules.SameName(line.By, stratum.Name) {
					p.report(at.at("population[%d]", j), "is %q, but the ledger has no such verification by %q in those days"+restore,
						id, stratum.Name)
				}
			}
			for j, id := range stratum.DoubledBy {
				if !slices.ContainsFunc(earlier.Assessments, func(a *rules.SampleJudgement) bool {
					return a.ID == id && a.Defect == rules.Critical && rules.SameName(a.Verifier, stratum.Name)
				}) {
					p.report(at.at("doubled_by[%d]", j), "is %q, which is not an earlier critical defect of %q"+restore, id, stratum.Name)
				}
			}
		}
		p.nothingLeftOut(s, earlier)
	})

func (p *pass) nothingLeftOut(s sampled[*rules.Draw], earlier rules.Sampling) {
	d, listed, ledger := s.record, map[string]bool{}, rules.Ledger{}
	for _, stratum := range d.Strata {
		for _, id := range slices.Concat(stratum.Population, stratum.DoubledBy) {
			listed[id] = true
		}
	}
	// A line from the same second as the draw may have been written just after it.
	end := sort.Search(len(s.verifications), func(i int) bool { return !s.verifications[i].At.UTC().Before(d.At.UTC()) })
	for i := end - 1; i >= 0 && d.Covers(s.verifications[i]); i-- {
		ledger[s.verifications[i].Fingerprint] = p.History.ledger[s.verifications[i].Fingerprint]
	}
	again := *d
	again.Stratify(ledger, earlier)
	for _, stratum := range again.Strata {
		due := slices.DeleteFunc(stratum.Population, func(id string) bool { return !s.byID[id].At.UTC().Before(d.At.UTC()) })
		if len(due) == 0 {
			continue
		}
		if missed := slices.DeleteFunc(append(due, stratum.DoubledBy...), func(id string) bool { return listed[id] }); len(missed) > 0 {
			p.reportAs(Warn, p.fileOf(d).at("strata"), "leave out %s of %q; draw on a branch that has all the records",
				quoted(missed), stratum.Name)
		}
	}
}

// before returns the draws and judgements that are earlier than a record.
func (s *sampler) before(header *rules.RecordHeader) rules.Sampling {
	draws := sort.Search(len(s.Draws), func(i int) bool { return !header.After(&s.Draws[i].Act) })
	judged := sort.Search(len(s.Assessments), func(i int) bool { return !header.After(&s.Assessments[i].Act) })
	return rules.Sampling{Draws: s.Draws[:draws], Assessments: s.Assessments[:judged]}
}

var judgementHolds = newRule("judgement-holds", Block,
	`A judgement is about a worker's verification in the ledger, and is made by neither the fixer nor that worker. The draw that it
	names took that verification. It invalidates that fix's verifications if the defect is major or critical, and otherwise none.`,
	func(p *pass, s sampled[*rules.SampleJudgement]) {
		a, at, lines := s.record, p.fileOf(s.record), p.History.ledger[s.record.Fingerprint]
		line := s.byID[a.Verification]
		if line == nil || lines.FixVerifiedBy(line) == nil || !rules.SameName(line.By, a.Verifier) {
			p.report(at.at("verification"), "is %q, but the ledger has no such verification of that finding by %q"+restore,
				a.Verification, a.Verifier)
			return
		}
		if policy.Judge(a.By, lines.FixVerifiedBy(line), line, rules.SameName) != nil {
			p.report(at.at("by"), "is %q, who made or verified the fix (%s); have someone else judge it",
				a.By, rules.DistinctReviewerRequired)
		}
		took := func(stratum rules.Stratum) bool { return slices.Contains(stratum.Drawn, line.ID) }
		if a.Draw != "" && !slices.ContainsFunc(cmp.Or(s.draws[a.Draw], new(rules.Draw)).Strata, took) {
			p.report(at.at("draw"), "is %s, but no such draw took %s"+restore, a.Draw, line.ID)
		}
		ofAnotherFix := func(id string) bool {
			l := lines.Named(rules.Verification, id)
			return l == nil || l.Fix != line.Fix
		}
		serious := a.Defect.Invalidates()
		if serious != slices.Contains(a.Spends, line.ID) || serious != (len(a.Spends) > 0) || slices.ContainsFunc(a.Spends, ofAnotherFix) {
			p.report(at.at("spends"), "is %s, which does not follow from the defect %s in %s"+restore, quoted(a.Spends), a.Defect, line.ID)
		}
	})

var resumeHolds = newRule("resume-holds", Block, "No worker ended its own suspension.",
	func(p *pass, r *rules.Resume) {
		if err := policy.Resume(r); err != nil {
			p.report(p.fileOf(r).at("by"), "is not allowed (%v); delete this record, and have someone else resume the worker", err)
		}
	})

type verification struct {
	*rules.Line
	suspensions []rules.Suspension
}

// This only warns, because a worker on one branch cannot know of judgements on another.
var verifierTrusted = newRule("verifier-trusted", Warn, "No worker verified a fix while it was suspended for its sampled defects.",
	func(p *pass, v verification) {
		for _, s := range v.suspensions {
			if t := v.At.UTC(); t.After(s.From) && (s.Resume == nil || t.Before(s.Resume.At.UTC())) {
				p.report(p.lineOf(v.Line), "is by %q, who was suspended on %s; have a person judge it", v.By, s.From.Format(time.DateOnly))
			}
		}
	})

func (a *auditor) checkSampling() {
	s := &sampler{Sampling: samplingBy(a.records, endOfTime), byID: map[string]*rules.Line{}, draws: map[string]*rules.Draw{}}
	for _, resume := range s.Resumes {
		resumeHolds.apply(a, resume)
	}
	if len(s.Draws)+len(s.Assessments) == 0 {
		return
	}
	for _, line := range validRecords(a.records.Ledger) {
		if line.Type == rules.Verification && line.Role == rules.Worker && s.byID[line.ID] == nil {
			s.verifications = append(s.verifications, line)
			s.byID[line.ID] = line
		}
	}
	slices.SortStableFunc(s.verifications, func(a, b *rules.Line) int { return a.At.UTC().Compare(b.At.UTC()) })

	for _, d := range s.Draws {
		s.draws[d.ID] = d
		drawRecomputes.apply(a, sampled[*rules.Draw]{s, d})
	}
	for _, judgement := range s.Assessments {
		judgementHolds.apply(a, sampled[*rules.SampleJudgement]{s, judgement})
	}
	suspensions := map[string][]rules.Suspension{}
	for _, line := range s.verifications {
		if _, known := suspensions[line.By]; !known {
			suspensions[line.By] = s.Suspensions(line.By, endOfTime)
		}
		verifierTrusted.apply(a, verification{line, suspensions[line.By]})
	}
	overturned := func(step *Step) bool { return a.History.overturnedAt(step, endOfTime) != nil }
	for _, f := range a.History.findings {
		if slices.ContainsFunc(f.Steps, overturned) && !f.Scope.Retired {
			defectReopens.apply(a, f)
		}
	}
}
