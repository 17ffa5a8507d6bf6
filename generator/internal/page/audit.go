package page

import (
	"fmt"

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

func (s *site) addAudit() {
	p := s.page(permalink.Audit, permalink.Audit, "Audit")
	unproven, warnings := countProblems(s.h.Problems())
	page := auditPage{
		Summary: fmt.Sprintf("No rule blocked, or this site would not have been built. The audit left %s unproven, and gave %s.",
			phrase.Count(unproven, "point"), phrase.Count(warnings, "warning")),
		Problems: p.problems(s.h.Problems()),
		Rules: paginate(p, listing[audit.Tally]{
			name: "rules", title: "Rules", items: s.h.Tallies(), first: inOrder[audit.Tally],
			row: func(t audit.Tally) any { return ruleRow{t, resultOf(t)} }, anchor: func(t audit.Tally) string { return t.ID },
		}),
	}
	p.add("audit", func() (any, error) { return page, nil })
}

// resultOf calls a rule proved only if it judged something and doubted nothing.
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
	for _, problem := range problems {
		if problem.Severity == audit.Unproven {
			unproven++
		}
	}
	return unproven, len(problems) - unproven
}
