package export

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"strings"
	"time"

	"github.com/gorilla/feeds"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
)

// FeedLength is the most entries that a feed has.
const FeedLength = 50

// Atom describes a feed.
type Atom struct {
	Title      string
	Path, Page string // its own, and that of the page which it belongs to
	Kind, Name string // what it is about, such as "scope" and its id; empty for the site's own feed
}

// A Site is what the feeds of one site share.
type Site struct {
	Names   []string // tell it from other sites, wherever it moves
	BaseURL string   // may be ""
	AsOf    time.Time
}

// An Entry is one item of a feed.
type Entry struct {
	// ID is unique on the site, never changes, and needs no escaping in a URN.
	// Readers take entries with one ID for the same, in whichever feed they are.
	ID             string
	Title, Summary string // plain text
	Page           string
	At             time.Time
}

// Write writes the feed with the first [FeedLength] entries, which are newest first.
func (a Atom) Write(out *bytes.Buffer, s Site, entries []Entry) error {
	// Without a base_url links are relative, and readers resolve them against the feed's own address.
	base := cmp.Or(s.BaseURL, strings.Repeat("../", strings.Count(a.Path, "/")))
	site := "urn:rota:" + rules.Digest(s.Names)[:16]
	feed := feeds.AtomFeed{
		Xmlns:   "http://www.w3.org/2005/Atom",
		Id:      site,
		Title:   a.Title,
		Updated: s.AsOf.Format(time.RFC3339),
		Link:    &feeds.AtomLink{Href: permalink.Under(base, a.Page), Rel: "alternate"},
		Author:  &feeds.AtomAuthor{AtomPerson: feeds.AtomPerson{Name: "rota"}},
	}
	if a.Kind != "" {
		feed.Id += ":" + a.Kind + ":" + rules.Digest(a.Name)[:16]
	}
	for _, entry := range entries[:min(len(entries), FeedLength)] {
		feed.Entries = append(feed.Entries, &feeds.AtomEntry{
			Id:      site + ":" + entry.ID,
			Title:   entry.Title,
			Updated: entry.At.UTC().Format(time.RFC3339),
			Links:   []feeds.AtomLink{{Href: permalink.Under(base, entry.Page), Rel: "alternate"}},
			Summary: &feeds.AtomSummary{Content: entry.Summary, Type: "text"},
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
