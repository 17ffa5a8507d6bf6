package page

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/rules"
)

// The most folders and files in the tree, and in the treemap. The table has all the files.
const (
	treeSize    = 400
	treemapSize = 150
)

type filesPage struct {
	Lead    sentence
	Treemap *chart.Figure
	Tree    render.Part
	Files   table
}

type fileRow struct {
	Name          string
	Severity      rules.Severity
	Serious, Open number
}

// branches are the rows of the tree that are directly in one folder.
type branches struct {
	Rows []branch
	Cut  bool // the folder has smaller ones too
}

type branch struct {
	Name     string
	Open     number
	Share    string      // of all open findings, as a percentage
	Inside   render.Part // nil for a file
	Unfolded bool
}

func (p *page) addFiles() {
	top := p.survey.top
	files := paginate(p, listing[*folder]{
		name: "files", title: "Files", items: p.survey.files, ordered: true, size: fewRows, omitEmpty: true,
		row:    p.fileRow,
		facets: func(file *folder) facets { return facets{severity: string(file.worst)} },
	})
	p.add("files", func() any {
		page := filesPage{Lead: p.openLead("by where they are"), Files: files}
		if n := len(p.survey.open) - top.open; n > 0 {
			rows := p.findingsWhere(query{"path": {noValue}, "state": {"open"}}, n)
			page.Lead = say(page.Lead, " The map leaves out ", rows, " with no file.")
		}
		if top.open > 0 {
			page.Tree = p.treeOf(top, top.largestPart(treeSize))
			page.Treemap = chart.Treemap{
				ID: "treemap", Title: "Where the open findings are",
				Note: "A block's size is its number of open findings, and its colour is their highest severity.",
				Keys: mapped(severities, severityKey), Blocks: p.blocksOf(top, top.largestPart(treemapSize)),
			}.Figure()
		}
		return page
	})
}

func (p *page) openIn(d *folder) number {
	return p.findingsWhere(query{"path": {d.path}, "state": {"open"}}, d.open)
}

func (p *page) fileRow(d *folder) any {
	serious := query{"path": {d.path}, "state": {"open"}, isSerious.key: isSerious.values}
	return fileRow{d.path, d.worst, p.findingsWhere(serious, d.serious), p.openIn(d)}
}

func (p *page) treeOf(d *folder, shown map[*folder]bool) render.Part {
	all := p.survey.top.open
	rows := mapped(filter(d.children, func(child *folder) bool { return shown[child] }), func(child *folder) branch {
		row := branch{Name: child.nameIn(d), Open: p.openIn(child), Share: fmt.Sprintf("%.1f%%", 100*float64(child.open)/float64(all))}
		if len(child.children) > 0 {
			hidesOthers := len(d.children) > 1 && len(child.children) > 8 // It would push them off the screen.
			row.Inside, row.Unfolded = p.treeOf(child, shown), 2*child.open > all && !hidesOthers
		}
		return row
	})
	return func(out *bytes.Buffer) error {
		return p.templates.Execute(out, "branches", branches{rows, len(rows) < len(d.children)})
	}
}

// blocksOf returns the blocks inside a folder's. What is too small to show is one last block.
func (p *page) blocksOf(d *folder, shown map[*folder]bool) (blocks []chart.Block) {
	rest := chart.Block{Name: "others", Detail: "Smaller files", Class: "heat-none", Size: d.open}
	if d.path != "" {
		rest.Href, rest.Detail = p.openIn(d).Href, "Smaller files in "+d.path
	}
	for _, child := range filter(d.children, func(child *folder) bool { return shown[child] }) {
		blocks = append(blocks, chart.Block{
			Name: child.nameIn(d), Detail: child.path, Href: p.openIn(child).Href,
			Class: severityKey(child.worst).Class, Size: child.open, Blocks: p.blocksOf(child, shown),
		})
		rest.Size -= child.open
	}
	if blocks != nil && rest.Size > 0 {
		blocks = append(blocks, rest)
	}
	return blocks
}

// severities has the most serious first, and the unknown one last.
var severities = []rules.Severity{rules.P0, rules.P1, rules.P2, rules.P3, ""}

func severityKey(s rules.Severity) chart.Key {
	return chart.Key{Class: cmp.Or(string(s), "none"), Name: cmp.Or(string(s), "No severity")}
}
