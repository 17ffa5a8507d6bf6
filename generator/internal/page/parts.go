package page

import (
	"slices"
	"strconv"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A link is text that leads somewhere, unless its Href is empty.
type link struct{ Href, Text string }

func (p *page) href(path string) string { return p.root + permalink.Escape(path) }

// link leads nowhere if the site may not hold the file.
func (p *page) link(path, text string) link {
	if !p.shows(path) {
		return link{Text: text}
	}
	return link{p.href(path), text}
}

// at makes a link lead to a part of its page: "#anchor" or "?filter=value".
func (l link) at(part string) link {
	if l.Href != "" {
		l.Href += part
	}
	return l
}

// scopeLink leads nowhere for a scope that only an old record knows.
func (p *page) scopeLink(id string) link {
	if path, ok := p.scopePaths[id]; ok {
		return link{p.root + path, id}
	}
	return link{Text: id}
}

// scopeCell is a row's scope, or nil on that scope's own page.
func (p *page) scopeCell(id string) *link {
	if p.ofScope {
		return nil
	}
	return new(p.scopeLink(id))
}

func (p *page) runLink(r *audit.Review) link {
	if r == nil {
		return link{}
	}
	return link{p.root + permalink.Run(r.RunID), r.RunID}
}

// findingLink is named by what was known of the finding at a step. A tool's
// title can be a whole stack trace, which only the finding's own page has.
func (p *page) findingLink(step *audit.Step) link {
	return link{p.root + permalink.Finding(step.Finding.ID), phrase.Clip(words.Title(step), 300)}
}

// fingerprintLink leads nowhere for a finding that no run lists.
func (p *page) fingerprintLink(fingerprint string) link {
	if lives := p.findings[rules.FindingID(fingerprint)]; lives != nil {
		return link{p.root + permalink.Finding(lives[0].ID), fingerprint}
	}
	return link{Text: fingerprint}
}

// links are the first few of a list.
type links struct {
	Shown []link
	More  int
}

func firstLinks[T any](most int, items []T, to func(T) link) links {
	l := links{More: max(len(items)-most, 0)}
	for _, item := range items[:len(items)-l.More] {
		l.Shown = append(l.Shown, to(item))
	}
	return l
}

// A tag is a term with the colour of its key in the style sheet. It links to its
// meaning, so the guide must define its text.
type tag struct{ Key, Text string }

var (
	partialTag         = tag{"partial", "Partial"}
	freshButPartialTag = tag{"partial", "Fresh, but partial"}
	unprovenTag        = tag{"unproven", "Unproven"}
)

func classTag(class rules.Class) tag { return tag{string(class), words.Class(class)} }

func valueTag[T ~string](value T) tag { return tag{string(value), words.Name(value)} }

// stateTag never shows a partial scope as plainly fresh.
func stateTag(state rules.State, partial bool) tag {
	if state == rules.Fresh && partial {
		return freshButPartialTag
	}
	return valueTag(state)
}

func (s *site) stateTags(scope *audit.Scope) []tag {
	state := stateTag(s.h.State(scope), scope.Partial())
	if scope.Retired {
		state = tag{"retired", "Retired"}
	}
	tags := []tag{state}
	if scope.Partial() && state != freshButPartialTag {
		tags = append(tags, partialTag)
	}
	if signoff := s.h.SignoffState(scope); signoff != rules.NotSignedOff {
		tags = append(tags, signoffTags[signoff])
	}
	if s.h.Quarantined(scope) {
		for i := range tags { // Nothing of it is green.
			if tags[i].Key == string(rules.Fresh) || tags[i] == reviewedTag {
				tags[i].Key = "none"
			}
		}
		tags = append(tags, quarantinedTag)
	}
	return tags
}

// A figure is a number under a name, and the key of its colour.
type figure struct {
	tag
	N int
}

// The three parts of what is open, as charts and pages name them.
var (
	presentTag    = tag{"present", "Present"}
	goneTag       = tag{"gone", "Gone, unconfirmed"}
	notCheckedTag = tag{"not_checked", "Not checked"}
)

type openParts struct {
	Total int
	Parts []figure
}

func partsOf(o rules.Open) openParts {
	return openParts{o.Total(), []figure{{presentTag, o.Present}, {goneTag, o.GoneUnconfirmed}, {notCheckedTag, o.NotChecked}}}
}

type problemRow struct {
	Severity tag
	Rule     link
	Place    string
	Message  string
}

func (p *page) problems(problems []audit.Problem) table {
	return paginate(p, listing[audit.Problem]{
		name: "problems", title: "Unproven and warned", empty: "Nothing is unproven, and nothing was warned of.",
		items: problems, first: inOrder[audit.Problem],
		facets: func(problem audit.Problem) facets { return facets{severity: words.Name(problem.Severity)} },
		row: func(problem audit.Problem) any {
			return problemRow{
				Severity: valueTag(problem.Severity),
				Rule:     link{p.href(permalink.Audit) + "#" + problem.Rule, problem.Rule},
				Place:    place(problem.File, problem.Line),
				Message:  problem.Message,
			}
		},
	})
}

// doubts is the table of a record's own problems, or nil if there are none to
// show. It leaves out their lines, which move when another record is added.
func (p *page) doubts(problems []audit.Problem) table {
	if len(problems) == 0 || p.public {
		return nil
	}
	unplaced := slices.Clone(problems)
	for i := range unplaced {
		unplaced[i].Line = 0
	}
	return p.problems(unplaced)
}

// auditTags mark a record that the audit did not simply prove.
func auditTags(problems []audit.Problem) (tags []tag) {
	for _, severity := range []audit.Severity{audit.Unproven, audit.Warn} {
		if slices.ContainsFunc(problems, func(p audit.Problem) bool { return p.Severity == severity }) {
			tags = append(tags, valueTag(severity))
		}
	}
	return tags
}

func place(path string, line int) string {
	if path == "" || line == 0 {
		return path
	}
	return path + ":" + strconv.Itoa(line)
}

// A fact is a line of a page's description list. One with no text is left out.
type fact struct {
	Name string
	link
	Code bool
}

func facts(all ...fact) []fact {
	return slices.DeleteFunc(all, func(f fact) bool { return f.Text == "" })
}

func said(name, text string) fact      { return fact{Name: name, link: link{Text: text}} }
func code(name, text string) fact      { return fact{Name: name, link: link{Text: text}, Code: true} }
func linked(name string, to link) fact { return fact{Name: name, link: to} }
