package governance

import (
	"context"

	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// OpenIncident records an incident. Anyone may.
func OpenIncident(ctx context.Context, s *store.Store, incident *rules.Incident) error {
	return add(ctx, s, incident, func(h *audit.History) error {
		_, err := review.KnownScopes(h.CatalogScopes(), []string{incident.ScopeID})
		return err
	})
}

// CloseIncident records a person's postmortem of the incident whose id begins so.
func CloseIncident(ctx context.Context, s *store.Store, id string, p *rules.Postmortem) error {
	if err := s.Actor.RequirePerson("close an incident"); err != nil {
		return err
	}
	return add(ctx, s, p, func(h *audit.History) error {
		incident, err := byID(h.Incidents(), func(i *audit.Incident) string { return i.ID }, "incident", id)
		if err != nil {
			return err
		}
		p.Incident = incident.ID
		return policy.Postmortem(incident.Incident, incident.Postmortem(), p, h.IsGuard)
	})
}
