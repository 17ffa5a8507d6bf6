package page

import (
	"bytes"
	"fmt"
	"html"
	"io/fs"
	"regexp"
	"strings"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/templates"
)

var (
	headTemplate = regexp.MustCompile(`{{define "([a-z-]+)-head"`)
	headingStart = regexp.MustCompile(`<th\b[^>]*>`)
	htmlTag      = regexp.MustCompile(`<[^>]*>`)
)

// headData is what the template NAME-head gets.
type headData struct{ ScopeColumn, Public bool }

// ColumnLabels writes a style sheet that gives each kind of table the headings of its columns, as --c1, --c2 and so on.
// A phone has no room for a row of headings, so site.css repeats them in the cells. That way they cost a row no bytes.
func ColumnLabels(css *bytes.Buffer) error {
	l, err := layoutOf("", permalink.Page(permalink.Guide))
	if err != nil {
		return err
	}
	names, err := tableNames()
	if err != nil {
		return err
	}
	css.WriteString("\n/* The headings of each table's columns */\n")
	for _, name := range names {
		var usual, ofScope bytes.Buffer
		if err := l.templates.Execute(&usual, name+"-head", headData{ScopeColumn: true}); err != nil {
			return err
		}
		if err := l.templates.Execute(&ofScope, name+"-head", headData{}); err != nil {
			return err
		}
		fmt.Fprintf(css, ".%s-table {%s }\n", name, labelsOf(usual.String()))
		if ofScope.String() != usual.String() {
			fmt.Fprintf(css, ".%s-table.of-scope {%s }\n", name, labelsOf(ofScope.String()))
		}
	}
	return nil
}

// tableNames returns the NAME of each template NAME-head.
func tableNames() (names []string, err error) {
	files, err := fs.Glob(templates.FS, "*.html")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		text, err := fs.ReadFile(templates.FS, file)
		if err != nil {
			return nil, err
		}
		for _, match := range headTemplate.FindAllSubmatch(text, -1) {
			names = append(names, string(match[1]))
		}
	}
	return names, nil
}

// labelsOf returns a declaration for each heading. They are the templates' own words, which Go and CSS quote alike.
func labelsOf(head string) string {
	var declarations strings.Builder
	for i, cell := range headingStart.Split(head, -1)[1:] {
		text := html.UnescapeString(htmlTag.ReplaceAllString(cell, ""))
		fmt.Fprintf(&declarations, " --c%d: %q;", i+1, strings.TrimSpace(text))
	}
	return declarations.String()
}
