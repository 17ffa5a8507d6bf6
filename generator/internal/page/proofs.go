package page

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A proofLine says which proof a result comes from. Its ID is empty if there is no proof.
type proofLine struct {
	ID, Date, Age, By string
	Commit            link
}

func (s *site) proofLine(proof *rules.Proof) proofLine {
	if proof == nil {
		return proofLine{}
	}
	line := proofLine{proof.ID, words.Date(proof.At.UTC()), s.fromToday(proof.At.UTC()), proof.By, link{Text: "no commit"}}
	version := revision.Version(proof.Version)
	if commit := version.Commit(); commit != "" {
		line.Commit = s.commitLink(commit)
		if version.Dirty() {
			line.Commit.Text += " with changes"
		}
	}
	return line
}

type proofRow struct {
	proofLine
	Tags     []tag
	Passed   string
	Gaps     int
	Loosened string
}

func (p *page) proofs() table {
	return paginate(p, listing[*audit.Audited[rules.Proof]]{
		name: "proofs", size: fewRows, title: "Saved proofs", empty: "None has been saved.", items: p.h.Proofs(),
		row: func(file *audit.Audited[rules.Proof]) any {
			proof := file.Record
			passed := fmt.Sprintf("%d of %d", passedFeatures(proof), len(proof.Features))
			row := proofRow{p.proofLine(proof), auditTags(file.Problems), passed, len(proof.Gaps), proof.Loosened}
			if proof.Loosened != "" {
				row.Tags = append(row.Tags, tag{"warn", "Loosened"})
			}
			return row
		},
	})
}

type baselineRow struct {
	Feature, Key, Bounds, Condition, Value string
	Result                                 tag
	Tighter                                string
}

var (
	metTag    = tag{"pass", "Met"}
	missedTag = tag{"fail", "Missed"}
)

func (p *page) baselineRows() (rows []baselineRow) {
	for _, f := range p.proof.Features {
		for _, key := range slices.Sorted(maps.Keys(f.Baselines)) {
			baseline := f.Baselines[key]
			row := baselineRow{Feature: f.ID, Key: key, Bounds: baseline.String(), Condition: baseline.Condition, Result: notTriedTag}
			if value, measured := f.Numbers[key]; measured && f.Works() {
				row.Value, row.Result = strconv.FormatFloat(value, 'g', 15, 64), metTag
				if tighter, ok := baseline.Tightened(value); ok {
					row.Tighter = tighter.String()
				}
			}
			if f.Misses(key) != "" {
				row.Result = missedTag
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// proofCharts draws the gaps, then each current baseline that was ever measured.
func (s *site) proofCharts() []*chart.Figure {
	const maxCharts = 24
	proofs := s.h.Proofs()
	gaps := chart.TimeSeries{ID: "gaps-over-time", Title: "Gaps over time", Axis: "Proof", Note: "Each column is one saved proof."}
	if len(proofs) == 0 {
		return nil
	} else if len(proofs) > chart.MaxPoints {
		gaps.Note = fmt.Sprintf("The latest %d of %d saved proofs.", chart.MaxPoints, len(proofs))
		proofs = proofs[len(proofs)-chart.MaxPoints:]
	}
	kinds := []rules.GapKind{rules.NoCheck, rules.NoMutant, rules.MutantNotCaught}
	for _, proof := range proofs {
		for _, gap := range proof.Record.Gaps {
			if !slices.Contains(kinds, gap.Kind) {
				kinds = append(kinds, gap.Kind)
			}
		}
	}
	gaps.Keys = chartKeys(mapped(kinds, gapTag)...)
	gaps.Points = mapped(proofs, func(proof *audit.Audited[rules.Proof]) chart.Point {
		ofKind := func(kind rules.GapKind) int {
			return count(proof.Record.Gaps, func(g rules.Gap) bool { return g.Kind == kind })
		}
		return chart.Point{Label: words.Date(proof.Record.At.UTC()), Values: mapped(kinds, ofKind)}
	})
	figures := []*chart.Figure{gaps.Figure()}
	for _, f := range s.proof.Features {
		for _, key := range slices.Sorted(maps.Keys(f.Baselines)) {
			if readings := readingsOf(proofs, f.ID, key); readings.Points != nil && len(figures) <= maxCharts {
				readings.ID = "baseline-" + strconv.Itoa(len(figures))
				figures = append(figures, readings.Figure())
			}
		}
	}
	return figures
}

func readingsOf(proofs []*audit.Audited[rules.Proof], feature, key string) chart.Readings {
	readings := chart.Readings{
		Title: key + " of " + feature, Note: "What each saved proof measured. A value may be past its bound by up to the margin.",
		Met: metTag.chartKey(), Missed: missedTag.chartKey(), Bound: chart.Key{Class: "bound", Name: "Bound"},
	}
	for _, proof := range proofs {
		f := proof.Record.Feature(feature)
		if f == nil || !f.Works() {
			continue
		}
		if value, measured := f.Numbers[key]; measured {
			reading := chart.Reading{Label: words.Date(proof.Record.At.UTC()), Value: value, Met: f.Baselines[key].Meets(value)}
			for _, bound := range []*float64{f.Baselines[key].Min, f.Baselines[key].Max} {
				if bound != nil {
					reading.Bounds = append(reading.Bounds, *bound)
				}
			}
			readings.Points = append(readings.Points, reading)
		}
	}
	return readings
}

// provenTags says whether a proof shows that a check can fail. A workspace that
// does not use proofs gets no such tags.
func (s *site) provenTags(record rules.CheckRecord) []tag {
	switch neverFailed := record.Passed > 0 && record.Failed == 0; {
	case !ShowsProofs(s.h):
	case s.proof.Proves(record.Check) && neverFailed:
		return []tag{{"pass", "Never failed, but proven"}}
	case s.proof.Proves(record.Check):
		return []tag{{"pass", "Proven"}}
	case neverFailed:
		return []tag{{"unproven", "Never failed, not proven"}}
	}
	return nil
}
