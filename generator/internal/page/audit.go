package page

import (
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules/audit"
)

type auditPage struct {
	Summary         string
	Problems, Rules table
}

type ruleRow struct {
	audit.Tally
	Result tag
}

func (p *page) addAudit() {
	unproven, warnings := countProblems(p.h.Problems())
	p.addFilled("audit", auditPage{
		Summary: fmt.Sprintf("The audit found nothing that blocks the build. It left %s unproven, and gave %s.",
			phrase.Count(unproven, "point"), phrase.Count(warnings, "warning")),
		Problems: p.problems(p.h.Problems()),
		Rules: paginate(p, listing[audit.Tally]{
			name: "rules", title: "Rules", items: p.h.Tallies(), ordered: true,
			row: func(t audit.Tally) any { return ruleRow{t, resultOf(t)} }, anchor: func(t audit.Tally) string { return t.ID },
		}),
	})
}

// resultOf calls a rule proved only if it applied to some record and raised no problem.
func resultOf(t audit.Tally) tag {
	switch {
	case t.Unproven > 0:
		return unprovenTag
	case t.Warned > 0:
		return tag{string(audit.Warn), "Warned"}
	case t.Proved == 0:
		return tag{"not_run", "Not applied"}
	}
	return tag{"pass", "Proved"}
}

func countProblems(problems []audit.Problem) (unproven, warnings int) {
	unproven = count(problems, func(p audit.Problem) bool { return p.Severity == audit.Unproven })
	return unproven, len(problems) - unproven
}

type problemRow struct {
	Severity tag
	Rule     link
	Location string
	Message  string
}

func (p *page) problems(problems []audit.Problem) table {
	return paginate(p, listing[audit.Problem]{
		name: "problems", title: "Unproven points and warnings", empty: "Nothing is unproven, and there are no warnings.",
		items: problems, ordered: true,
		facets: func(problem audit.Problem) facets { return facets{severity: words.Name(problem.Severity)} },
		row: func(problem audit.Problem) any {
			return problemRow{
				Severity: valueTag(problem.Severity),
				Rule:     link{p.href(permalink.Audit) + "#" + problem.Rule, problem.Rule},
				Location: phrase.Location(problem.File, problem.Line),
				Message:  problem.Message,
			}
		},
	})
}

// recordProblems returns the table of one record's audit problems, or nil if there are
// none to show. It leaves out line numbers, which change when another record is added.
func (p *page) recordProblems(problems []audit.Problem) table {
	if len(problems) == 0 || p.public {
		return nil
	}
	problems = slices.Clone(problems)
	for i := range problems {
		problems[i].Line = 0
	}
	return p.problems(problems)
}

// auditTags marks a record that is unproven or has a warning.
func auditTags(problems []audit.Problem) (tags []tag) {
	for _, severity := range []audit.Severity{audit.Unproven, audit.Warn} {
		if slices.ContainsFunc(problems, func(p audit.Problem) bool { return p.Severity == severity }) {
			tags = append(tags, valueTag(severity))
		}
	}
	return tags
}
