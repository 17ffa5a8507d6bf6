package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// usesGovernance reports whether the workspace has sign-offs, changes, incidents, samples or waivers.
func usesGovernance(h *audit.History) bool {
	return HasSignoffs(h) || len(h.Changes())+len(h.Incidents()) > 0 || hasSamples(h) ||
		hasWaivers(h) || slices.ContainsFunc(h.Scopes(), h.Quarantined)
}

// nameFilter returns the filter value of a person or a worker. Names that [rules.SameName] calls equal share one.
func nameFilter(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

type reviewersPage struct {
	Summary                  sentence
	Scopes, People, Signoffs table
	Checklists               links
}

// A signable is a scope that has files, which people can sign off.
type signable struct {
	*audit.Scope
	state      rules.SignoffState
	by         *rules.Signoff // that gives the state, or nil
	correction *rules.Signoff // the latest since then that asks for one, or nil
	allowed    []string       // who may sign it off today, whoever wrote it
}

func (s *site) signables() (all []signable) {
	for _, scope := range s.h.CatalogScopes() {
		if s.h.Config().Selector(scope.Scope) == "" && s.h.SignoffState(scope) != rules.Reviewed {
			continue // It is a page or a video.
		}
		one, results := signable{Scope: scope, allowed: s.allowedReviewers(scope)}, s.h.SignoffResults(scope.ID)
		one.state, one.by = results.State()
		for _, r := range results {
			if r.Signoff == one.by {
				one.correction = nil
			} else if r.Flaw == rules.NotApproved && one.state != rules.Reviewed {
				one.correction = r.Signoff
			}
		}
		all = append(all, one)
	}
	return all
}

// waiting is false for an unproven sign-off, which may well count.
func (s signable) waiting() bool { return slices.Contains(waitingTags, s.tag()) }

// waitingTags are in the order of the queue.
var waitingTags = []tag{correctionTag, changedSinceTag, signoffTags[rules.NotSignedOff]}

func (s signable) tag() tag {
	if s.correction != nil {
		return correctionTag
	}
	return signoffTags[s.state]
}

// byWait puts the scopes that wait first, and within a state the one whose sign-off is oldest.
func byWait(a, b signable) int {
	order := append(slices.Clip(waitingTags), signoffUnprovenTag, reviewedTag)
	if a.tag() == b.tag() && a.by != nil && b.by != nil {
		return rules.CompareHeaders(&a.by.Act, &b.by.Act)
	}
	return slices.Index(order, a.tag()) - slices.Index(order, b.tag())
}

// scopesTagged leads to those of some scopes that have one of the tags.
func (p *page) scopesTagged(scopes []signable, q query, tags ...tag) number {
	n := count(scopes, func(s signable) bool { return slices.Contains(tags, s.tag()) })
	return p.rowsIn(p.path, "queue", "queue", q.and("state", mapped(tags, func(t tag) string { return t.Text })...), n)
}

func (p *page) addReviewers() {
	results, scopes := allSignoffResults(p.h), p.signables()
	checklistLink := func(c *rules.Checklist) link { return p.link(permalink.Checklist(c.Name), checklistName(c.Pin())) }
	p.addFilled("reviewers", reviewersPage{
		Summary: p.signoffSummary(scopes),
		Scopes: paginate(p, listing[signable]{
			name: "queue", title: "Scopes", empty: "No scope has files to sign off.", size: fewRows, items: scopes,
			compare: byWait, row: p.queueRow,
			facets: func(s signable) facets {
				return facets{state: s.tag().Text, reviewer: several(mapped(s.allowed, nameFilter)...)}
			},
		}),
		People:     plainTable(p, "reviewers", "People", "reviewers.yaml lists nobody.", fewRows, p.reviewerRows(results, scopes)),
		Signoffs:   p.signoffsTable(results),
		Checklists: firstLinks(fewRows, p.h.Checklists(), checklistLink),
	})
	for _, list := range p.h.Checklists() {
		p.addChecklist(list)
	}
}

func (p *page) signoffSummary(scopes []signable) sentence {
	all := p.rowsIn(p.path, "queue", "queue", nil, len(scopes)).of("scope")
	signed, unproven := p.scopesTagged(scopes, nil, reviewedTag), p.scopesTagged(scopes, nil, signoffUnprovenTag)
	summary := say(signed, " of ", all, " with files", phrase.Either(signed.N, " is", " are"), " signed off.")
	if unproven.N > 0 {
		cannotTell := say(unproven, " of ", all, " with files", phrase.Either(unproven.N, " has", " have"),
			" a sign-off that is unproven, because the site was built without the full git history.")
		if signed.N == 0 {
			summary = cannotTell
		} else {
			summary = say(summary, " ", cannotTell)
		}
	}
	if sentBack := p.scopesTagged(scopes, nil, correctionTag); sentBack.N > 0 {
		summary = say(summary, " A reviewer has asked for a correction in ", sentBack, ".")
	}
	return summary
}

func (s *site) listedReviewers() []rules.Reviewer {
	return cmp.Or(s.h.Register(), new(rules.Register)).Reviewers
}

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

type queueRow struct {
	Scope            link
	Tags             []tag
	Last, Correction string
	Findings         []rules.ReviewFinding // of the correction
	Who, Command     string
}

func (p *page) queueRow(s signable) any {
	row := queueRow{
		Scope: p.scopeLink(s.ID), Tags: []tag{s.tag()}, Who: cmp.Or(strings.Join(s.allowed, ", "), "Nobody in reviewers.yaml"),
	}
	if s.by != nil {
		row.Last = "Approved on " + words.Date(s.by.At.UTC()) + ", by " + s.by.By
	}
	if c := s.correction; c != nil {
		row.Correction, row.Findings = "On "+words.Date(c.At.UTC())+", by "+c.By, c.Findings
	}
	if s.waiting() {
		row.Command = namedCommand("signoff --verdict approved", s.ID)
	}
	if p.h.Quarantined(s.Scope) {
		if s.tag() == reviewedTag { // A quarantined scope is never green.
			row.Tags[0].Key = "none"
		}
		row.Tags = append(row.Tags, quarantinedTag)
	}
	return row
}

type reviewerRow struct {
	ID, Name, Scopes, Dates                  string
	Counting, Unproven, Changed, NotCounting number // sign-offs
	Queue, Reviews, Judged                   number
}

// reviewerRows returns the people in reviewers.yaml, and then any others who signed off.
func (p *page) reviewerRows(results rules.SignoffResults, scopes []signable) (rows []reviewerRow) {
	rowOf := func(name string) *reviewerRow {
		i := slices.IndexFunc(rows, func(r reviewerRow) bool { return rules.SameName(r.ID, name) })
		if i < 0 {
			i = len(rows)
			rows = append(rows, reviewerRow{ID: name})
		}
		return &rows[i]
	}
	for _, r := range p.listedReviewers() {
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
	for _, r := range results {
		row := rowOf(r.By)
		row.Dates = cmp.Or(row.Dates, "Not in reviewers.yaml")
	}
	for i := range rows {
		p.countWork(&rows[i], results, scopes)
	}
	return rows
}

func (p *page) countWork(row *reviewerRow, results rules.SignoffResults, scopes []signable) {
	name := nameFilter(row.ID)
	theirs := query{"reviewer": {name}}
	signoffs := func(like rules.Flaw) number {
		state := signoffFilter(like)
		n := count(results, func(r rules.SignoffResult) bool { return nameFilter(r.By) == name && signoffFilter(r.Flaw) == state })
		return p.rowsIn(p.path, "signoffs", "signoffs", theirs.and("state", state), n)
	}
	row.Counting, row.Unproven = signoffs(""), signoffs(rules.HistoryShort)
	row.Changed, row.NotCounting = signoffs(rules.FilesChanged), signoffs(rules.Unsigned)

	row.Queue = p.scopesTagged(filter(scopes, func(s signable) bool { return hasName(s.allowed, name) }), theirs, waitingTags...)
	reviewed := count(p.h.Changes(), func(c *rules.Change) bool { return slices.Contains(reviewersOf(c), name) })
	row.Reviews = p.rowsOf(permalink.Changes, theirs, reviewed)
	judged := count(p.h.Sampling().Assessments, func(j *rules.SampleJudgement) bool { return nameFilter(j.By) == name })
	row.Judged = p.rowsIn(permalink.Quality, "judgements", "judgements", theirs, judged)
}
