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

// TimeLeft estimates how long the dates from index next on will take, if those before it took elapsed.
func (p *Plan) TimeLeft(next int, elapsed time.Duration) (_ time.Duration, known bool) {
	// Settling runs a check on single commits, so a date costs about as much as a few of those do.
	const commitsPerDate = 3
	work := func(from, to int) int {
		return (to-from)*commitsPerDate + p.indexOf(p.Dates[to-1].Commit) - p.indexOf(p.Dates[max(from-1, 0)].Commit)
	}
	if next == 0 {
		return 0, false
	}
	return elapsed / time.Duration(work(0, next)) * time.Duration(work(next, len(p.Dates))), true
}
