package page

import (
	"net/url"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A searchHit is an entry of the search index.
type searchHit struct {
	Path   string `json:"path"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
	Also   string `json:"also,omitzero"` // searched, but not shown
	Closed bool   `json:"closed,omitzero"`
}

// addSearchIndex plans the index, and returns the paths of its parts. Results that match equally well keep this order.
// No entry has a count, and each kind has an order that lasts, so that a run rewrites few parts.
func (s *site) addSearchIndex() []string {
	return slices.Concat(
		index(s, "rules", byPath(mapped(s.survey.rules, s.ruleHit)), same),
		index(s, "scopes", s.h.Scopes(), s.scopeHit),
		index(s, "owners", byPath(mapped(s.survey.owners, s.ownerHit)), same),
		index(s, "files", byPath(mapped(s.survey.files, fileHit)), same),
		index(s, "changes", s.h.Changes(), changeHit),
		index(s, "incidents", s.h.Incidents(), s.incidentHit),
		index(s, "findings", s.h.Findings(), s.findingHit),
		index(s, "runs", s.h.Reviews(), s.runHit),
	)
}

func byPath(entries []searchHit) []searchHit {
	slices.SortFunc(entries, func(a, b searchHit) int { return strings.Compare(a.Path, b.Path) })
	return entries
}

func same(entry searchHit) searchHit { return entry }

func (s *site) ruleHit(r *ruleGroup) searchHit {
	return searchHit{
		Path: s.survey.rulePaths[r.ruleKey], Title: r.name(), Closed: len(r.open) == 0,
		Detail: joinDots("Rule", r.check, phrase.Clip(s.h.RuleText(r.check, r.rule).Summary, 200)),
	}
}

func (s *site) scopeHit(scope *audit.Scope) searchHit {
	detail := joinDots("Scope", s.owner(scope), scope.Selector)
	return searchHit{Path: s.scopePaths[scope.ID], Title: scope.ID, Detail: detail, Closed: scope.Retired}
}

func (s *site) ownerHit(o *ownerGroup) searchHit {
	return searchHit{Path: s.survey.ownerPaths[o.name], Title: o.name, Detail: "Owner"}
}

func fileHit(file *folder) searchHit {
	open := url.Values{"path": {file.path}, "state": {"open"}}
	return searchHit{Path: permalink.Findings + "?" + open.Encode(), Title: file.path, Detail: "File"}
}

func changeHit(c *rules.Change) searchHit {
	last := c.LastSubmission()
	return searchHit{
		Path: permalink.Change(c.ID), Title: phrase.Clip(last.Claims[0], 200), Detail: joinDots("Change", c.ID, last.Branch, last.By),
	}
}

func (s *site) incidentHit(i *audit.Incident) searchHit {
	return searchHit{
		Path: permalink.Incidents + "#" + i.ID, Title: phrase.Clip(i.Note, 200), Closed: !i.Open(),
		Detail: joinDots("Incident", i.ID, string(i.Level), s.incidentTag(i).Text, i.ScopeID),
	}
}

func (s *site) findingHit(f *audit.Finding) searchHit {
	last, d := f.Last(), f.Last().Details
	now := status.Of(s.h, f)
	return searchHit{
		Path: permalink.Finding(f.ID), Title: phrase.Clip(words.Title(last), 300), Closed: !now.Open(),
		Detail: joinDots(lastingTag(now).Text, string(d.Severity), d.Rule, phrase.Location(d.Path, d.Line), f.Scope.ID, f.ID),
		Also:   joinDots(f.Fingerprint, last.Check, strings.Join(s.ownersOf(f), " ")),
	}
}

func (s *site) runHit(r *audit.Review) searchHit {
	kind := "Run"
	if r.Replayed() {
		kind = "Replayed run"
	}
	return searchHit{
		Path: permalink.Run(r.RunID), Title: r.RunID, Also: r.TargetVersion,
		Detail: joinDots(kind, words.Date(r.ReviewedAt.UTC()), r.ScopeID, s.headline(r)),
	}
}

// index plans the search index of one kind of record.
func index[T any](s *site, kind string, items []T, entry func(T) searchHit) (paths []string) {
	for part := range slices.Chunk(items, entriesPerPart) {
		path := permalink.Search(kind, len(paths)+1)
		paths = append(paths, path)
		s.addData(path, func() (any, error) { return mapped(part, entry), nil })
	}
	return filter(paths, s.shows)
}

// joinDots joins the texts that are not empty.
func joinDots(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " · ")
}
