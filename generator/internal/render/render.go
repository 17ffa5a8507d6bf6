// Package render runs html/template's templates several times faster than it does,
// and writes the same bytes.
//
// html/template still parses them, works out the context of each action, and
// escapes every text that needs it. What is saved is its interpreter, which finds
// each field by name and calls each escaper by reflection, on every page. Here a
// template is turned into closures once for each type of data. One that uses more
// of the language than [compiler] supports is left to html/template.
package render

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"reflect"
	"sync"
)

// A Part of a page writes itself, where a template says {{include .Part}}. What it
// writes must be escaped already.
type Part func(*bytes.Buffer) error

// HTML returns what the part writes.
func (p Part) HTML() (template.HTML, error) {
	var b bytes.Buffer
	err := p(&b)
	return template.HTML(b.String()), err //nolint:gosec // A part is escaped.
}

// A Set is templates that are ready to run. It is safe for concurrent use.
type Set struct {
	library  *template.Template
	funcs    template.FuncMap
	programs sync.Map // call → program
}

type call struct {
	template string
	data     reflect.Type
}

// Parse reads the templates of a folder. The funcs must be pure, because their
// results are cached.
func Parse(folder fs.FS, pattern string, funcs template.FuncMap) (*Set, error) {
	all := template.FuncMap{"include": Part.HTML}
	maps.Copy(all, funcs)
	library, err := template.New("").Funcs(all).ParseFS(folder, pattern)
	if err != nil {
		return nil, err
	}
	// html/template adds its escapers to a template only on first running it.
	for _, t := range library.Templates() {
		if invalid, ok := errors.AsType[*template.Error](t.Execute(closed{}, nil)); ok {
			return nil, invalid
		}
	}
	return &Set{library: library, funcs: funcs}, nil
}

// closed stops a template at its first write.
type closed struct{}

func (closed) Write([]byte) (int, error) { return 0, fs.ErrClosed }

// Execute writes the template of this name, given some data.
func (s *Set) Execute(out *bytes.Buffer, name string, data any) (err error) {
	// A program panics with an error, so that no step has to check for one. reflect
	// also panics at a nil pointer, where html/template would return an error too.
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("template %s: %v", name, failure)
		}
	}()
	dot := reflect.ValueOf(data)
	s.program(call{name, reflect.TypeOf(data)})(out, dot, dot)
	return nil
}

func (s *Set) program(c call) program {
	if known, ok := s.programs.Load(c); ok {
		return known.(program)
	}
	p := s.compile(c)
	if p == nil {
		p = func(out *bytes.Buffer, dot, _ reflect.Value) {
			var data any
			if dot.IsValid() {
				data = dot.Interface()
			}
			must(s.library.ExecuteTemplate(out, c.template, data))
		}
	}
	s.programs.Store(c, p)
	return p
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
