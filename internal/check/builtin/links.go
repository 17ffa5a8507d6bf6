package builtin

import (
	"bytes"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/rota/rota/internal/report"
	"github.com/rota/rota/rules"
)

var (
	markdown = goldmark.New(goldmark.WithExtensions(extension.Footnote)).Parser()
	// A URL, a path from a site's root, or a template's expression.
	notRelative = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:|^/|\{[{%]`)
)

// links finds the relative links and images of a Markdown file that lead to no
// file or folder.
func links(in Input, file string, source []byte) []report.Finding {
	var findings []report.Finding
	line, counted := 1, 0
	visit := func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		var destination []byte
		switch node := node.(type) {
		case *ast.Link:
			destination = node.Destination
		case *ast.Image:
			destination = node.Destination
		}
		if !entering || destination == nil || !in.isBroken(file, destination) {
			return ast.WalkContinue, nil
		}
		at := max(node.Pos(), 0)
		if at < counted { // footnotes come last
			line, counted = 1, 0
		}
		line += bytes.Count(source[counted:at], []byte("\n"))
		counted = at
		findings = append(findings, report.Finding{
			Title: "The link to " + string(destination) + " leads to no file", Rule: "broken-link",
			Places: []report.Place{{Path: file, Line: line}}, Severity: rules.P2,
		})
		return ast.WalkContinue, nil
	}
	_ = ast.Walk(markdown.Parse(text.NewReader(source)), visit) // visit returns no error
	return findings
}

func (in Input) isBroken(from string, destination []byte) bool {
	link := string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(destination))))
	if i := strings.IndexAny(link, "#?"); i >= 0 {
		link = link[:i]
	}
	if link == "" || notRelative.MatchString(link) {
		return false
	}
	if plain, err := url.PathUnescape(link); err == nil {
		link = plain
	}
	target := path.Join(path.Dir(from), link)
	if target == ".." || strings.HasPrefix(target, "../") { // such as ../../issues on GitHub
		return false
	}
	if _, ok := slices.BinarySearch(in.Tree, target); ok {
		return false
	}
	_, err := os.Stat(filepath.Join(in.Dir, target)) // a folder, or a file that the tree leaves out
	return err != nil
}
