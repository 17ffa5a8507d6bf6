package page

import "github.com/rota/rota/internal/status"

var (
	lateFindingTag = tag{"fail", "Late"}

	// sinceLastRun names what the ledger knows of a finding, and the log does not yet.
	sinceLastRun = map[status.Mark]tag{
		status.Waived:    {"decided_seen", "Waived since the last run"},
		status.Verified:  {"gone_unverified", "Verified since the last run"},
		status.Withdrawn: {"reopened", "Reopened since the last run"},
	}
)

// markTags returns what a finding's class does not say: that it is late, and what was recorded since its scope's last run.
func markTags(now status.Status) (tags []tag) {
	if now.Late() {
		tags = append(tags, lateFindingTag)
	}
	if t, ok := sinceLastRun[now.Mark()]; ok {
		tags = append(tags, t)
	}
	return tags
}

// extraCounts counts the marked findings, and the open ones that the log's total leaves out.
func (p *page) extraCounts() []tagCount {
	counts := p.marksOf(&p.survey.group)
	if n := p.countOf(&p.survey.group, isUncounted); n.N > 0 {
		counts = append(counts, tagCount{tag{"lapsed", "Open, not in the totals"}, n})
	}
	return counts
}

// marksOf counts a group's findings by mark. It leaves out each zero.
func (p *page) marksOf(g *group) []tagCount {
	counts := []tagCount{{lateFindingTag, p.countOf(g, isLate)}}
	for _, mark := range []status.Mark{status.Waived, status.Verified, status.Withdrawn} {
		counts = append(counts, tagCount{sinceLastRun[mark], p.countOf(g, marked(mark))})
	}
	return filter(counts, func(c tagCount) bool { return c.N > 0 })
}
