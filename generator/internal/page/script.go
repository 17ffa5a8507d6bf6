package page

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules/audit"
)

// addData plans a script that only hands a value to site.js. It is not plain
// JSON, because a page opened from disk may load scripts but not fetch files.
func (s *site) addData(path string, value func() (any, error), options ...json.Options) {
	options = append(options, jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true))
	s.addFile(path, func(out *bytes.Buffer) error {
		v, err := value()
		if err != nil {
			return err
		}
		out.WriteString("rota.receive(")
		err = json.MarshalWrite(out, v, options...)
		out.WriteString(");\n")
		return err
	})
}

// addMarkup plans a script that hands HTML to site.js, as one string.
func (s *site) addMarkup(path string, part render.Part) {
	s.addFile(path, func(out *bytes.Buffer) error {
		// The HTML goes into the buffer first, and its quoted form then takes its place.
		start := out.Len()
		if err := part(out); err != nil {
			return err
		}
		out.Grow(2 * (out.Len() - start))
		quoted := append(out.AvailableBuffer(), "rota.receive("...)
		quoted, _ = jsontext.AppendQuote(quoted, out.Bytes()[start:]) // Its only error is invalid UTF-8, which it has replaced.
		out.Truncate(start)
		out.Write(quoted)
		out.WriteString(");\n")
		return nil
	})
}

// buildInfo is what every page needs and every build changes. It is in a file of
// its own, so that the pages stay the same.
type buildInfo struct {
	AsOf       time.Time `json:"asOf"`
	WindowDays int       `json:"windowDays"`
	Search     []string  `json:"search"` // the parts of the index
}

// windowDays is the length of a window, or a week if there is no schedule.
func (s *site) windowDays() int {
	if schedule := s.h.Schedule(); schedule != nil {
		return schedule.Cadence.Days()
	}
	return 7
}

// A searchEntry is an entry of the search index.
type searchEntry struct {
	Path   string `json:"path"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
	Also   string `json:"also,omitzero"` // searched, but not shown
	Closed bool   `json:"closed,omitzero"`
}

// addSearchIndex plans the index, and returns the paths of its parts.
func (s *site) addSearchIndex() []string {
	return slices.Concat(
		index(s, "scopes", s.h.Scopes(), func(scope *audit.Scope) searchEntry {
			detail := joinDots("Scope", s.owner(scope), scope.Selector)
			return searchEntry{Path: s.scopePaths[scope.ID], Title: scope.ID, Detail: detail, Closed: scope.Retired}
		}),
		index(s, "findings", s.h.Findings(), func(f *audit.Finding) searchEntry {
			last, d := f.Last(), f.Last().Details
			now := status.Of(s.h, f)
			return searchEntry{
				Path: permalink.Finding(f.ID), Title: phrase.Clip(words.Title(last), 300), Closed: !now.Open(),
				Detail: joinDots(lastingTag(now).Text, string(d.Severity), d.Rule, phrase.Location(d.Path, d.Line), f.Scope.ID),
				Also:   joinDots(f.ID, f.Fingerprint, last.Check, s.owner(f.Scope)),
			}
		}),
		index(s, "runs", s.h.Reviews(), func(r *audit.Review) searchEntry {
			return searchEntry{
				Path: permalink.Run(r.RunID), Title: r.RunID, Also: r.TargetVersion,
				Detail: joinDots("Run", words.Date(r.ReviewedAt.UTC()), r.ScopeID, words.Headline(r)),
			}
		}),
	)
}

// index plans the index of one kind of record in parts, oldest first, so that
// one more run changes few of them.
func index[T any](s *site, kind string, items []T, entry func(T) searchEntry) (paths []string) {
	const perPart = 2000
	for part := range slices.Chunk(items, perPart) {
		path := permalink.Search(kind, len(paths)+1)
		paths = append(paths, path)
		s.addData(path, func() (any, error) { return mapped(part, entry), nil }, jsontext.EscapeForHTML(true))
	}
	return filter(paths, s.shows)
}

// joinDots joins the texts that are not empty.
func joinDots(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " · ")
}
