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

// A proofLine says which proof a result comes from. With no ID there is none.
type proofLine struct {
	ID, Date, By string
	Commit       link
}

func (s *site) proofLine() proofLine {
	if last := s.h.LastProof(); last != nil {
		return s.lineOf(last)
	}
	return proofLine{}
}

func (s *site) lineOf(proof *rules.Proof) proofLine {
	line := proofLine{proof.ID, words.Date(proof.At.UTC()), proof.By, link{Text: "no commit"}}
	version := revision.Version(proof.Version)
	if commit, changed := version.Commit(), version.Dirty(); commit != "" {
		if line.Commit = s.commitLink(commit); changed {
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
		name: "proofs", size: fewRows, title: "Saved proofs", empty: "None is on record.", items: p.h.Proofs(),
		row: func(file *audit.Audited[rules.Proof]) any {
			proof := file.Record
			others := slices.DeleteFunc(slices.Clone(proof.Features), func(f rules.FeatureProof) bool { return f.Verdict == rules.Passed })
			row := proofRow{p.lineOf(proof), auditTags(file.Problems), fmt.Sprintf("%d of %d", len(proof.Features)-len(others), len(proof.Features)), len(proof.Gaps), proof.Loosened}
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

// baselines returns nil if there are none.
func (p *page) baselines(now *rules.Proof) table {
	var rows []baselineRow
	for _, f := range now.Features {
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
	if rows == nil {
		return nil
	}
	return paginate(p, listing[baselineRow]{name: "baselines", size: fewRows, title: "Baselines", items: rows, first: inOrder[baselineRow], row: asIs[baselineRow]})
}

// proofCharts draws the gaps, then each of today's baselines that was ever measured.
func (s *site) proofCharts(now *rules.Proof) ([]*chart.Figure, error) {
	const mostCharts = 24
	proofs := s.h.Proofs()
	gaps := chart.TimeSeries{ID: "gaps-over-time", Title: "Gaps over time", Axis: "Proof", Note: "Each column is one saved proof."}
	if len(proofs) == 0 {
		return nil, nil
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
	for _, kind := range kinds {
		gaps.Keys = append(gaps.Keys, keys(gapTag(kind))...)
	}
	for _, proof := range proofs {
		point := chart.Point{Label: words.Date(proof.Record.At.UTC()), Values: make([]int, len(kinds))}
		for _, gap := range proof.Record.Gaps {
			point.Values[slices.Index(kinds, gap.Kind)]++
		}
		gaps.Points = append(gaps.Points, point)
	}
	first, err := gaps.Figure()
	figures := []*chart.Figure{first}
	for _, f := range now.Features {
		for _, key := range slices.Sorted(maps.Keys(f.Baselines)) {
			if readings := readingsOf(proofs, f.ID, key); readings.Points != nil && len(figures) <= mostCharts {
				readings.ID = "baseline-" + strconv.Itoa(len(figures))
				figures = append(figures, readings.Figure())
			}
		}
	}
	return figures, err
}

func readingsOf(proofs []*audit.Audited[rules.Proof], feature, key string) chart.Readings {
	readings := chart.Readings{
		Title: key + " of " + feature, Note: "What each saved proof measured. A mark may pass its bound by the margin.",
		Met: keys(metTag)[0], Missed: keys(missedTag)[0], Bound: chart.Key{Class: "bound", Name: "Bound"},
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

// provenTags tell a check that is quiet and proven from one that is only quiet.
// A workspace that proves nothing makes no such claim.
func (s *site) provenTags(record rules.CheckRecord) []tag {
	switch quiet := record.Passed > 0 && record.Failed == 0; {
	case !Proves(s.h):
	case s.proof.Proves(record.Check) && quiet:
		return []tag{{"pass", "Quiet and proven"}}
	case s.proof.Proves(record.Check):
		return []tag{{"pass", "Proven"}}
	case quiet:
		return []tag{{"unproven", "Only quiet"}}
	}
	return nil
}
