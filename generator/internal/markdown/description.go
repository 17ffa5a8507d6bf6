package markdown

import (
	"io"
	"net/url"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A tool's description of a rule may be Markdown or plain text. This parser knows no HTML
// and no emphasis, so that List<T> and __init__ stay as they are written.
var descriptions = parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(parser.NewListParser(), 1), util.Prioritized(parser.NewListItemParser(), 2),
		util.Prioritized(parser.NewCodeBlockParser(), 3), util.Prioritized(parser.NewATXHeadingParser(), 4),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 5), util.Prioritized(parser.NewParagraphParser(), 6),
	),
	parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2)),
	parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
)

// WriteDescription renders what a report says of a rule, to go under a heading of the
// second level. An image, or a link that is not https or http, becomes its own text.
func WriteDescription(out io.Writer, description string) error {
	source := []byte(description)
	root := descriptions.Parse(text.NewReader(source))
	for _, node := range descendants(root) {
		switch node := node.(type) {
		case *ast.Heading:
			node.Level = 3
		case *ast.Image:
			unwrap(node)
		case *ast.Link:
			if target, err := url.Parse(unescape(node.Destination)); err != nil || target.Scheme != "https" && target.Scheme != "http" {
				unwrap(node)
			}
		}
	}
	return engine.Renderer().Render(out, source, root)
}
