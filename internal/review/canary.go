package review

import (
	"context"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/prove"
	"github.com/rota/rota/internal/source"
)

// Prover returns a prover that shares the loop's temporary checkout.
func (l *Loop) Prover() prove.Prover {
	return prove.Prover{Past: l.Past, Workspace: l.Store.Dir(), History: l.Store.History, Now: l.Store.Now(), Progress: l.Progress}
}

// LookAfterCanaries runs a check, unless it misses a fault that was put in its way.
func (l *Loop) LookAfterCanaries(ctx context.Context, c *check.Check, scope source.Scope) check.Result {
	if why := l.Prover().Canaries(ctx, c, scope); why != "" {
		return check.Skipped(c.Name, why)
	}
	l.Progress(scope.ID + ": " + c.Name)
	return l.Run(ctx, c, scope, l.Store.Now())
}
