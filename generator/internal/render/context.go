package render

import (
	"bytes"
	"fmt"
	"html/template"
	"reflect"
	"strconv"
	"strings"
	"text/template/parse"
)

// A context is a kind of position in a page, such as an attribute. Text that its
// escapers would not change is written directly. Other text goes through
// html/template, in a template that has one action in the same context.
type context struct {
	escapers      []string // that html/template puts there
	before, after string   // the text around that action
	fallback      *template.Template
	isPlain       func(string) bool
}

func newContext(before, after string, isPlain func(string) bool) *context {
	c := &context{before: before, after: after, isPlain: isPlain}
	c.fallback = template.Must(template.New("").Parse(before + "{{.}}" + after))
	must(c.fallback.Execute(new(bytes.Buffer), ""))
	for _, node := range c.fallback.Tree.Root.Nodes {
		if action, ok := node.(*parse.ActionNode); ok {
			c.escapers = escapersOf(action.Pipe)
		}
	}
	return c
}

func escapersOf(pipe *parse.PipeNode) (names []string) {
	for _, command := range pipe.Cmds[1:] {
		names = append(names, command.String())
	}
	return names
}

var (
	betweenTags = newContext("", "", isPlainText)
	contexts    = []*context{
		betweenTags,
		newContext("<title>", "</title>", isPlainText),
		newContext(`<a class="`, `">`, isPlainText),
		newContext(`<a href="`, `">`, isPlainAddress),
		newContext(`<a href="/`, `">`, isPlainAddress),
	}
)

// A byteSet is an allow-list.
type byteSet [256]bool

func bytesThat(fit func(c byte) bool) (set *byteSet) {
	set = new(byteSet)
	for c := range set {
		set[c] = fit(byte(c))
	}
	return set
}

func (set *byteSet) hasAll(text string) bool {
	for i := range len(text) {
		if !set[text[i]] {
			return false
		}
	}
	return true
}

var (
	inPlainText    = bytesThat(func(c byte) bool { return c >= ' ' && !strings.ContainsRune(`"&'+<>`, rune(c)) })
	inPlainAddress = bytesThat(func(c byte) bool {
		return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.ContainsRune("-._~/#?=", rune(c))
	})
)

func isPlainText(text string) bool { return inPlainText.hasAll(text) }

// WriteText writes a text escaped for use between tags, or in a quoted attribute that is not an address.
func WriteText(out *bytes.Buffer, text string) {
	if isPlainText(text) {
		out.WriteString(text)
	} else {
		template.HTMLEscape(out, []byte(text))
	}
}

// isPlainAddress allows no colon, and so no scheme, except in a leading "https://".
func isPlainAddress(text string) bool {
	return inPlainAddress.hasAll(strings.TrimPrefix(text, "https://"))
}

// print returns the program that writes a value in this context.
func (c *context) print(v value) program {
	escape := func(out *bytes.Buffer, v reflect.Value) {
		start := out.Len()
		must(c.fallback.Execute(out, v.Interface()))
		written := out.Bytes()[start:]
		out.Truncate(start + copy(written, written[len(c.before):len(written)-len(c.after)]))
	}
	// These types say for themselves how they are written.
	pointer := reflect.PointerTo(v.Type)
	special := v.PkgPath() == "html/template" || pointer.Implements(reflect.TypeFor[fmt.Stringer]()) ||
		pointer.Implements(reflect.TypeFor[error]()) || pointer.Implements(reflect.TypeFor[fmt.Formatter]())

	switch {
	case v.Type == reflect.TypeFor[template.HTML]() && c == betweenTags:
		return func(out *bytes.Buffer, dot, root reflect.Value) { out.WriteString(v.of(dot, root).String()) }
	case v.Kind() == reflect.Int && !special:
		return func(out *bytes.Buffer, dot, root reflect.Value) {
			out.Write(strconv.AppendInt(out.AvailableBuffer(), v.of(dot, root).Int(), 10))
		}
	case v.Kind() == reflect.String && !special:
		return func(out *bytes.Buffer, dot, root reflect.Value) {
			if text := v.of(dot, root); c.isPlain(text.String()) {
				out.WriteString(text.String())
			} else {
				escape(out, text)
			}
		}
	}
	return func(out *bytes.Buffer, dot, root reflect.Value) { escape(out, v.of(dot, root)) }
}
