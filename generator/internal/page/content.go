package page

import (
	"bytes"
	"cmp"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rota/rota/content"
	"github.com/rota/rota/generator/internal/markdown"
	"github.com/rota/rota/generator/internal/render"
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
	Body    render.Part
}

// contentPage gives a document the page's title if it has no heading of its own.
func (p *page) contentPage(doc *markdown.Document, resolve func(path, fragment string) string) contentPage {
	page := contentPage{Body: func(out *bytes.Buffer) error { return doc.Write(out, resolve) }}
	if doc.Heading == "" {
		page.Heading = p.title
	}
	return page
}

// addContent plans the guide, the team's own pages and their index.
func (p *page) addContent() {
	files := []string{"how-to-read.md", "code.md", "scopes.md", "findings.md", "closing.md", "rotation.md"}
	if ShowsProofs(p.h) {
		files = append(files, "proving.md")
	}
	if usesGovernance(p.h) {
		files = append(files, "people.md")
	}
	var entries []link
	for _, one := range p.addDocuments(append([]*rules.Page{p.guideOf(files...)}, p.h.Pages()...)) {
		entries = append(entries, p.link(one.path, one.title))
	}
	p.addFilled("pages", plainTable(p, "pages", "Pages", "", pageRows, entries))
}

// guideOf joins some of rota's own Markdown files.
func (s *site) guideOf(files ...string) *rules.Page {
	guide := &rules.Page{Name: s.guide}
	for _, file := range files {
		text, err := content.FS.ReadFile(file)
		guide.Markdown += string(text)
		s.err = errors.Join(s.err, err)
	}
	return guide
}

// addDocuments plans a page for each Markdown source. The first is the guide.
func (s *site) addDocuments(sources []*rules.Page) (pages []*page) {
	anchors := map[string][]string{} // by path
	exists := sync.OnceValue(func() map[string]bool {
		paths := make(map[string]bool, len(s.files))
		for _, file := range s.files {
			paths[file.Path] = s.shows(file.Path)
		}
		return paths
	})
	for i, source := range sources {
		var renamed map[string]string
		if i == 0 {
			renamed = stableAnchors
		}
		doc := markdown.Parse(source.Markdown, renamed)
		one := s.page(permalink.Page(source.Name), permalink.Pages, cmp.Or(source.Title, doc.Heading, path.Base(source.Name)))
		anchors[one.path] = doc.Anchors
		pages = append(pages, one)
		resolve := func(target, fragment string) string { return one.resolve(target, fragment, exists(), anchors) }
		one.add("content", func() any { return one.contentPage(doc, resolve) })
	}
	return pages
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
	nowhere := func(string, string) string { return "" }
	p.add("content", func() any { return p.contentPage(markdown.Parse(list.Markdown, nil), nowhere) })
}
