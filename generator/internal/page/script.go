package page

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules/audit"
)

// addData plans a script that only hands a value to site.js. It is not plain
// JSON, because a page opened from disk may load scripts but not fetch files.
func (s *site) addData(path string, value func() (any, error)) {
	s.files = append(s.files, publish.File{Path: path, Render: func(out *bytes.Buffer) error {
		v, err := value()
		if err != nil {
			return err
		}
		out.WriteString("rota.receive(")
		err = json.MarshalWrite(out, v, jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true))
		out.WriteString(");\n")
		return err
	}})
}

// built is all that changes with every build and that every page needs. It is
// kept in one file, so that the pages stay the same.
type built struct {
	AsOf       time.Time `json:"asOf"`
	WindowDays int       `json:"windowDays"`
	Search     []string  `json:"search"` // the parts of the index
}

func (s *site) addBuilt(index []string) {
	s.addData(permalink.Built, func() (any, error) { return built{s.h.AsOf().UTC(), s.windowDays(), index}, nil })
}

// windowDays is the length of a window, or a week if there is no schedule.
func (s *site) windowDays() int {
	if schedule := s.h.Schedule(); schedule != nil {
		return schedule.Cadence.Days()
	}
	return 7
}

// A hit is an entry of the search index.
type hit struct {
	Path   string `json:"path"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
	Also   string `json:"also,omitzero"` // matched, and not shown
	Closed bool   `json:"closed,omitzero"`
}

// addSearchIndex plans the index, and returns the paths of its parts.
func (s *site) addSearchIndex() []string {
	return slices.Concat(
		index(s, "scopes", s.h.Scopes(), func(scope *audit.Scope) hit {
			return hit{Path: s.scopePaths[scope.ID], Title: scope.ID, Detail: dotted("Scope", s.owner(scope), scope.Selector), Closed: scope.Retired}
		}),
		index(s, "findings", s.h.Findings(), func(f *audit.Finding) hit {
			last, d := f.Last(), f.Last().Details
			return hit{
				Path: permalink.Finding(f.ID), Title: phrase.Clip(words.Title(last), 300), Closed: s.stateOf(f) == closedState,
				Detail: dotted(words.Status(status.Of(s.h, f)), string(d.Severity), d.Rule, place(d.Path, d.Line), f.Scope.ID),
				Also:   dotted(f.ID, f.Fingerprint, last.Check, s.owner(f.Scope)),
			}
		}),
		index(s, "runs", s.h.Reviews(), func(r *audit.Review) hit {
			return hit{
				Path: permalink.Run(r.RunID), Title: r.RunID, Also: r.TargetVersion,
				Detail: dotted("Run", words.Date(r.ReviewedAt.UTC()), r.ScopeID, words.Headline(r)),
			}
		}),
	)
}

// index plans the index of one kind of record in parts, oldest first, so that
// one more run changes few of them.
func index[T any](s *site, kind string, items []T, entry func(T) hit) (paths []string) {
	const perPart = 2000
	for part := range slices.Chunk(items, perPart) {
		path := permalink.Search(kind, len(paths)+1)
		paths = append(paths, path)
		s.addData(path, func() (any, error) {
			hits := make([]hit, len(part))
			for i, item := range part {
				hits[i] = entry(item)
			}
			return hits, nil
		})
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !s.shows(path) })
}

// dotted joins the texts that are not empty.
func dotted(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " · ")
}
