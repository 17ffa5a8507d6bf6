package page

import (
	"bytes"
	"slices"

	"github.com/rota/rota/generator/internal/export"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules/audit"
)

// addFeed plans a feed. Its entries, newest first, are not made until it is written.
func (s *site) addFeed(feed export.Atom, entries func() []export.Entry) {
	s.addFile(feed.Path, func(out *bytes.Buffer) error { return feed.Write(out, s.feedSite, entries()) })
}

// addRunFeeds plans the feed of all runs, and one for each scope. A replayed run is no news, so no feed has it.
func (s *site) addRunFeeds() {
	add := func(feed export.Atom, reviews []*audit.Review) {
		feed.Title += ": review runs"
		reviews = audit.Ordinary(reviews)
		s.addFeed(feed, func() []export.Entry { return s.runEntries(reviews) })
	}
	add(export.Atom{Title: s.siteTitle, Path: permalink.Feed, Page: permalink.Home}, s.h.Reviews())
	for _, scope := range s.h.Scopes() {
		add(export.Atom{
			Title: s.siteTitle + ", " + scope.ID, Path: permalink.ScopeFeed(scope.ID), Page: s.scopePaths[scope.ID],
			Kind: "scope", Name: scope.ID,
		}, scope.Reviews)
	}
}

// runEntries returns as many of the latest runs as a feed has, newest first.
func (s *site) runEntries(reviews []*audit.Review) []export.Entry {
	entries := mapped(reviews[max(len(reviews)-export.FeedLength, 0):], s.runEntry)
	slices.Reverse(entries)
	return entries
}

func (s *site) runEntry(r *audit.Review) export.Entry {
	entry := export.Entry{
		ID: r.RunID, Title: r.RunID + ": " + r.ScopeID + " · " + s.headline(r), Summary: s.verdict(r),
		Page: permalink.Run(r.RunID), At: r.ReviewedAt.UTC(),
	}
	if !r.Proven() {
		entry.Summary += " This run is unproven."
	}
	return entry
}
