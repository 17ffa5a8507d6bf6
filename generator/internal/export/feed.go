package export

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/feeds"

	"github.com/rota/rota/generator/internal/permalink"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

const feedLength = 50

// Feed writes the latest runs as Atom. Without a base_url its links are
// relative, which readers resolve against the feed's own address.
func Feed(out *bytes.Buffer, h *audit.History) error {
	base := h.Config().BaseURL
	if base != "" {
		base = strings.TrimSuffix(base, "/") + "/"
	}
	// Ids outlive a move of the site, so they come from the records.
	id := "urn:rota:" + rules.Digest([]string{h.Catalog().ID, h.Catalog().Target})[:16]
	feed := feeds.AtomFeed{
		Xmlns:   "http://www.w3.org/2005/Atom",
		Id:      id,
		Title:   words.SiteTitle(h) + ": review runs",
		Updated: h.AsOf().Format(time.RFC3339),
		Link:    &feeds.AtomLink{Href: base + permalink.Home, Rel: "alternate"},
		Author:  &feeds.AtomAuthor{AtomPerson: feeds.AtomPerson{Name: "rota"}},
	}
	reviews := h.Reviews()
	for _, r := range slices.Backward(reviews[max(len(reviews)-feedLength, 0):]) {
		summary := words.Verdict(r)
		if !r.Proven() {
			summary += " This run is unproven."
		}
		feed.Entries = append(feed.Entries, &feeds.AtomEntry{
			Id:      id + ":" + r.RunID,
			Title:   fmt.Sprintf("%s: %s", r.RunID, r.ScopeID),
			Updated: r.ReviewedAt.UTC().Format(time.RFC3339),
			Links:   []feeds.AtomLink{{Href: base + permalink.Run(r.RunID), Rel: "alternate"}},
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
