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
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"maps"
	"reflect"
	"strings"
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
	programs map[string]*cache[reflect.Type, program] // by template, and then by the type of its data
}

type call struct {
	template string
	data     reflect.Type
}

// Parse reads the templates of a folder, and leaves out the end tags and quotes that HTML
// does not need. The funcs must be pure, because their results are cached.
func Parse(folder fs.FS, pattern string, funcs template.FuncMap) (*Set, error) {
	all := template.FuncMap{"include": Part.HTML}
	maps.Copy(all, funcs)
	set := &Set{library: template.New("").Funcs(all), funcs: funcs, programs: map[string]*cache[reflect.Type, program]{}}
	files, err := fs.Glob(folder, pattern)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		text, err := fs.ReadFile(folder, file)
		if err != nil {
			return nil, err
		}
		if _, err := set.library.New(file).Parse(shorten(string(text))); err != nil {
			return nil, err
		}
	}
	// html/template adds its escapers to a template only on first running it. Each such run costs
	// time for every template of the set, so one template calls them all.
	var calls strings.Builder
	for _, t := range set.library.Templates() {
		if t.Tree != nil {
			set.programs[t.Name()] = new(cache[reflect.Type, program])
			fmt.Fprintf(&calls, "{{if .}}{{template %q}}{{end}}", t.Name())
		}
	}
	caller, err := set.library.New("all templates").Parse(calls.String())
	if err == nil {
		err = caller.Execute(io.Discard, false)
	}
	return set, err
}

// Execute writes the template of this name, given some data.
func (s *Set) Execute(out *bytes.Buffer, name string, data any) error {
	t := s.Template(name)
	return t.Execute(out, data)
}

// A Template is one template of a set. It remembers its program, which helps where it runs
// many times, as for each row of a table. It is not safe for concurrent use.
type Template struct {
	set  *Set
	call call
	run  program
}

// Template returns the template of this name.
func (s *Set) Template(name string) Template { return Template{set: s, call: call{template: name}} }

// Execute writes the template, given some data.
func (t *Template) Execute(out *bytes.Buffer, data any) (err error) {
	// A program panics with an error, so that no step has to check for one. reflect
	// also panics at a nil pointer, where html/template would return an error too.
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("template %s: %v", t.call.template, failure)
		}
	}()
	if dataType := reflect.TypeOf(data); t.run == nil || dataType != t.call.data {
		t.call.data = dataType
		t.run = t.set.program(t.call)
	}
	dot := reflect.ValueOf(data)
	t.run(out, dot, dot)
	return nil
}

func (s *Set) program(c call) program {
	programs := s.programs[c.template]
	if programs == nil {
		panic("there is no such template")
	}
	if known, ok := programs.get(c.data); ok {
		return known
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
	programs.put(c.data, p)
	return p
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
