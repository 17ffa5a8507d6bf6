package governance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A SignoffRequest is a person's verdict on a scope.
type SignoffRequest struct {
	Record    *rules.Signoff // with its scope, verdict and findings
	Checklist string         // the name of one, or ""
	Renew     bool           // compare with their last sign-off; with no verdict, do only that
	Signer    Signer
}

// SignedOff is the result of a request.
type SignedOff struct {
	Result  rules.SignoffResult // zero if nothing was recorded
	Renewed *rules.Signoff      // or nil
	// Patches has each file that differs from that sign-off. A patch is "" for a binary
	// file, or if this clone does not have the old content.
	Patches map[string]string
}

// SignOff signs and records the hash of each of a scope's files.
func SignOff(ctx context.Context, s *store.Store, req SignoffRequest) (done SignedOff, err error) {
	if err := s.Actor.RequirePerson("sign off a scope"); err != nil {
		return done, err
	}
	record := req.Record
	if record.Checklist, err = pinChecklist(s.History, req.Checklist); err != nil {
		return done, err
	}
	known, err := provenanceOfScope(ctx, s, record.ScopeID)
	if err != nil {
		return done, err
	}
	record.Files = known.Files
	if req.Renew {
		if done, err = renew(ctx, s, record); err != nil || record.Verdict == "" {
			return done, err
		}
	}
	req.Signer.Key = cmp.Or(req.Signer.Key, s.Git().SigningKey(ctx))
	if req.Signer.Key == "" {
		return done, errors.New("a sign-off must be signed; name your SSH key with --key, or in git's user.signingkey")
	}
	err = add(ctx, s, record, func(h *audit.History) (err error) {
		record.Signature, err = req.Signer.sign(ctx, record.Digest())
		done.Result = h.EvaluateSignoff(record, known)
		return err
	})
	return done, err
}

func pinChecklist(h *audit.History, name string) (pin *rules.ChecklistPin, err error) {
	var names []string
	for _, list := range h.Checklists() {
		names = append(names, list.Name)
		if list.Name == strings.TrimSuffix(name, ".md") {
			pin = new(list.Pin())
		}
	}
	if pin != nil || name == "" {
		return pin, nil
	} else if names == nil {
		return nil, fmt.Errorf("the workspace has no checklist; write checklists/%s.md", name)
	}
	return nil, fmt.Errorf("the workspace has no checklist %q; %s", name, phrase.Instead(name, names))
}

func provenanceOfScope(ctx context.Context, s *store.Store, id string) (p rules.Provenance, err error) {
	h := s.History
	if _, err := review.KnownScopes(h.CatalogScopes(), []string{id}); err != nil {
		return p, err
	}
	folder, err := source.Open(ctx, s.Dir)
	if err != nil {
		return p, err
	} else if folder.Head == "" {
		return p, errors.New("a sign-off needs git to say who wrote the scope, and git has no commit of this folder")
	}
	signers := []string{s.Actor.Name}
	for _, earlier := range h.Signoffs() {
		signers = append(signers, earlier.By)
	}
	scopes := []source.Scope{source.ScopeOf(h.Scope(id).Scope, h.Division())}
	known, err := provenanceOf(ctx, folder, scopes, h.Register(), review.Distinct(signers))
	if err == nil && len(known[id].Files) == 0 {
		err = fmt.Errorf("%s has no file to sign off; correct its selector, or give it files in rota.yaml", id)
	}
	return known[id], err
}

func renew(ctx context.Context, s *store.Store, record *rules.Signoff) (SignedOff, error) {
	for _, last := range slices.Backward(s.History.Signoffs()) {
		if last.ScopeID != record.ScopeID || !rules.SameName(last.By, s.Actor.Name) {
			continue
		}
		record.Renews = last.ID
		patches, both := map[string]string{}, maps.Clone(record.Files)
		maps.Copy(both, last.Files)
		for path := range both {
			if from, to := last.Files[path], record.Files[path]; from != to {
				patches[path], _ = s.Git().Patch(ctx, from, to)
			}
		}
		return SignedOff{Renewed: last, Patches: patches}, nil
	}
	return SignedOff{}, fmt.Errorf("%q has no sign-off of %s to renew; leave out --renew", s.Actor.Name, record.ScopeID)
}
