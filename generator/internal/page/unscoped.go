package page

import (
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/unscoped"
)

var unscopedTag = tag{"partial", "Unscoped"}

type unscopedPage struct {
	Summary, LeftOut string
	Folders          table
}

// addUnscoped adds a page under Scopes. It is not in the menu, or every page would change when it comes or goes.
func (s *site) addUnscoped() {
	if s.public || len(s.unscoped) == 0 {
		return
	}
	p := s.page(permalink.Unscoped, permalink.Scopes, "Unscoped")
	list := unscoped.ListOf(p.unscoped)
	p.addFilled("unscoped", unscopedPage{
		Summary: unscoped.Sentence(len(p.unscoped)), LeftOut: list.LeftOut(),
		Folders: paginate(p, listing[unscoped.Folder]{name: "unscoped", title: "Folders", items: list.Folders, ordered: true, fixed: true}),
	})
}

func (p *page) unscopedConcern() []concern {
	return concernIf(len(p.unscoped) > 0, unscopedTag, unscoped.Sentence(len(p.unscoped)), seeAlso(p.link(permalink.Unscoped, "See which")))
}
