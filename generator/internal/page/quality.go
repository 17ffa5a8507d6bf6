package page

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var overturnedTag = tag{"lapsed", words.Overturned}

func hasSamples(h *audit.History) bool {
	return len(h.Sampling().Draws)+len(h.Sampling().Assessments)+len(h.Sampling().Resumes) > 0
}

type qualityPage struct {
	Notices                    []task
	Intervals                  *chart.Figure
	Awaiting, Judgements, Acts table
}

// A sampleRow is a verification that was drawn, or judged.
type sampleRow struct {
	Date, Verifier, By, Note, Command string
	Finding                           link
	Defect                            tag
}

type sampleActRow struct {
	act            *rules.RecordHeader
	ID, Date, What string
}

func (s *site) addQuality() {
	p := s.page(permalink.Quality, permalink.Quality, "Quality")
	sampling := s.h.Sampling()
	page := qualityPage{
		Awaiting: paginate(p, listing[sampleRow]{
			name: "awaiting", title: "Awaiting judgement", empty: "All that was drawn is judged.", size: fewRows, items: p.awaiting(), row: asIs[sampleRow],
		}),
		Judgements: paginate(p, listing[*rules.SampleJudgement]{
			name: "judgements", title: "Judgements", empty: "Nobody has judged one yet.", size: fewRows, items: sampling.Assessments, row: p.judgementRow,
			facets: func(a *rules.SampleJudgement) facets { return facets{severity: words.Name(a.Defect)} },
		}),
		Acts: paginate(p, listing[sampleActRow]{
			name: "draws", title: "Draws and resumes", empty: "Nothing has been drawn.", size: fewRows, items: sampleActs(sampling), row: asIs[sampleActRow],
		}),
	}
	intervals := chart.Intervals{
		ID: "intervals", Title: "Wrong verifications in the last " + strconv.Itoa(rules.SampleDays) + " days", Limit: rules.ToleratedDefects,
		Note: "The share of each worker's sampled verifications that had a major or critical defect. A worker is suspended when its whole bar is past the limit, with at least 10 judged.",
	}
	for _, q := range sampling.Report(s.h.AsOf()) {
		suspended := sampling.Suspended(q.Name, s.h.AsOf())
		intervals.Rows = append(intervals.Rows, chart.Interval{Label: q.Name, Hits: q.Defects, Trials: q.Judged, Low: q.Low, High: q.High, Marked: suspended})
		if suspended {
			page.Notices = append(page.Notices, task{q.Name + " may not verify until a person resumes it.", namedCommand("sample resume", q.Name)})
		}
	}
	page.Intervals = intervals.Figure()
	p.add("quality", func() (any, error) { return page, nil })
}

func (p *page) titledLink(fingerprint string) link {
	if lives := p.findings[rules.FindingID(fingerprint)]; lives != nil {
		return p.findingLink(lives[0].Last())
	}
	return link{Text: fingerprint}
}

func (p *page) awaiting() (rows []sampleRow) {
	done, fingerprints := map[string]bool{}, map[string]string{}
	for _, a := range p.h.Sampling().Assessments {
		done[a.Verification] = true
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
					command := "rota sample judge " + rules.FindingID(fingerprint) + " --defect none"
					rows, done[id] = append(rows, sampleRow{Date: words.Date(d.At.UTC()), Verifier: stratum.Name, Finding: p.titledLink(fingerprint), Command: command}), true
				}
			}
		}
	}
	return rows
}

var defectTags = map[rules.Defect]tag{
	rules.NoDefect: {"pass", "No defect"}, rules.Minor: {"partial", "Minor defect"}, rules.Major: {"warn", "Major defect"}, rules.Critical: {"fail", "Critical defect"},
}

func (p *page) judgementRow(a *rules.SampleJudgement) any {
	row := sampleRow{Date: words.Date(a.At.UTC()), Verifier: a.Verifier, By: a.By, Note: phrase.Clip(a.Note, 300), Finding: p.titledLink(a.Fingerprint), Defect: defectTags[a.Defect]}
	if a.Draw == "" {
		row.Note = dotted(row.Note, "No draw took it, so it counts in no rate.")
	}
	return row
}

func sampleActs(s rules.Sampling) (rows []sampleActRow) {
	add := func(act *rules.RecordHeader, what string) {
		rows = append(rows, sampleActRow{act, act.ID, words.Date(act.At.UTC()), what})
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
		add(&d.Act, dotted(what...))
	}
	for _, r := range s.Resumes {
		add(&r.Act, r.By+" resumed "+r.Verifier)
	}
	slices.SortFunc(rows, func(a, b sampleActRow) int { return rules.CompareHeaders(a.act, b.act) })
	return rows
}
