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
	reviewedTag        = tag{"pass", "Signed off"}
	changedSinceTag    = tag{"warn", "Changed since sign-off"}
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

// usesGovernance reports whether the workspace has sign-offs, changes, incidents, samples or limits on waivers.
func usesGovernance(h *audit.History) bool {
	return HasSignoffs(h) || len(h.Changes())+len(h.Incidents()) > 0 || hasSamples(h) ||
		h.Config().Waivers != nil || slices.ContainsFunc(h.Scopes(), h.Quarantined)
}

type reviewersPage struct {
	Summary                 string
	Queue, People, Signoffs table
	Checklists              links
}

type queueRow struct {
	Scope     link
	Tags      []tag
	Last, Who string
	Command   string
	order     int // negative if the scope has been signed off before
}

type reviewerRow struct {
	ID, Name, Scopes, Dates               string
	Counting, Changed, NotCounting, Queue int
	Reviews, Judged                       int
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

func (p *page) addReviewers() {
	results := allSignoffResults(p.h)
	var queue []queueRow
	reviewed := 0
	for _, scope := range p.h.CatalogScopes() {
		if p.h.SignoffState(scope) == rules.Reviewed {
			reviewed++
		} else if p.awaitsSignoff(scope) {
			queue = append(queue, p.queueRow(scope))
		}
	}
	checklistLink := func(c *rules.Checklist) link { return p.link(permalink.Checklist(c.Name), checklistName(c.Pin())) }
	p.addFilled("reviewers", reviewersPage{
		Summary: fmt.Sprintf("%d of %s with files %s reviewed.",
			reviewed, phrase.Count(reviewed+len(queue), "scope"), phrase.Either(reviewed, "is", "are")),
		Queue: paginate(p, listing[queueRow]{
			name: "queue", title: "Waiting for a sign-off", empty: "Every scope that has files is reviewed.", size: fewRows, items: queue,
			compare: func(a, b queueRow) int { return a.order - b.order },
		}),
		People:     plainTable(p, "reviewers", "People", "reviewers.yaml lists nobody.", fewRows, p.reviewerRows(results)),
		Signoffs:   p.signoffsTable(results),
		Checklists: firstLinks(fewRows, p.h.Checklists(), checklistLink),
	})
	for _, list := range p.h.Checklists() {
		p.addChecklist(list)
	}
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

// awaitsSignoff leaves out a page or a video that has no files to sign off.
func (s *site) awaitsSignoff(scope *audit.Scope) bool {
	return s.h.SignoffState(scope) != rules.Reviewed && s.h.Config().Selector(scope.Scope) != ""
}

func (s *site) listedReviewers() []rules.Reviewer {
	return cmp.Or(s.h.Register(), new(rules.Register)).Reviewers
}

// allowedReviewers returns who may sign off a scope today. It ignores who wrote the code.
func (s *site) allowedReviewers(scope *audit.Scope) (ids []string) {
	for _, row := range s.listedReviewers() {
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
		Scope: p.scopeLink(scope.ID), Tags: []tag{signoffTags[state]}, Command: namedCommand("signoff --verdict approved", scope.ID),
		Who: cmp.Or(strings.Join(p.allowedReviewers(scope), ", "), "Nobody in reviewers.yaml"),
	}
	if last != nil {
		row.Last = words.Date(last.At.UTC()) + ", by " + last.By
		row.order = -1
	}
	if p.h.Quarantined(scope) {
		row.Tags = append(row.Tags, quarantinedTag)
	}
	return row
}

// reviewerRows returns the people in reviewers.yaml, and then any others who signed off.
func (s *site) reviewerRows(results rules.SignoffResults) (rows []reviewerRow) {
	rowOf := func(name string) *reviewerRow {
		i := slices.IndexFunc(rows, func(r reviewerRow) bool { return rules.SameName(r.ID, name) })
		if i < 0 {
			i = len(rows)
			rows = append(rows, reviewerRow{ID: name})
		}
		return &rows[i]
	}
	for _, r := range s.listedReviewers() {
		dates := "Since " + words.Date(r.Since.UTC())
		if !r.Until.IsZero() {
			dates += ", until " + words.Date(r.Until.End())
		}
		if r.Maintainer {
			dates += ", as a maintainer"
		}
		row := rowOf(r.ID)
		row.Name = cmp.Or(r.Name, row.Name)
		row.Scopes = joinDots(row.Scopes, strings.Join(r.Scopes, ", "))
		row.Dates = joinDots(row.Dates, dates)
	}
	for _, v := range results {
		row := rowOf(v.By)
		row.Dates = cmp.Or(row.Dates, "Not in reviewers.yaml")
		switch v.Flaw {
		case "":
			row.Counting++
		case rules.FilesChanged:
			row.Changed++
		default:
			row.NotCounting++
		}
	}
	for i := range rows {
		s.countWork(&rows[i])
	}
	return rows
}

func (s *site) countWork(row *reviewerRow) {
	row.Queue = count(s.h.CatalogScopes(), func(scope *audit.Scope) bool {
		return s.awaitsSignoff(scope) && hasName(s.allowedReviewers(scope), row.ID)
	})
	for _, c := range s.h.Changes() {
		for _, step := range c.Steps {
			if r, ok := step.(*rules.ChangeReview); ok && rules.SameName(r.By, row.ID) {
				row.Reviews++
			}
		}
	}
	row.Judged = count(s.h.Sampling().Assessments, func(j *rules.SampleJudgement) bool { return rules.SameName(j.By, row.ID) })
}

var flawTags = map[rules.Flaw]tag{"": reviewedTag, rules.FilesChanged: changedSinceTag, rules.HistoryShort: signoffUnprovenTag}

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
		facets: func(r rules.SignoffResult) facets { return facets{state: signoffFilter(r.Flaw)} },
	})
}

func (p *page) signoffRow(r rules.SignoffResult) any {
	row := signoffRow{
		ID: r.ID, Date: words.Date(r.At.UTC()), By: r.By, Scope: p.scopeCell(r.ScopeID), Files: phrase.Count(len(r.Files), "file"),
		Tag: cmp.Or(flawTags[r.Flaw], tag{"none", "Does not count"}), Counts: "Yes.", Findings: r.Findings,
	}
	if r.Flaw != "" {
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
