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

// guideName gives way to a team's page of the same name.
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

type pagesPage struct{ Pages table }

// addContent plans the guide, the team's own pages and their index.
func (s *site) addContent() {
	text, err := content.FS.ReadFile(permalink.Guide + ".md")
	s.err = errors.Join(s.err, err)
	extend := func(wanted bool, file string) {
		if more, err := content.FS.ReadFile(file); wanted {
			text, s.err = append(text, more...), errors.Join(s.err, err)
		}
	}
	extend(Proves(s.h), "proving.md")
	extend(judges(s.h), "people.md")
	guide := &rules.Page{Name: s.guide, Markdown: string(text)}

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
		doc := markdown.Parse(source.Markdown)
		p := s.page(permalink.Page(source.Name), permalink.Pages, cmp.Or(source.Title, doc.Heading, path.Base(source.Name)))
		anchors[p.path], entries = doc.Anchors, append(entries, index.link(p.path, p.title))
		p.add("content", func() (any, error) {
			body, err := doc.HTML(func(target, fragment string) string { return p.resolve(target, fragment, exists(), anchors) })
			if doc.Heading != "" {
				return contentPage{Body: body}, err
			}
			return contentPage{p.title, body}, err
		})
	}
	page := pagesPage{paginate(index, listing[link]{name: "pages", title: "Pages", items: entries, first: inOrder[link], row: asIs[link]})}
	index.add("pages", func() (any, error) { return page, nil })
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
