package page

import (
	"bytes"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/internal/permalink"
)

var scriptOptions = json.JoinOptions(
	jsontext.EscapeForJS(true), jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true), json.Deterministic(true),
)

// addData plans a script that only hands a value to site.js. It is not plain
// JSON, because a page opened from disk may load scripts but not fetch files.
func (s *site) addData(path string, value func() (any, error)) {
	s.addFile(path, func(out *bytes.Buffer) error {
		v, err := value()
		if err != nil {
			return err
		}
		out.WriteString("rota.receive(")
		err = json.MarshalWrite(out, v, scriptOptions)
		out.WriteString(");\n")
		return err
	})
}

// addText plans a script that hands site.js a string, such as HTML.
func (s *site) addText(path string, part render.Part) {
	s.addFile(path, func(out *bytes.Buffer) error {
		// The text goes into the buffer first, and its quoted form then takes its place.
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
	AsOf       time.Time          `json:"asOf"`
	WindowDays int                `json:"windowDays"`
	Search     []string           `json:"search"` // the parts of the search index
	LastRuns   map[string]lastRun `json:"lastRuns,omitempty"`
}

// addScriptData plans what scripts need to know of the whole site.
func (s *site) addScriptData() {
	search := s.addSearchIndex()
	s.addData(permalink.Built, func() (any, error) { return buildInfo{s.h.AsOf().UTC(), s.windowDays(), search, s.lastRuns()}, nil })
}

// usualWindow is the days of a window where there is no schedule.
const usualWindow = 7

func (s *site) windowDays() int {
	if schedule := s.h.Schedule(); schedule != nil {
		return schedule.Cadence.Days()
	}
	return usualWindow
}
