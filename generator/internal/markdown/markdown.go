// Package markdown renders the pages of content/. Raw HTML is left out, and an
// image, or a link that is unsafe or leads nowhere, becomes its own text.
package markdown

import (
	"cmp"
	"html"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var engine = goldmark.New(
	goldmark.WithExtensions(extension.DefinitionList),
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
	goldmark.WithParserOptions(parser.WithAutoHeadingID()),
)

// A Document is a parsed page.
type Document struct {
	// Heading is the text of the first top-level heading, if there is one.
	Heading string
	// Anchors are the ids of its headings, and of the terms that it defines.
	Anchors []string

	source []byte
	root   ast.Node
}

// Parse reads Markdown. Any text is valid. An anchor that is a key of renamed is
// replaced by its value.
func Parse(markdown string, renamed map[string]string) *Document {
	d := &Document{source: []byte(markdown)}
	context := parser.NewContext()
	d.root = engine.Parser().Parse(text.NewReader(d.source), parser.WithContext(context))
	for _, node := range descendants(d.root) {
		switch node := node.(type) {
		case *extast.DefinitionTerm:
			node.SetAttributeString("id", context.IDs().Generate([]byte(d.plain(node)), node.Kind()))
		case *ast.Heading:
			if node.Level == 1 && d.Heading == "" {
				d.Heading = d.plain(node)
			}
		}
		if id, ok := node.AttributeString("id"); ok {
			anchor := string(id.([]byte))
			anchor = cmp.Or(renamed[anchor], anchor)
			node.SetAttributeString("id", []byte(anchor))
			d.Anchors = append(d.Anchors, anchor)
		}
	}
	return d
}

// Write renders the document as HTML, once. For a link within the site, resolve
// returns its address, or "" if there is no such place.
func (d *Document) Write(out io.Writer, resolve func(path, fragment string) string) error {
	for _, node := range descendants(d.root) {
		switch node := node.(type) {
		case *ast.Image:
			unwrap(node)
		case *ast.Link:
			if href := address(node.Destination, resolve); href != "" {
				node.Destination = []byte(href)
			} else {
				unwrap(node)
			}
		case *ast.AutoLink:
			if node.AutoLinkType == ast.AutoLinkURL && address(node.URL(d.source), resolve) == "" {
				node.Parent().ReplaceChild(node.Parent(), node, ast.NewString(node.Label(d.source)))
			}
		}
	}
	return engine.Renderer().Render(out, d.source, d.root) // goldmark escapes text and, by default, omits raw HTML.
}

func address(destination []byte, resolve func(path, fragment string) string) string {
	target, err := url.Parse(unescape(destination))
	switch {
	case err != nil:
		return ""
	case slices.Contains([]string{"https", "http", "mailto"}, target.Scheme):
		return string(destination)
	case target.Scheme != "" || target.Host != "":
		return ""
	}
	return resolve(target.Path, target.Fragment)
}

func unescape(source []byte) string {
	return html.UnescapeString(string(util.UnescapePunctuations(source)))
}

// unwrap puts a node's children in its place.
func unwrap(node ast.Node) {
	parent := node.Parent()
	for child := node.FirstChild(); child != nil; child = node.FirstChild() {
		parent.InsertBefore(parent, node, child)
	}
	parent.RemoveChild(parent, node)
}

func (d *Document) plain(node ast.Node) string {
	var b strings.Builder
	for _, n := range descendants(node) {
		if t, ok := n.(*ast.Text); ok {
			b.Write(t.Value(d.source))
		}
	}
	return unescape([]byte(b.String()))
}

// descendants lists the nodes first, so that the caller may move them.
func descendants(root ast.Node) (nodes []ast.Node) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			nodes = append(nodes, node)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}
