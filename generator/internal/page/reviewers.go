package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var (
	reviewedTag     = tag{"pass", words.Reviewed}
	changedSinceTag = tag{"warn", words.ChangedSinceReview}
	notSignedOffTag = tag{"none", "Not signed off"}
	earnsNothingTag = tag{"none", "Earns nothing"}

	signoffTags = map[rules.SignoffState]tag{rules.Reviewed: reviewedTag, rules.Changed: changedSinceTag, rules.NotSignedOff: notSignedOffTag}
)

// HasSignoffs reports whether people sign off the workspace's scopes. It also
// holds of a public history, if that has anything to show for it.
func HasSignoffs(h *audit.History) bool {
	return h.Register() != nil || len(h.Signoffs()) > 0 ||
		slices.ContainsFunc(h.Scopes(), func(s *audit.Scope) bool { return h.SignoffState(s) != rules.NotSignedOff })
}

// judges reports whether the site needs the words for people's judgement.
func judges(h *audit.History) bool {
	return HasSignoffs(h) || len(h.Changes())+len(h.Incidents()) > 0 || hasSamples(h) || h.Config().Waivers != nil || slices.ContainsFunc(h.Scopes(), h.Quarantined)
}

type reviewersPage struct {
	Summary                 string
	Queue, People, Signoffs table
	Checklists              links
}

type queueRow struct {
	Scope        link
	Tags         []tag
	Last, Who    string
	Command      string
	changedFirst int
}

type reviewerRow struct {
	ID, Name, Scopes, Dates       string
	Holding, Changed, Void, Queue int
	Reviews, Judged               int
}

type signoffRow struct {
	ID, Date, By, Why string
	Scope             *link
	Tag               tag
	Files             string
	Checklist         link
	Outdated          bool
	Findings          []rules.ReviewFinding
}

func (s *site) addReviewers() {
	p := s.page(permalink.Reviewers, permalink.Reviewers, "Reviewers")
	var vouches rules.SignoffResults
	var queue []queueRow
	reviewed := 0
	for _, id := range signedScopes(s.h) {
		vouches = append(vouches, s.h.SignoffResults(id)...)
	}
	slices.SortFunc(vouches, func(a, b rules.SignoffResult) int { return rules.CompareHeaders(&a.Act, &b.Act) })
	for _, scope := range s.h.CatalogScopes() {
		if s.h.SignoffState(scope) == rules.Reviewed {
			reviewed++
		} else if s.awaitsSignoff(scope) {
			queue = append(queue, p.queueRow(scope))
		}
	}
	page := reviewersPage{
		Summary: fmt.Sprintf("%d of %s with files %s reviewed.", reviewed, phrase.Count(reviewed+len(queue), "scope"), phrase.Either(reviewed, "is", "are")),
		Queue: paginate(p, listing[queueRow]{
			name: "queue", title: "The queue", empty: "Every scope that has files is reviewed.", size: fewRows, items: queue, row: asIs[queueRow],
			first: func(a, b queueRow) int { return a.changedFirst - b.changedFirst },
		}),
		People: paginate(p, listing[reviewerRow]{
			name: "reviewers", title: "People", empty: "The register lists nobody.", size: fewRows, items: s.reviewerRows(vouches), first: inOrder[reviewerRow], row: asIs[reviewerRow],
		}),
		Signoffs:   p.signoffsTable(vouches),
		Checklists: firstLinks(fewRows, s.h.Checklists(), func(c *rules.Checklist) link { return p.link(permalink.Checklist(c.Name), checklistName(c.Pin())) }),
	}
	p.add("reviewers", func() (any, error) { return page, nil })
	for _, list := range s.h.Checklists() {
		s.addChecklist(list)
	}
}

func signedScopes(h *audit.History) (ids []string) {
	for _, s := range h.Signoffs() {
		ids = append(ids, s.ScopeID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// awaitsSignoff leaves out a page or a video that has no files to vouch for.
func (s *site) awaitsSignoff(scope *audit.Scope) bool {
	return s.h.SignoffState(scope) != rules.Reviewed && s.h.Config().Selector(scope.Scope) != ""
}

func (s *site) registerRows() []rules.Reviewer {
	return cmp.Or(s.h.Register(), new(rules.Register)).Reviewers
}

// entitled returns who may sign off a scope today, authorship aside.
func (s *site) entitled(scope *audit.Scope) (ids []string) {
	for _, row := range s.registerRows() {
		if row.Active(s.h.AsOf()) && row.Has(scope.ID) && !hasName(ids, row.ID) {
			ids = append(ids, row.ID)
		}
	}
	return ids
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return rules.SameName(other, name) })
}

func (p *page) queueRow(scope *audit.Scope) queueRow {
	state, last := p.h.SignoffResults(scope.ID).State()
	row := queueRow{
		Scope: p.scopeLink(scope.ID), Tags: []tag{signoffTags[state]}, Command: scopeCommand("signoff --verdict approved", scope),
		Who: cmp.Or(strings.Join(p.entitled(scope), ", "), "Nobody in the register"),
	}
	if last != nil {
		row.Last, row.changedFirst = words.Date(last.At.UTC())+", by "+last.By, -1
	}
	if p.h.Quarantined(scope) {
		row.Tags = append(row.Tags, quarantinedTag)
	}
	return row
}

// reviewerRows has the register's people, and then any others who signed.
func (s *site) reviewerRows(vouches rules.SignoffResults) (rows []reviewerRow) {
	find := func(name string) int {
		return slices.IndexFunc(rows, func(r reviewerRow) bool { return rules.SameName(r.ID, name) })
	}
	for _, r := range s.registerRows() {
		if find(r.ID) < 0 {
			rows = append(rows, reviewerRow{ID: r.ID})
		}
		row, dates := &rows[find(r.ID)], "Since "+words.Date(r.Since.UTC())
		if !r.Until.IsZero() {
			dates += ", until " + words.Date(r.Until.End())
		}
		if r.Maintainer {
			dates += ", as a maintainer"
		}
		row.Name, row.Scopes, row.Dates = cmp.Or(r.Name, row.Name), dotted(row.Scopes, strings.Join(r.Scopes, ", ")), dotted(row.Dates, dates)
	}
	for _, v := range vouches {
		if find(v.By) < 0 {
			rows = append(rows, reviewerRow{ID: v.By, Dates: "Not in the register"})
		}
		switch row := &rows[find(v.By)]; v.Flaw {
		case "":
			row.Holding++
		case rules.FilesChanged:
			row.Changed++
		default:
			row.Void++
		}
	}
	for i := range rows {
		s.countWork(&rows[i])
	}
	return rows
}

func (s *site) countWork(row *reviewerRow) {
	for _, scope := range s.h.CatalogScopes() {
		if s.awaitsSignoff(scope) && hasName(s.entitled(scope), row.ID) {
			row.Queue++
		}
	}
	for _, c := range s.h.Changes() {
		for _, step := range c.Steps {
			if r, ok := step.(*rules.ChangeReview); ok && rules.SameName(r.By, row.ID) {
				row.Reviews++
			}
		}
	}
	for _, a := range s.h.Sampling().Assessments {
		if rules.SameName(a.By, row.ID) {
			row.Judged++
		}
	}
}

func vouchTag(v rules.SignoffResult) tag {
	return cmp.Or(map[rules.Flaw]tag{"": reviewedTag, rules.FilesChanged: changedSinceTag, rules.HistoryShort: unprovenTag}[v.Flaw], earnsNothingTag)
}

func (p *page) signoffsTable(vouches rules.SignoffResults) table {
	return paginate(p, listing[rules.SignoffResult]{
		name: "signoffs", title: "Sign-offs", empty: "Nobody has signed off yet.", size: fewRows, items: vouches,
		anchor: func(v rules.SignoffResult) string { return v.ID },
		facets: func(v rules.SignoffResult) facets { return facets{state: vouchTag(v).Text} },
		row: func(v rules.SignoffResult) any {
			row := signoffRow{
				ID: v.ID, Date: words.Date(v.At.UTC()), By: v.By, Scope: p.scopeCell(v.ScopeID), Tag: vouchTag(v), Why: sentence(v.Flaw.Why()),
				Files: phrase.Count(len(v.Files), "file"), Findings: v.Findings,
			}
			if pin := v.Checklist; pin != nil {
				row.Checklist = link{Text: checklistName(*pin)}
				if row.Outdated = !slices.ContainsFunc(p.h.Checklists(), func(c *rules.Checklist) bool { return c.Pin() == *pin }); !row.Outdated {
					row.Checklist = p.link(permalink.Checklist(pin.Name), row.Checklist.Text)
				}
			}
			return row
		},
	})
}

func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	return strings.ToUpper(clause[:1]) + clause[1:] + "."
}

func checklistName(pin rules.ChecklistPin) string {
	if pin.Version == "" {
		return pin.Name
	}
	return pin.Name + ", version " + pin.Version
}
