package replay

import (
	"context"
	"fmt"
	"time"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/review"
)

// Warnings names the checks whose tools do not start. It is better to know that before
// the log is full of runs without them, since a date cannot be replayed twice.
func (p *Plan) Warnings(ctx context.Context, r *review.Reviewer) (warnings []string) {
	if len(p.Dates) == 0 {
		return nil
	}
	for _, c := range p.checks {
		if !c.Runnable() || c.RunsTests() && !p.tests {
			continue
		}
		if _, err := r.Repo.CheckVersion(ctx, c); err != nil && ctx.Err() == nil {
			const text = "%s does not start, so its history may be empty: %v"
			warnings = append(warnings, escape.Line(fmt.Sprintf(text, c.Name, err)))
		}
	}
	return warnings
}

// TimeLeft estimates how long the dates from index next on will take. Elapsed is the time of those before it, without
// the first, which fills every cache and so may take ten times as long.
func (p *Plan) TimeLeft(next int, elapsed time.Duration) (_ time.Duration, known bool) {
	const fewestMeasured = 2
	if next <= fewestMeasured {
		return 0, false
	}
	return elapsed / time.Duration(p.work(1, next)) * time.Duration(p.work(next, len(p.Dates))), true
}

// work guesses the relative cost of some dates. Each is recorded, each with a new commit is checked,
// and settling looks at the commits between.
func (p *Plan) work(from, to int) (cost int) {
	const recording, checking, perCommit = 1, 10, 1
	for i := from; i < to; i++ {
		cost += recording
		if commits := p.position[p.Dates[i].Commit] - p.position[p.Dates[i-1].Commit]; commits > 0 {
			cost += checking + commits*perCommit
		}
	}
	return cost
}
