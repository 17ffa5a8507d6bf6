package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/export"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// addOwnerFeed plans a feed with an entry for each run that changed one of the owner's findings.
func (s *site) addOwnerFeed(o *ownerGroup) {
	feed := export.Atom{
		Title: s.siteTitle + ": the findings of " + o.name, Path: permalink.OwnerFeed(o.name), Page: s.survey.ownerPaths[o.name],
		Kind: "owner", Name: o.name,
	}
	s.addFeed(feed, func() (entries []export.Entry) {
		byRun := map[*audit.Review][]transition{}
		for _, f := range o.all {
			for t := range transitions(f.Finding) {
				if t.changed() {
					byRun[t.Review] = append(byRun[t.Review], t)
				}
			}
		}
		for _, r := range slices.Backward(s.ordinary()) {
			if changes := byRun[r]; changes != nil && len(entries) < export.FeedLength {
				entries = append(entries, s.ownerEntry(o, r, changes))
			}
		}
		return entries
	})
}

// ownerEntry counts the changes as the run's own entry does, and names the first few.
func (s *site) ownerEntry(o *ownerGroup, r *audit.Review, changes []transition) export.Entry {
	const most = 10
	slices.SortStableFunc(changes, func(a, b transition) int {
		return cmp.Or(cmp.Compare(a.kind(), b.kind()), bySeverity(&a.Step, &b.Step))
	})
	lines := mapped(changes[:min(len(changes), most)], func(t transition) string {
		word, _ := t.kind().namedIn(s.outlines[r])
		d := t.Details
		return word + ": " + joinDots(string(d.Severity), phrase.Clip(words.Title(&t.Step), 200), phrase.Location(d.Path, d.Line))
	})
	if more := len(changes) - most; more > 0 {
		lines = append(lines, fmt.Sprintf("And %d more.", more))
	}
	return export.Entry{
		ID: r.RunID + ":" + rules.Digest(o.name)[:16], Title: r.RunID + ": " + r.ScopeID + " · " + countChanges(changes).headline(r),
		Summary: strings.Join(lines, "\n"), Page: permalink.Run(r.RunID), At: r.ReviewedAt.UTC(),
	}
}
