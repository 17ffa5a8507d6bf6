package export

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/feeds"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

const feedLength = 50

// Feed writes the latest runs as Atom.
func Feed(out *bytes.Buffer, h *audit.History) error {
	return channel{words.SiteTitle(h), permalink.Feed, permalink.Home, "", h.Reviews()}.write(out, h)
}

// ScopeFeed writes a scope's latest runs as Atom.
func ScopeFeed(out *bytes.Buffer, h *audit.History, scope *audit.Scope) error {
	title, id := words.SiteTitle(h)+", "+scope.ID, ":scope:"+rules.Digest(scope.ID)[:16]
	return channel{title, permalink.ScopeFeed(scope.ID), permalink.Scope(scope.ID), id, scope.Reviews}.write(out, h)
}

// A channel is the runs of one feed.
type channel struct {
	title, path, page string
	id                string // added to the site's feed id
	reviews           []*audit.Review
}

func (c channel) write(out *bytes.Buffer, h *audit.History) error {
	// Without a base_url links are relative, and readers resolve them against the feed's own address.
	base := cmp.Or(h.Config().BaseURL, strings.Repeat("../", strings.Count(c.path, "/")))
	// Ids come from the records, so that they stay the same if the site moves.
	id := "urn:rota:" + rules.Digest([]string{h.Catalog().ID, h.Catalog().Target})[:16]
	feed := feeds.AtomFeed{
		Xmlns:   "http://www.w3.org/2005/Atom",
		Id:      id + c.id,
		Title:   c.title + ": review runs",
		Updated: h.AsOf().Format(time.RFC3339),
		Link:    &feeds.AtomLink{Href: permalink.Under(base, c.page), Rel: "alternate"},
		Author:  &feeds.AtomAuthor{AtomPerson: feeds.AtomPerson{Name: "rota"}},
	}
	for _, r := range slices.Backward(c.reviews[max(len(c.reviews)-feedLength, 0):]) {
		summary := words.Verdict(r)
		if !r.Proven() {
			summary += " This run is unproven."
		}
		feed.Entries = append(feed.Entries, &feeds.AtomEntry{
			Id:      id + ":" + r.RunID,
			Title:   fmt.Sprintf("%s: %s", r.RunID, r.ScopeID),
			Updated: r.ReviewedAt.UTC().Format(time.RFC3339),
			Links:   []feeds.AtomLink{{Href: permalink.Under(base, permalink.Run(r.RunID)), Rel: "alternate"}},
			Summary: &feeds.AtomSummary{Content: summary, Type: "text"},
		})
	}
	if len(feed.Entries) > 0 {
		feed.Updated = feed.Entries[0].Updated
	}

	out.WriteString(xml.Header)
	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	err := encoder.Encode(feed)
	out.WriteByte('\n')
	return err
}
