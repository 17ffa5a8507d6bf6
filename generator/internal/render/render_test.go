package render

import (
	"bytes"
	"errors"
	"html/template"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/PuerkitoBio/goquery"
)

type inner struct{ Text string }

type data struct {
	inner
	N       int
	Yes     bool
	List    []inner
	None    []inner
	Pair    [2]int
	Pointer *inner
	Nil     *inner
	Markup  template.HTML
	Address template.URL
	Kind    reflect.Kind // an int with a String method
	Wait    time.Duration
	Any     any
	Part    Part
}

func (d data) Method() string { return d.Text }

const templates = `
{{define "contexts"}}<title>{{.Text}}</title><p class="a-{{.Text}}">{{.Text}}<a href="{{.Text}}"></a><a href="x/{{.Text}}">{{.N}}</a>{{end}}
{{define "types"}}<p title="{{.Markup}}">{{.Markup}} {{.Kind}} {{.Wait}} {{.Yes}} {{.Pointer}}<a href="{{.Address}}" id="{{.N}}">{{end}}
{{define "control"}}{{if .Text}}{{range .List}}{{.Text}}{{$.N}}{{end}}{{else if not .N}}none{{end}}{{with .Pointer}}{{.Text}}{{end}}{{with .Nil}}{{.Text}}{{else}}{{.Yes}}{{end}}{{end}}
{{define "calls"}}{{template "contexts" .}}{{template "bare"}}{{upper .Text}}{{upper "<a>"}}{{include .Part}}{{template "method" .}}{{end}}
{{define "choices"}}{{or .Text "<none>"}}{{.Method}}{{.Wait.String}}{{range .Pair}}{{.}}{{end}}{{range .None}}a{{else}}{{.N}}{{end}}{{end}}
{{define "bare"}}<hr>{{end}}
{{define "text"}}{{.}}{{end}}

{{define "query"}}<a href="?q={{.Text}}">{{end}}
{{define "script"}}<script>{{.Text}}</script>{{end}}
{{define "unquoted"}}<a title={{.Text}}>{{end}}
{{define "in a tag"}}<a href="{{template "text" .Text}}">{{end}}
{{define "part in a tag"}}<a title="{{include .Part}}">{{end}}
{{define "variable"}}{{range $i, $item := .List}}{{$i}}{{$item.Text}}{{end}}{{end}}
{{define "pipeline"}}{{.Text | upper}}{{len .List}}{{end}}
{{define "method"}}{{.Method}}{{.Any}}{{end}}
`

// Each template, and whether it is compiled or left to html/template.
var compiled = map[string]bool{
	"contexts": true, "types": true, "control": true, "calls": true, "choices": true,
	"part in a tag": false,
	"query":         false, "script": false, "unquoted": false, "in a tag": false, "variable": false, "pipeline": false, "method": false,
}

func parsed(tb testing.TB, text string) *Set {
	tb.Helper()
	set, err := Parse(fstest.MapFS{"a.html": {Data: []byte(text)}}, "*.html", template.FuncMap{"upper": strings.ToUpper})
	if err != nil {
		tb.Fatal(err)
	}
	return set
}

func FuzzItWritesWhatHTMLTemplateDoes(f *testing.F) {
	for _, text := range []string{"", "plain", "javascript:alert(1)", "https://a/b?c=d#e", "https://javascript:x", "a%zz b", "é\u2028\ufffe\xff", "</title><script>"} {
		f.Add(text, len(text)-1)
	}
	for c := range 256 {
		f.Add(string([]byte{'a', byte(c), 'b'}), 0)
	}
	set := parsed(f, templates)
	f.Fuzz(func(t *testing.T, text string, n int) {
		d := data{
			inner: inner{text}, N: n, Yes: n%2 == 0, List: []inner{{text}, {"x"}}, Pointer: &inner{text}, Kind: reflect.Int, Wait: time.Duration(n), Any: text,
			Markup: template.HTML(text), Address: template.URL(text), //nolint:gosec // Both ways of running a template must trust them alike.
			Part: func(out *bytes.Buffer) error {
				_, err := out.WriteString("<b>" + text)
				return err
			},
		}
		for name := range compiled {
			got, want := bytes.NewBufferString("before"), bytes.NewBufferString("before")
			if err := errors.Join(set.Execute(got, name, d), set.library.ExecuteTemplate(want, name, d)); err != nil || got.String() != want.String() {
				t.Fatalf("%s: got %q, want %q: %v", name, got, want, err)
			}
		}
	})
}

func TestWhatIsCompiled(t *testing.T) {
	set := parsed(t, templates)
	for name, want := range compiled {
		if got := set.compile(call{name, reflect.TypeFor[data]()}) != nil; got != want {
			t.Errorf("%s: compiled is %t", name, got)
		}
	}
}

func TestMistakesAreErrors(t *testing.T) {
	failing := data{Part: func(*bytes.Buffer) error { return errors.New("it failed") }}
	for _, text := range []string{"{{.Nil.Text}}", "{{.Absent}}", "{{.inner}}", "{{include .Part}}", "{{upper .N}}"} {
		if err := parsed(t, text).Execute(new(bytes.Buffer), "a.html", failing); err == nil {
			t.Errorf("%s is no error", text)
		}
	}
	if _, err := Parse(fstest.MapFS{"a.html": {Data: []byte(`<a href="{{.}}`)}}, "*.html", nil); err == nil {
		t.Error("a template that cannot be escaped is no error")
	}
}

func TestShortenedTemplatesGiveTheSameElements(t *testing.T) {
	const page = `<div class="scroll" tabindex="0" role="group" id="a"><table class="two words">
<thead><tr><th scope="row">a</th><th></th></tr></thead><tbody><tr><td class="n"><p>b</p></td><td class=""></td></tr></tbody></table></div>
<ul><li><ul><li>c</li></ul></li><li>d</li></ul><dl><div><dt>e</dt><dd>f</dd></div><div><dt>g</dt><dd>h</dd></div></dl>`
	elements := func(text string) string {
		doc, err := goquery.NewDocumentFromReader(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		html, err := doc.Html()
		if err != nil {
			t.Fatal(err)
		}
		return html
	}
	short := shorten(page)
	if elements(short) != elements(page) || !strings.HasPrefix(short, `<div class=scroll tabindex=0 role=group id="a">`) || strings.Contains(short, "</td>") {
		t.Error(short)
	}
}
