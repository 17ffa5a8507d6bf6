package ledger

import (
	"slices"

	"github.com/rota/rota/rules"
)

// ToJudge returns the worker's verification that a judgement of a finding is of,
// or nil, and the id of the draw that took it, if one did. It prefers one that
// was drawn and awaits judgement, and then the latest.
func ToJudge(lines rules.Lines, s rules.Sampling) (verification *rules.Line, draw string) {
	for _, line := range slices.Backward(lines) {
		if line.Role != rules.Worker || lines.FixVerifiedBy(line) == nil {
			continue
		}
		took := s.DrawOf(line.ID)
		if took != "" && !slices.ContainsFunc(s.Assessments, func(a *rules.SampleJudgement) bool { return a.Verification == line.ID }) {
			return line, took
		} else if verification == nil {
			verification, draw = line, took
		}
	}
	return verification, draw
}
