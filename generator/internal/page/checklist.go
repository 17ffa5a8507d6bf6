package page

import (
	"github.com/rota/rota/generator/internal/markdown"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
)

func (s *site) addChecklist(list *rules.Checklist) {
	p := s.page(permalink.Checklist(list.Name), permalink.Reviewers, "The checklist "+checklistName(list.Pin()))
	p.add("content", func() (any, error) {
		doc := markdown.Parse(list.Markdown)
		body, err := doc.HTML(func(string, string) string { return "" })
		if doc.Heading != "" {
			return contentPage{Body: body}, err
		}
		return contentPage{p.title, body}, err
	})
}
