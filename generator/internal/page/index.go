package page

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/rota/rota/generator/internal/export"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules/audit"
)

// entriesPerPart is the size of the parts of an index. They go oldest first, so that one more run changes few of them.
const entriesPerPart = 2000

// addIndex plans the index of all findings, which findings.js reads. Every table of findings is filtered
// from it, because a browser takes seconds to parse tens of thousands of rows as HTML.
func (p *page) addIndex() {
	for i, part := range slices.Collect(slices.Chunk(p.h.Findings(), entriesPerPart)) {
		p.addGrid(permalink.Index(i+1), indexColumns, part, p.indexCells)
		p.addGrid(permalink.IndexCSV(i+1), export.CSVColumns(), part, p.lastingCSVRow)
	}
}

var indexColumns = strings.Fields(`id title path line source tags origin scopePage retired urgency first
	state severity rule owner scope check class mark since new baseline newly-reported reopened fixed`)

// indexCells returns a finding's cell in each of indexColumns.
func (p *page) indexCells(f *audit.Finding) []string {
	now, last, own := status.Of(p.h, f), f.Last(), p.findingFacets(f)
	first, cause := words.Date(firstListed(f)), origin(f)
	line := onlyIf(last.Details.Line > 0, strconv.Itoa(last.Details.Line))
	source := p.lastSource(f).Href
	if start, ok := strings.CutSuffix(source, "#L"+line); ok {
		source = start + "#L" // The findings of one file then share the value.
	}
	var tags, fixed, reopened string
	for _, t := range slices.Insert(markTags(now), 0, statusTag(now)) {
		tags = several(tags, t.Key+" "+t.Text)
	}
	if now.State == status.Fixed {
		fixed = words.Date(last.Review.ReviewedAt.UTC())
	}
	if r := lastReopenedBy(f); r != nil {
		reopened = words.Date(r.ReviewedAt.UTC())
	}
	return []string{
		f.ID, p.findingLink(last).Text, last.Details.Path, line, source, tags, strings.ToLower(cause.Text),
		p.scopePaths[f.Scope.ID], onlyIf(f.Scope.Retired, "yes"), strconv.FormatInt(p.urgency(f), 10), first,
		own.state, own.severity, own.rule, own.owner, own.scope, own.check, own.class, own.mark, words.Date(now.OpenSince()),
		onlyIf(cause == tag{}, first), onlyIf(cause == baselineTag, first), onlyIf(cause == newlyReportedTag, first), reopened, fixed,
	}
}

// A lastRun has the cells of findings.csv that change with each run of a scope.
type lastRun struct {
	Date string `json:"last_listed"`
	ID   string `json:"last_run"`
}

var lastRunColumns = []int{slices.Index(export.CSVColumns(), "last_listed"), slices.Index(export.CSVColumns(), "last_run")}

// lastingCSVRow leaves out the cells that name the scope's last run, so that the next run changes nothing.
func (s *site) lastingCSVRow(f *audit.Finding) []string {
	row := export.CSVRow(s.h, f, s.input.Owners, s.input.BaseURL)
	if f.Last().Review == f.Scope.Last() {
		for _, i := range lastRunColumns {
			row[i] = ""
		}
	}
	return row
}

// lastRuns returns those cells, by scope id.
func (s *site) lastRuns() map[string]lastRun {
	runs := map[string]lastRun{}
	for _, f := range s.h.Findings() {
		if _, known := runs[f.Scope.ID]; !known {
			runs[f.Scope.ID] = lastRun{words.Date(f.Scope.Last().ReviewedAt.UTC()), f.Scope.Last().RunID}
		}
	}
	return runs
}

// A column has each of its values once. Row i has Values[Of[i]]. If the rows are all alike or all different, Of is left out.
type column struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
	Of     []int    `json:"of,omitzero"`

	places map[string]int // in Values
}

func (c *column) add(value string) {
	place, known := c.places[value]
	if !known {
		place = len(c.Values)
		c.places[value], c.Values = place, append(c.Values, value)
	}
	c.Of = append(c.Of, place)
}

// addGrid plans a script that hands over the findings' cells as columns. They go as the
// text of their JSON, which browsers parse faster than they do the same value as code.
func (s *site) addGrid(path string, names []string, findings []*audit.Finding, cells func(*audit.Finding) []string) {
	s.addText(path, func(out *bytes.Buffer) error {
		columns := mapped(names, func(name string) *column {
			return &column{Name: name, Of: make([]int, 0, len(findings)), places: map[string]int{}}
		})
		for _, f := range findings {
			for i, cell := range cells(f) {
				columns[i].add(cell)
			}
		}
		for _, c := range columns {
			if len(c.Values) == 1 || len(c.Values) == len(findings) {
				c.Of = nil
			}
		}
		return json.MarshalWrite(out, columns, scriptOptions)
	})
}

// An indexed table is filtered from the index, and not from its rows.
type indexed struct {
	Members string // its findings, as numbers that say in turn how many of the index to skip, and how many to take
	PerPart int
	Guide   string
}

func (p *page) indexedAs(findings []*audit.Finding) *indexed {
	positions := mapped(findings, func(f *audit.Finding) int { return p.positions[f] })
	slices.Sort(positions)
	var counts []int
	next := 0
	for _, position := range positions {
		if position > next || counts == nil {
			counts = append(counts, position-next, 0)
		}
		counts[len(counts)-1]++
		next = position + 1
	}
	return &indexed{strings.Join(mapped(counts, strconv.Itoa), " "), entriesPerPart, string(p.glossary)}
}
