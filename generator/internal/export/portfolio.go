package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Counts are the figures of status.json that a portfolio adds up.
type Counts struct {
	OpenFindings int        `json:"open_findings"`
	Open         rules.Open `json:"open"`
	RetiredOpen  int        `json:"retired_open_findings"`
	Tally
}

func (c *Counts) plus(other Counts) {
	c.OpenFindings += other.OpenFindings
	c.Open = c.Open.Plus(other.Open)
	c.RetiredOpen += other.RetiredOpen
	c.Tally.plus(other.Tally)
}

func (t *Tally) plus(other Tally) {
	t.Late += other.Late
	t.Marks.Waived += other.Marks.Waived
	t.Marks.Verified += other.Marks.Verified
	t.Marks.Withdrawn += other.Marks.Withdrawn
}

// A Project is an entry of a portfolio's status.json.
type Project struct {
	Name     string `json:"name"`
	Group    string `json:"group,omitzero"`
	Page     string `json:"page"`
	Failed   bool   `json:"failed"`
	Failure  string `json:"failure,omitzero"`
	*Figures        // nil if it failed, since a zero would look like good news
}

// Figures are what a portfolio's exports keep of a project.
type Figures struct {
	AsOf rules.Time `json:"as_of"`
	Counts
	Coverage  rules.Coverage `json:"coverage"`
	LastRunAt *rules.Time    `json:"last_run_at"`
	Stopped   bool           `json:"stopped"`

	owners []ownerStatus
}

// FiguresOf returns the figures that a project's own status.json has too.
func FiguresOf(h *audit.History, tallies Tallies) *Figures {
	f := &Figures{AsOf: rules.At(h.AsOf()), Coverage: h.Coverage(), owners: tallies.byOwner}
	f.Counts = Counts{OpenFindings: h.Open().Total(), Open: h.Open(), RetiredOpen: retiredOpen(h), Tally: tallies.all}
	if reviews := audit.Ordinary(h.Reviews()); len(reviews) > 0 {
		f.LastRunAt = new(rules.At(reviews[len(reviews)-1].ReviewedAt.UTC()))
	}
	return f
}

// A Portfolio is the status.json of several projects.
type Portfolio struct {
	Format int        `json:"format"`
	AsOf   rules.Time `json:"as_of"`
	Failed int        `json:"failed_projects"`
	Counts
	Coverage struct {
		Total int `json:"scopes_total"`
		Fresh int `json:"reviewed_within_interval"`
	} `json:"coverage"`
	Projects []Project     `json:"projects"`
	Owners   []ownerStatus `json:"owners,omitzero"`
}

// PortfolioOf adds up the projects that did not fail.
func PortfolioOf(projects []Project, asOf time.Time, public bool) Portfolio {
	p, byOwner := Portfolio{Format: 1, AsOf: rules.At(asOf), Projects: projects}, map[string]*ownerStatus{}
	for _, project := range projects {
		if project.Failed {
			p.Failed++
			continue
		}
		p.plus(project.Counts)
		p.Coverage.Total += project.Coverage.Total
		p.Coverage.Fresh += project.Coverage.Fresh
		for _, own := range project.owners {
			key := owners.Key(own.Name)
			sum := cmp.Or(byOwner[key], &ownerStatus{Name: own.Name})
			sum.OpenFindings += own.OpenFindings
			sum.plus(own.Tally)
			byOwner[key] = sum
		}
	}
	if !public {
		p.Owners = []ownerStatus{}
		for _, key := range slices.Sorted(maps.Keys(byOwner)) {
			p.Owners = append(p.Owners, *byOwner[key])
		}
	}
	return p
}

// Write writes status.json.
func (p Portfolio) Write(out *bytes.Buffer) error { return writeJSON(out, p) }

// ProjectCSV returns a project's rows of a portfolio's findings.csv. Base is the portfolio's address, or "".
func ProjectCSV(name string, h *audit.History, byFile owners.ByFile, base string) []byte {
	var rows bytes.Buffer
	w := csv.NewWriter(&rows)
	for _, f := range h.Findings() {
		_ = w.Write(append([]string{name}, CSVRow(h, f, byFile, permalink.Under(base, name))...)) // A Buffer never fails.
	}
	w.Flush()
	return bytes.Clone(rows.Bytes()) // It is kept until all projects are built, so it should have no room to spare.
}

// PortfolioCSV writes the rows of each project below one heading.
func PortfolioCSV(out *bytes.Buffer, projects [][]byte) {
	out.WriteString("project," + strings.Join(CSVColumns(), ",") + "\n")
	size := 0
	for _, rows := range projects {
		size += len(rows)
	}
	out.Grow(size)
	for _, rows := range projects {
		out.Write(rows)
	}
}
