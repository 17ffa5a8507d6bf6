package page

import (
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func hasSamples(h *audit.History) bool {
	return len(h.Sampling().Draws)+len(h.Sampling().Assessments)+len(h.Sampling().Resumes) > 0
}

type qualityPage struct {
	Summary                              sentence
	Notices                              []task
	Days                                 int
	Workers, Awaiting, Judgements, Draws table
}

// A sampleRow is a verification that was drawn for a sample, or judged.
type sampleRow struct {
	Date, Verifier, By, Note, Command string
	Finding                           link
	Defect                            tag
}

type drawRow struct {
	head           *rules.RecordHeader
	ID, Date, What string
}

// The values of the judgements' "state" filter.
const (
	ratedState   = "In the defect rate"
	unratedState = "Not in the defect rate"
)

var (
	suspendedTag = tag{"fail", "Suspended"}
	wrongDefects = []string{words.Name(rules.Major), words.Name(rules.Critical)}
)

func (p *page) addQuality() {
	sampling, awaiting := p.h.Sampling(), p.awaiting()
	report := sampling.Report(p.h.AsOf())
	rated := map[*rules.SampleJudgement]bool{}
	page := qualityPage{Summary: p.qualitySummary(report, len(awaiting)), Days: rules.SampleDays}
	for _, q := range report {
		for _, j := range sampling.Rated(q.Name, p.h.AsOf()) {
			rated[j] = true
		}
		if sampling.Suspended(q.Name, p.h.AsOf()) {
			text := q.Name + " may not verify fixes until a person resumes it."
			page.Notices = append(page.Notices, task{text, namedCommand("sample resume", q.Name)})
		}
	}
	page.Workers = plainTable(p, "workers", "Workers", "No worker's fixes have been sampled.", fewRows, mapped(report, p.workerRow))
	page.Awaiting = paginate(p, listing[sampleRow]{
		name: "awaiting", title: "Awaiting judgement", empty: "No sampled fix is waiting.", size: fewRows, items: awaiting,
	})
	page.Judgements = paginate(p, listing[*rules.SampleJudgement]{
		name: "judgements", title: "Judgements", empty: "Nobody has judged a fix yet.", size: fewRows, items: sampling.Assessments,
		row: p.judgementRow,
		facets: func(j *rules.SampleJudgement) facets {
			own := facets{state: unratedState, severity: words.Name(j.Defect), reviewer: nameFilter(j.By)}
			own.verifier = nameFilter(j.Verifier)
			if rated[j] {
				own.state = ratedState
			}
			return own
		},
	})
	page.Draws = paginate(p, listing[drawRow]{
		name: "draws", title: "Draws and resumed workers", empty: "No sample has been drawn.", size: fewRows, items: drawRows(sampling),
	})
	p.addFilled("quality", page)
}

// wrongOf writes "2 of 14 sampled fixes were wrong", of the rated judgements that pass a query.
func (p *page) wrongOf(q query, defects, judged int) sentence {
	q = q.and("state", ratedState)
	wrong := p.rowsIn(p.path, "judgements", "judgements", q.and("severity", wrongDefects...), defects)
	all := p.rowsIn(p.path, "judgements", "judgements", q, judged)
	return say(wrong, " of ", all, phrase.Either(judged, " sampled fix", " sampled fixes"),
		phrase.Either(defects, " was", " were"), " wrong")
}

func (p *page) qualitySummary(report []rules.Quality, awaiting int) sentence {
	var judged, defects int
	var suspended []string
	for _, q := range report {
		judged, defects = judged+q.Judged, defects+q.Defects
		if p.h.Sampling().Suspended(q.Name, p.h.AsOf()) {
			suspended = append(suspended, q.Name)
		}
	}
	lately := " in the last " + phrase.Count(rules.SampleDays, "day")
	summary := say(p.wrongOf(nil, defects, judged), lately, ".")
	if judged == 0 {
		summary = say("No sampled fix was judged", lately, ", so nothing shows how often the workers are wrong.")
	}
	if len(suspended) == 0 {
		summary = say(summary, " No worker is suspended.")
	} else {
		summary = say(summary, " Suspended: ", phrase.And(suspended), ".")
	}
	if awaiting > 0 {
		waiting := p.rowsIn(p.path, "awaiting", "awaiting", nil, awaiting)
		summary = say(summary, " ", waiting, phrase.Either(awaiting, " sampled fix waits", " sampled fixes wait"),
			" for a person to judge.")
	}
	return summary
}

type workerRow struct {
	Name, Since, Likely string
	State               tag
	Result              sentence
	Range               *shareRange // nil if nothing was judged
}

// A shareRange is the confidence interval of a defect rate, as a bar in percent of its cell.
type shareRange struct{ Colour, From, Width, Share string }

func (p *page) workerRow(q rules.Quality) workerRow {
	row := workerRow{Name: q.Name, State: tag{"none", "May verify"}, Result: say("None was judged.")}
	if all := p.h.Sampling().Suspensions(q.Name, p.h.AsOf()); len(all) > 0 {
		if last := all[len(all)-1]; last.Resume == nil {
			row.State, row.Since = suspendedTag, "Since "+words.Date(last.From)
		} else {
			row.Since = "Resumed on " + words.Date(last.Resume.At.UTC()) + ", by " + last.Resume.By
		}
	}
	if q.Judged == 0 {
		return row
	}
	percent := func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
	row.Result = say(p.wrongOf(query{"verifier": {nameFilter(q.Name)}}, q.Defects, q.Judged), ".")
	row.Likely = "Of all that it verifies, probably " + percent(q.Low) + " to " + percent(q.High) + " are wrong."
	if q.Defects == 0 {
		row.Likely = "A sample of this size cannot rule out that up to " + percent(q.High) + " of all that it verifies are wrong."
	}
	share := min(float64(q.Defects)/float64(q.Judged), 0.99) // The mark must stay inside the cell.
	row.Range = &shareRange{row.State.Key, percent(q.Low), percent(q.High - q.Low), percent(share)}
	return row
}

func (p *page) awaiting() (rows []sampleRow) {
	done, fingerprints := map[string]bool{}, map[string]string{}
	for _, j := range p.h.Sampling().Assessments {
		done[j.Verification] = true
	}
	for _, f := range p.h.Findings() {
		for _, line := range p.h.Ledger(f.Fingerprint) {
			fingerprints[line.ID] = f.Fingerprint
		}
	}
	for _, d := range p.h.Sampling().Draws {
		for _, stratum := range d.Strata {
			for _, id := range stratum.Drawn {
				if fingerprint, known := fingerprints[id]; known && !done[id] {
					done[id] = true
					rows = append(rows, sampleRow{
						Date: words.Date(d.At.UTC()), Verifier: stratum.Name, Finding: p.titledLink(fingerprint),
						Command: "rota sample judge " + rules.FindingID(fingerprint) + " --defect none",
					})
				}
			}
		}
	}
	return rows
}

var defectTags = map[rules.Defect]tag{
	rules.NoDefect: {"pass", "No defect"}, rules.Minor: {"partial", "Minor defect"},
	rules.Major: {"warn", "Major defect"}, rules.Critical: {"fail", "Critical defect"},
}

func (p *page) judgementRow(j *rules.SampleJudgement) any {
	row := sampleRow{
		Date: words.Date(j.At.UTC()), Verifier: j.Verifier, By: j.By, Note: phrase.Clip(j.Note, 300),
		Finding: p.titledLink(j.Fingerprint), Defect: defectTags[j.Defect],
	}
	if j.Draw == "" {
		row.Note = joinDots(row.Note, "It was not in a sample, so it does not affect the defect rate.")
	}
	return row
}

func drawRows(s rules.Sampling) (rows []drawRow) {
	add := func(head *rules.RecordHeader, what string) {
		rows = append(rows, drawRow{head, head.ID, words.Date(head.At.UTC()), what})
	}
	for _, d := range s.Draws {
		what := []string{fmt.Sprintf("Drawn from the last %s, with the seed %d", phrase.Count(d.Days, "day"), d.Seed)}
		for _, stratum := range d.Strata {
			part := fmt.Sprintf("%d of the %d that %s verified", len(stratum.Drawn), len(stratum.Population), stratum.Name)
			if len(stratum.DoubledBy) > 0 {
				part += ", doubled after a critical defect"
			}
			what = append(what, part)
		}
		add(&d.Act, joinDots(what...))
	}
	for _, r := range s.Resumes {
		add(&r.Act, r.By+" resumed "+r.Verifier)
	}
	slices.SortFunc(rows, func(a, b drawRow) int { return rules.CompareHeaders(a.head, b.head) })
	return rows
}
