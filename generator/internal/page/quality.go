package page

import (
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func hasSamples(h *audit.History) bool {
	return len(h.Sampling().Draws)+len(h.Sampling().Assessments)+len(h.Sampling().Resumes) > 0
}

type qualityPage struct {
	Notices                     []task
	Intervals                   *chart.Figure
	Awaiting, Judgements, Draws table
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

func (p *page) addQuality() {
	sampling := p.h.Sampling()
	page := qualityPage{
		Awaiting: paginate(p, listing[sampleRow]{
			name: "awaiting", title: "Awaiting judgement", empty: "Every sampled fix has been judged.", size: fewRows, items: p.awaiting(),
		}),
		Judgements: paginate(p, listing[*rules.SampleJudgement]{
			name: "judgements", title: "Judgements", empty: "Nobody has judged a fix yet.", size: fewRows, items: sampling.Assessments,
			row: p.judgementRow, facets: func(j *rules.SampleJudgement) facets { return facets{severity: words.Name(j.Defect)} },
		}),
		Draws: paginate(p, listing[drawRow]{
			name: "draws", title: "Draws and resumed workers", empty: "No sample has been drawn.", size: fewRows, items: drawRows(sampling),
		}),
	}
	intervals := chart.Intervals{
		ID: "intervals", Title: fmt.Sprintf("Wrong verifications in the last %d days", rules.SampleDays), Limit: rules.ToleratedDefects,
		Note: "The share of each worker's sampled verifications that had a major or critical defect. " +
			"A worker is suspended when at least 10 are judged and its whole bar is past the limit.",
	}
	for _, q := range sampling.Report(p.h.AsOf()) {
		suspended := sampling.Suspended(q.Name, p.h.AsOf())
		row := chart.Interval{Label: q.Name, Hits: q.Defects, Trials: q.Judged, Low: q.Low, High: q.High, Marked: suspended}
		intervals.Rows = append(intervals.Rows, row)
		if suspended {
			text := q.Name + " may not verify fixes until a person resumes it."
			page.Notices = append(page.Notices, task{text, namedCommand("sample resume", q.Name)})
		}
	}
	page.Intervals = intervals.Figure()
	p.addFilled("quality", page)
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
		what := []string{fmt.Sprintf("Seed %d, over %s", d.Seed, phrase.Count(d.Days, "day"))}
		for _, stratum := range d.Strata {
			part := fmt.Sprintf("%d of %d by %s", len(stratum.Drawn), len(stratum.Population), stratum.Name)
			if len(stratum.DoubledBy) > 0 {
				part += ", doubled"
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
