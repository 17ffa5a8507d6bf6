package page

import (
	"slices"

	"github.com/rota/rota/internal/permalink"
)

// A section is a page at the top of the site, with the function that plans it and the pages of its records.
type section struct {
	path, title string
	plan        func(*page)
	used        bool // the workspace has such records
	group       string
	about       string // for the page of more sections
}

// The groups of sections. The first has no heading, because its sections are in the navigation.
const (
	inMenu        = ""
	codeGroup     = "The code"
	rotationGroup = "The rotation"
	peopleGroup   = "People and decisions"
	proofGroup    = "Proof"
	readingGroup  = "Reading"
)

// listSections lists the whole site. A section is private unless [permalink.Public] lists it.
func (s *site) listSections() []section {
	const always = true
	h := s.h
	all := []section{
		{permalink.Home, "Overview", (*page).addHome, always, inMenu, ""},
		{permalink.Findings, "Findings", (*page).addFindings, always, inMenu, ""},
		{permalink.Rules, "Rules", (*page).addRules, !s.public, inMenu, ""},
		{permalink.Files, "Files", (*page).addFiles, !s.public, inMenu, ""},
		{permalink.Owners, "Owners", (*page).addOwners, !s.public, inMenu, ""},
		{permalink.Trends, "Trends", (*page).addTrends, !s.public, codeGroup, "How old the findings are, and how fast they get fixed."},
		{permalink.Scopes, "Scopes", (*page).addScopes, always, rotationGroup, "The parts of the project, and when each is due."},
		{permalink.Runs, "Runs", (*page).addRuns, always, inMenu, ""},
		{permalink.Picks, "Picks", (*page).addPicks, always, rotationGroup, "Which scopes are reviewed next, and why."},
		{permalink.Schedule, "Schedule", (*page).addSchedule, always, rotationGroup, "Whether the schedule keeps up, and who approved it."},
		{permalink.Checks, "Checks", (*page).addChecks, always, rotationGroup, "Which checks are broken, and what the reviews missed."},
		{permalink.Waivers, "Waivers", (*page).addWaivers, hasWaivers(h), peopleGroup, "What was closed without a fix, and until when."},
		{permalink.Changes, "Changes", (*page).addChanges, len(h.Changes()) > 0, peopleGroup, "Changes, their risk and their reviews."},
		{permalink.Reviewers, "Reviewers", (*page).addReviewers, s.hasSignoffs, peopleGroup, "Who may sign off, and what waits for them."},
		{permalink.Quality, "Quality", (*page).addQuality, hasSamples(h), peopleGroup, "How often the verifiers of fixes were wrong."},
		{permalink.Incidents, "Incidents", (*page).addIncidents, len(h.Incidents()) > 0, peopleGroup, "Defects that the reviews missed."},
		{permalink.Standards, "Standards", (*page).addStandards, h.Standards() != nil, proofGroup, "Whether each check can fail."},
		{permalink.Features, "Features", (*page).addFeatures, hasFeatures(h), proofGroup, "Whether the tests catch a broken feature."},
		{permalink.Audit, "Audit", (*page).addAudit, always, proofGroup, "What the records could not prove, and the warnings."},
		{permalink.More, "More", (*page).addMore, !s.public, inMenu, ""},
		{permalink.Pages, "Pages", (*page).addContent, always, readingGroup, "How to read this site, and the team's own pages."},
	}
	return filter(all, func(s section) bool { return s.used })
}

// menu returns the navigation. A public site has so few sections that it lists them all.
func (p *page) menu() []navItem {
	sections, current := p.sections, p.section
	if !p.public && slices.ContainsFunc(sections, func(s section) bool { return s.path == current && s.group != inMenu }) {
		current = permalink.More
	}
	listed := filter(sections, func(s section) bool { return p.shows(s.path) && (s.group == inMenu || p.public) })
	return mapped(listed, func(s section) navItem { return navItem{p.link(s.path, s.title), s.path == current} })
}

type sectionGroup struct {
	Name     string
	Sections []sectionEntry
}

type sectionEntry struct {
	link
	About string
}

// addMore plans the page that leads to the sections which the navigation has no room for.
func (p *page) addMore() {
	var groups []sectionGroup
	for _, name := range []string{codeGroup, rotationGroup, peopleGroup, proofGroup, readingGroup} {
		if own := filter(p.sections, func(s section) bool { return s.group == name }); len(own) > 0 {
			entries := mapped(own, func(s section) sectionEntry { return sectionEntry{p.link(s.path, s.title), s.about} })
			groups = append(groups, sectionGroup{name, entries})
		}
	}
	p.addFilled("more", groups)
}
