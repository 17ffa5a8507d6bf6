package review

import (
	"context"
	"slices"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
)

// Rewound makes observations from the results, by scope, that the checks gave at the commit
// of [source.Past.Rewind]. No check has run in a scope that did not exist then.
func (r *Reviewer) Rewound(results map[string][]check.Result, existed func(scopeID string) bool) Source {
	return func(ctx context.Context, scope source.Scope, checks []*check.Check) (*Observation, error) {
		o := r.observation(scope, revision.AtCommit(r.Repo.Head), checks, func(c *check.Check, _ time.Time) check.Result {
			i := slices.IndexFunc(results[scope.ID], func(result check.Result) bool { return result.Check == c.Name })
			if i < 0 || !existed(scope.ID) {
				return check.Skipped(c.Name, "the scope had no files then")
			}
			return results[scope.ID][i]
		})
		o.hideSecrets(r.noteSuppressions(ctx, o, scope, checks, nil))
		return o, nil
	}
}
