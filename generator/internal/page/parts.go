package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// filter returns the items that match, in a new slice.
func filter[T any](items []T, match func(T) bool) (matching []T) {
	for _, item := range items {
		if match(item) {
			matching = append(matching, item)
		}
	}
	return matching
}

// mapped returns the result of convert for each item.
func mapped[T, U any](items []T, convert func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = convert(item)
	}
	return results
}

func count[T any](items []T, match func(T) bool) (n int) {
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}

// A link is text that leads somewhere, unless its Href is empty.
type link struct{ Href, Text string }

func (p *page) href(path string) string { return p.root + permalink.Escape(path) }

// link has no target if the site may not hold the file.
func (p *page) link(path, text string) link {
	if !p.shows(path) {
		return link{Text: text}
	}
	return link{p.href(path), text}
}

// scopeLink has no target for a scope that only an old record names.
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

// findingLink shows the finding's title at a step. It shortens the title, which
// can be a whole stack trace.
func (p *page) findingLink(step *audit.Step) link {
	return link{p.root + permalink.Finding(step.Finding.ID), phrase.Clip(words.Title(step), 300)}
}

// titledLink shows the title of a fingerprint's finding. If no run lists the
// finding, it shows the fingerprint and has no target.
func (p *page) titledLink(fingerprint string) link {
	if occurrences := p.findings[rules.FindingID(fingerprint)]; occurrences != nil {
		return p.findingLink(occurrences[0].Last())
	}
	return link{Text: fingerprint}
}

// links are the first few of a list.
type links struct {
	Shown []link
	More  int
}

func firstLinks[T any](limit int, items []T, to func(T) link) links {
	shown := min(len(items), limit)
	return links{mapped(items[:shown], to), len(items) - shown}
}

// A tag is a coloured label. Key selects the colour in the style sheet. A tag
// links to its definition, so the guide must define its text.
type tag struct{ Key, Text string }

var (
	partialTag         = tag{"partial", "Partial"}
	freshButPartialTag = tag{"partial", "Fresh, but partial"}
	unprovenTag        = tag{"unproven", "Unproven"}
	retiredTag         = tag{"retired", "Retired"}
)

func classTag(class rules.Class) tag { return tag{string(class), words.Class(class)} }

func valueTag[T ~string](value T) tag { return tag{string(value), words.Name(value)} }

// stateTag never shows a partial scope as just "Fresh".
func stateTag(state rules.State, partial bool) tag {
	if state == rules.Fresh && partial {
		return freshButPartialTag
	}
	return valueTag(state)
}

func (s *site) stateTags(scope *audit.Scope) []tag {
	state := stateTag(s.h.State(scope), scope.Partial())
	if scope.Retired {
		state = retiredTag
	}
	tags := []tag{state}
	if scope.Partial() && state != freshButPartialTag {
		tags = append(tags, partialTag)
	}
	if signoff := s.h.SignoffState(scope); signoff != rules.NotSignedOff {
		tags = append(tags, signoffTags[signoff])
	}
	if s.h.Quarantined(scope) {
		for i := range tags { // A quarantined scope is never green.
			if tags[i].Key == string(rules.Fresh) || tags[i] == reviewedTag {
				tags[i].Key = "none"
			}
		}
		tags = append(tags, quarantinedTag)
	}
	return tags
}

// A fact is a line of a page's description list. One with no text is left out.
type fact struct {
	Name string
	link
	Code bool
}

// Folder and File divide the text after its last slash, so that a long path wraps there and not within its line number.
func (f fact) Folder() string { return f.Text[:strings.LastIndex(f.Text, "/")+1] }
func (f fact) File() string   { return f.Text[len(f.Folder()):] }

func facts(all ...fact) []fact {
	return slices.DeleteFunc(all, func(f fact) bool { return f.Text == "" })
}

func textFact(name, text string) fact    { return fact{Name: name, link: link{Text: text}} }
func codeFact(name, text string) fact    { return fact{Name: name, link: link{Text: text}, Code: true} }
func linkFact(name string, to link) fact { return fact{Name: name, link: to} }

// source is where a run saw a finding, at the commit that it reviewed.
// The link has no line if the run may have seen other line numbers than that commit has.
func (s *site) source(r *audit.Review, d *rules.Details) link {
	line := d.Line
	if !hasLinesOfCommit(r) {
		line = 0
	}
	return link{s.repo.Source(revision.Version(r.TargetVersion).Commit(), d.Path, line), phrase.Location(d.Path, d.Line)}
}

// lastSource is where a finding was last seen. If it is still there, the link is to the first
// commit that had it in that place, so that it stays the same from run to run.
func (s *site) lastSource(f *audit.Finding) link {
	seen := f.LastSeen()
	if seen == nil {
		return link{Text: phrase.Location(f.Last().Details.Path, f.Last().Details.Line)}
	}
	if seen.Review != f.Last().Review || !ongoing(f.Spans[len(f.Spans)-1]) {
		return s.source(seen.Review, seen.Details)
	}
	first := latestChange(f, func(t transition) bool {
		return t.keepsState() && t.before.Details.Path == t.Details.Path && t.before.Details.Line == t.Details.Line
	})
	return s.source(cmp.Or(s.outlines[first.Review].linkable, first.Review), seen.Details)
}

// latestChange returns the latest span of a finding that does not go on from the one before it.
func latestChange(f *audit.Finding, goesOn func(transition) bool) *audit.Span {
	i := len(f.Spans) - 1
	for i > 0 && goesOn(transition{Span: f.Spans[i], before: f.Spans[i-1]}) {
		i--
	}
	return f.Spans[i]
}

func (s *site) commitLink(commit string) link {
	return link{s.repo.Commit(commit), commit[:min(len(commit), 9)]}
}

// comparison leads to what changed between a run's commit and the one before.
func (s *site) comparison(r *audit.Review) link {
	if r.Previous == nil {
		return link{}
	}
	from := revision.Version(r.Previous.TargetVersion).Commit()
	to := revision.Version(r.TargetVersion).Commit()
	return link{s.repo.Compare(from, to), "What changed since " + r.Previous.RunID}
}
