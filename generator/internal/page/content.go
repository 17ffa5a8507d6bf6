package page

import (
	"cmp"
	"errors"
	"html/template"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rota/rota/content"
	"github.com/rota/rota/generator/internal/markdown"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// guideName returns a name for rota's guide that none of the team's own pages has.
func guideName(h *audit.History) string {
	name := permalink.Guide
	for slices.ContainsFunc(h.Pages(), func(p *rules.Page) bool { return strings.EqualFold(p.Name, name) }) {
		name += "~rota"
	}
	return name
}

type contentPage struct {
	Heading string // if the Markdown has none
	Body    template.HTML
}

// renderMarkdown gives a document the page's title if it has no heading of its own.
func (p *page) renderMarkdown(doc *markdown.Document, resolve func(path, fragment string) string) (contentPage, error) {
	body, err := doc.HTML(resolve)
	if doc.Heading != "" {
		return contentPage{Body: body}, err
	}
	return contentPage{p.title, body}, err
}

// addContent plans the guide, the team's own pages and their index.
func (s *site) addContent() {
	guide := &rules.Page{Name: s.guide}
	addToGuide := func(wanted bool, file string) {
		if wanted {
			text, err := content.FS.ReadFile(file)
			guide.Markdown += string(text)
			s.err = errors.Join(s.err, err)
		}
	}
	addToGuide(true, permalink.Guide+".md")
	addToGuide(ShowsProofs(s.h), "proving.md")
	addToGuide(usesGovernance(s.h), "people.md")

	anchors := map[string][]string{} // by path
	exists := sync.OnceValue(func() map[string]bool {
		paths := make(map[string]bool, len(s.files))
		for _, file := range s.files {
			paths[file.Path] = s.shows(file.Path)
		}
		return paths
	})
	index := s.page(permalink.Pages, permalink.Pages, "Pages")
	var entries []link
	for _, source := range append([]*rules.Page{guide}, s.h.Pages()...) {
		var renamed map[string]string
		if source == guide {
			renamed = stableAnchors
		}
		doc := markdown.Parse(source.Markdown, renamed)
		p := s.page(permalink.Page(source.Name), permalink.Pages, cmp.Or(source.Title, doc.Heading, path.Base(source.Name)))
		anchors[p.path] = doc.Anchors
		entries = append(entries, index.link(p.path, p.title))
		p.add("content", func() (any, error) {
			return p.renderMarkdown(doc, func(target, fragment string) string { return p.resolve(target, fragment, exists(), anchors) })
		})
	}
	index.addFilled("pages", plainTable(index, "pages", "Pages", "", pageRows, entries))
}

// resolve returns the address of what a Markdown page links to, or "" if the
// site has no such file. It keeps a fragment only if that is known to exist.
func (p *page) resolve(target, fragment string, exists map[string]bool, anchors map[string][]string) string {
	switch {
	case target == "":
		target = p.path
	case path.IsAbs(target):
		target = path.Clean(target)[1:]
	default:
		target = path.Join(path.Dir(p.path), target)
	}
	if ending := path.Ext(target); strings.EqualFold(ending, ".md") {
		target = strings.TrimSuffix(target, ending) + ".html"
	}
	switch {
	case !exists[target]:
		return ""
	case slices.Contains(anchors[target], fragment):
		return p.href(target) + "#" + url.PathEscape(fragment)
	}
	return p.href(target)
}

func (s *site) addChecklist(list *rules.Checklist) {
	p := s.page(permalink.Checklist(list.Name), permalink.Reviewers, "The checklist "+checklistName(list.Pin()))
	p.add("content", func() (any, error) {
		return p.renderMarkdown(markdown.Parse(list.Markdown, nil), func(string, string) string { return "" })
	})
}
