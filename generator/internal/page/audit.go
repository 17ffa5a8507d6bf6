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
	p.addFilled("audit", auditPage{
		Summary: fmt.Sprintf("The audit found nothing that blocks the build. It left %s unproven, and gave %s.",
			phrase.Count(unproven, "point"), phrase.Count(warnings, "warning")),
		Problems: p.problems(s.h.Problems()),
		Rules: paginate(p, listing[audit.Tally]{
			name: "rules", title: "Rules", items: s.h.Tallies(), ordered: true,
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
