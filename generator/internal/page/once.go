package page

import (
	"bytes"
	"html/template"
	"sync"
	"sync/atomic"
)

// A piece is a template with comparable data. Most of a site is the same pieces
// over and over, and html/template is slow enough that each is worth keeping.
type piece struct {
	template string
	data     any
}

// mostKept bounds the memory that pieces take. Pages are written in log order,
// so what is forgotten is mostly not wanted again.
const mostKept = 1 << 15

type pieces struct {
	kept  sync.Map // piece → template.HTML
	count atomic.Int64
}

// once renders a template, unless it has already been given equal data.
func (s *site) once(name string, data any) (template.HTML, error) {
	key := piece{name, data}
	if html, ok := s.pieces.kept.Load(key); ok {
		return html.(template.HTML), nil
	}
	html, err := s.render(name, data)
	if err != nil {
		return "", err
	}
	if s.pieces.count.Add(1)%mostKept == 0 {
		s.pieces.kept.Clear()
	}
	s.pieces.kept.Store(key, html)
	return html, nil
}

// join writes pieces one after another.
func (s *site) join(b *bytes.Buffer, all []piece) error {
	for _, p := range all {
		html, err := s.once(p.template, p.data)
		if err != nil {
			return err
		}
		b.WriteString(string(html))
	}
	return nil
}
