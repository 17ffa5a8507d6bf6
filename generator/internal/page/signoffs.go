package page

import (
	"cmp"
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var (
	reviewedTag        = tag{"pass", "Signed off"}
	changedSinceTag    = tag{"warn", "Changed since sign-off"}
	correctionTag      = tag{"fail", "Correction asked for"}
	signoffUnprovenTag = tag{"unproven", "Sign-off unproven"}

	signoffTags = map[rules.SignoffState]tag{
		rules.Reviewed: reviewedTag, rules.SignoffUnproven: signoffUnprovenTag, rules.Changed: changedSinceTag,
		rules.NotSignedOff: {"none", "Not signed off"},
	}
)

// HasSignoffs reports whether people sign off the workspace's scopes. It works on
// a public history too, which has only each scope's sign-off state.
func HasSignoffs(h *audit.History) bool {
	return h.Register() != nil || len(h.Signoffs()) > 0 ||
		slices.ContainsFunc(h.Scopes(), func(s *audit.Scope) bool { return h.SignoffState(s) != rules.NotSignedOff })
}

// allSignoffResults returns those of every scope, oldest first.
func allSignoffResults(h *audit.History) (results rules.SignoffResults) {
	ids := mapped(h.Signoffs(), func(s *rules.Signoff) string { return s.ScopeID })
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		results = append(results, h.SignoffResults(id)...)
	}
	slices.SortFunc(results, func(a, b rules.SignoffResult) int { return rules.CompareHeaders(&a.Act, &b.Act) })
	return results
}

type signoffRow struct {
	ID, Date, By, Counts string
	Scope                *link
	Tag                  tag
	Files                string
	Checklist            link
	Outdated             bool
	Findings             []rules.ReviewFinding
}

var flawTags = map[rules.Flaw]tag{
	"": reviewedTag, rules.FilesChanged: changedSinceTag, rules.HistoryShort: signoffUnprovenTag, rules.NotApproved: correctionTag,
}

// signoffFilter returns a sign-off's value for the "state" filter. These are in people's links,
// so they differ from the tags. tables.js shows them as the tags.
func signoffFilter(flaw rules.Flaw) string {
	values := map[rules.Flaw]string{"": "Reviewed", rules.FilesChanged: "Changed since review", rules.HistoryShort: "Unproven"}
	return cmp.Or(values[flaw], "Earns nothing")
}

func (p *page) signoffsTable(results rules.SignoffResults) table {
	return paginate(p, listing[rules.SignoffResult]{
		name: "signoffs", title: "Sign-offs", empty: "Nobody has signed off yet.", size: fewRows, items: results, row: p.signoffRow,
		anchor: func(r rules.SignoffResult) string { return r.ID },
		facets: func(r rules.SignoffResult) facets {
			return facets{state: signoffFilter(r.Flaw), reviewer: nameFilter(r.By), scope: r.ScopeID}
		},
	})
}

func (p *page) signoffRow(r rules.SignoffResult) any {
	row := signoffRow{
		ID: r.ID, Date: words.Date(r.At.UTC()), By: r.By, Scope: p.scopeCell(r.ScopeID), Files: phrase.Count(len(r.Files), "file"),
		Tag: cmp.Or(flawTags[r.Flaw], doesNotCountTag), Counts: "Yes.", Findings: r.Findings,
	}
	if r.Flaw == rules.HistoryShort {
		row.Counts = "Not known, because the site was built without the git history that shows who wrote the files."
	} else if r.Flaw != "" {
		row.Counts = "No, because " + r.Flaw.Why() + "."
	}
	if pin := r.Checklist; pin != nil {
		row.Checklist = link{Text: checklistName(*pin)}
		row.Outdated = !slices.ContainsFunc(p.h.Checklists(), func(c *rules.Checklist) bool { return c.Pin() == *pin })
		if !row.Outdated {
			row.Checklist = p.link(permalink.Checklist(pin.Name), row.Checklist.Text)
		}
	}
	return row
}

func checklistName(pin rules.ChecklistPin) string {
	if pin.Version == "" {
		return pin.Name
	}
	return pin.Name + ", version " + pin.Version
}
