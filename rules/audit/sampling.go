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
	suspensions   map[string][]rules.Suspension // by worker
}

var drawRecomputes = newRule("draw-recomputes", Block,
	`Repeating a draw with its seed gives the same result. Each stratum was drawn from that worker's
	verifications in those days, and was doubled only for a critical defect of that worker. It warns if the
	draw left out a verification or a critical defect, which a merge can cause.`,
	func(p *pass, d *rules.Draw) {
		earlier := p.samples.before(&d.Act)
		for i, stratum := range d.Strata {
			at := p.at("strata[%d]", i)
			p.sameList(at.at("drawn"), stratum.Drawn, d.Pick(stratum))
			for j, id := range stratum.Population {
				if line := p.samples.byID[id]; line == nil || !d.Covers(line) || !rules.SameName(line.By, stratum.Name) {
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
		p.nothingLeftOut(d, earlier)
	})

func (p *pass) nothingLeftOut(d *rules.Draw, earlier rules.Sampling) {
	s, listed, ledger := p.samples, map[string]bool{}, rules.Ledger{}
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
			p.reportAs(Warn, p.at("strata"), "leave out %s of %q; draw on a branch that has all the records",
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
	func(p *pass, j *rules.SampleJudgement) {
		lines := p.History.ledger[j.Fingerprint]
		line := p.samples.byID[j.Verification]
		if line == nil || lines.FixVerifiedBy(line) == nil || !rules.SameName(line.By, j.Verifier) {
			p.report(p.at("verification"), "is %q, but the ledger has no such verification of that finding by %q"+restore,
				j.Verification, j.Verifier)
			return
		}
		if policy.Judge(j.By, lines.FixVerifiedBy(line), line, rules.SameName) != nil {
			p.report(p.at("by"), "is %q, who made or verified the fix (%s); have someone else judge it",
				j.By, rules.DistinctReviewerRequired)
		}
		took := func(stratum rules.Stratum) bool { return slices.Contains(stratum.Drawn, line.ID) }
		if j.Draw != "" && !slices.ContainsFunc(cmp.Or(p.samples.draws[j.Draw], new(rules.Draw)).Strata, took) {
			p.report(p.at("draw"), "is %s, but no such draw took %s"+restore, j.Draw, line.ID)
		}
		ofAnotherFix := func(id string) bool {
			l := lines.Named(rules.Verification, id)
			return l == nil || l.Fix != line.Fix
		}
		serious := j.Defect.Invalidates()
		if serious != slices.Contains(j.Spends, line.ID) || serious != (len(j.Spends) > 0) || slices.ContainsFunc(j.Spends, ofAnotherFix) {
			p.report(p.at("spends"), "is %s, which does not follow from the defect %s in %s"+restore, quoted(j.Spends), j.Defect, line.ID)
		}
	})

var resumeHolds = newRule("resume-holds", Block, "No worker ended its own suspension.",
	func(p *pass, r *rules.Resume) {
		if policy.Resume(r) != nil {
			p.report(p.at("by"), "is %q, who cannot end their own suspension; delete this record (check --since reports that once)", r.By)
		}
	})

// This only warns, because a worker on one branch cannot know of judgements on another.
var verifierTrusted = newRule("verifier-trusted", Warn, "No worker verified a fix while it was suspended for its sampled defects.",
	func(p *pass, v *rules.Line) {
		for _, s := range p.samples.suspensions[v.By] {
			if t := v.At.UTC(); t.After(s.From) && (s.Resume == nil || t.Before(s.Resume.At.UTC())) {
				p.report(p.lineOf(v), "is by %q, who was suspended on %s; have a person judge it", v.By, s.From.Format(time.DateOnly))
			}
		}
	})

func (a *auditor) checkSampling() {
	s := &sampler{Sampling: samplingBy(a.records, endOfTime), byID: map[string]*rules.Line{}, draws: map[string]*rules.Draw{}}
	a.samples = s
	for _, resume := range s.Resumes {
		resumeHolds.apply(a, a.fileOf(resume), resume)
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
		drawRecomputes.apply(a, a.fileOf(d), d)
	}
	for _, judgement := range s.Assessments {
		judgementHolds.apply(a, a.fileOf(judgement), judgement)
	}
	s.suspensions = map[string][]rules.Suspension{}
	for _, line := range s.verifications {
		if _, known := s.suspensions[line.By]; !known {
			s.suspensions[line.By] = s.Suspensions(line.By, endOfTime)
		}
		verifierTrusted.apply(a, location{}, line)
	}
	overturned := func(s *Span) bool { return a.History.overturnedAt(&s.Step, endOfTime) != nil }
	for _, f := range a.History.findings {
		if slices.ContainsFunc(f.Spans, overturned) && !f.Scope.Retired {
			defectReopens.apply(a, location{}, f)
		}
	}
}

// Sampling returns the draws, the judgements and the resumes.
func (h *History) Sampling() rules.Sampling { return h.sampling }

// OverturnedBy returns the judgement that invalidated a verification, or nil.
func (h *History) OverturnedBy(line *rules.Line) *rules.SampleJudgement {
	return h.overturningJudgement(line.ID, h.asOf)
}

// Overturned returns the judgement that invalidated the verification of a fixed
// finding, or nil. The scope's next run counts the finding as open again.
func (h *History) Overturned(f *Finding) *rules.SampleJudgement {
	return h.overturnedAt(f.Last(), h.asOf)
}

// OpenAgain reports whether a finding that its last run left closed will be open in
// the next, because its decision lapsed or its verification was invalidated.
//
// Deprecated: For rota's own use.
func (h *History) OpenAgain(f *Finding) bool { return h.Lapsed(f) != nil || h.Overturned(f) != nil }

func (h *History) overturningJudgement(id string, t time.Time) *rules.SampleJudgement {
	if judgement := h.overturnedBy[id]; judgement != nil && !judgement.At.UTC().After(t) {
		return judgement
	}
	return nil
}

// overturnedAt returns the judgement, made by t, that invalidated the verification of
// a fixed step, or nil. The step may be nil.
func (h *History) overturnedAt(step *Step, t time.Time) *rules.SampleJudgement {
	if len(h.overturnedBy) == 0 || step == nil || step.Class != rules.Fixed {
		return nil
	}
	for id := range rules.Words(step.Row.VerificationRef) {
		if judgement := h.overturningJudgement(id, t); judgement != nil {
			return judgement
		}
	}
	return nil
}

// verifiedAgain reports whether a row may name the same fix as an earlier fixed step:
// that step's verification was invalidated, and the row has another one or none.
func (p *pass) verifiedAgain(e *entry, fixed *Step, row *rules.Row) bool {
	judgement := p.History.overturnedAt(fixed, e.ReviewedAt.UTC())
	return judgement != nil && !slices.ContainsFunc(judgement.Spends, func(id string) bool { return rules.Names(row.VerificationRef, id) })
}

// invalidateOverturned invalidates the verifications that a judgement rejected, so that
// no later run can use them. Their fix still counts, and can be verified again.
func (h *History) invalidateOverturned(e *entry, fingerprint string, judgement *rules.SampleJudgement) {
	for _, id := range judgement.Spends {
		if line := h.ledger[fingerprint].Named(rules.Verification, id); line != nil {
			h.invalidate(line, e.Review)
		}
	}
}

// This only warns, because a run on one branch cannot know of a judgement on another.
var defectReopens = newRule("defect-reopens", Warn,
	"A finding whose verification was judged a major or critical defect is not left as fixed by a later run of its scope.",
	func(p *pass, f *Finding) {
		last := f.Scope.Last()
		if judgement := p.History.overturnedAt(f.Last(), last.ReviewedAt.UTC().Add(-1)); judgement != nil {
			p.report(p.fileOf(judgement), "invalidated the verification of %s, but %s left it as fixed; run %s again",
				f.ID, last.RunID, f.Scope.ID)
		}
	})
