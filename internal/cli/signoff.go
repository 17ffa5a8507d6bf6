package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/signing"
	"github.com/rota/rota/internal/signoff"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type signoffFlags struct {
	actFlags
	verdictFlags
	checklist string
	renew     bool
}

func signoffCommand(dir *string) *cobra.Command {
	f := new(signoffFlags)
	cmd := &cobra.Command{
		Use:   "signoff SCOPE --verdict VERDICT",
		Short: "Vouch for a scope's files with your SSH key, as a person",
		Long: `Signoff records the hash of each of the scope's files, and signs that record.

It counts while the files stay as they are, if it approves, reviewers.yaml gives
you the key and the scope, and you authored no change to the scope since its last
counted sign-off. Otherwise it stays on record with the reason, and earns nothing.

With --renew and no verdict it only shows the diff since your last sign-off.`,
		Example: `  rota signoff repo:src/auth --verdict approved --checklist security
  rota signoff repo:src/auth --renew`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completing(dir, scopeNames),
		RunE:              f.run,
	}
	f.actFlags.addTo(cmd, dir)
	f.verdictFlags.addTo(cmd, rules.Approve, rules.AskForCorrection)
	cmd.Flags().StringVar(&f.checklist, "checklist", "", "say that you went through checklists/`NAME`.md")
	cmd.Flags().BoolVar(&f.renew, "renew", false, "show the diff since your last sign-off of the scope")
	return cmd
}

func (f *signoffFlags) run(cmd *cobra.Command, args []string) (err error) {
	ctx, record, onlyShow := cmd.Context(), &rules.Signoff{ScopeID: args[0], Verdict: f.verdict}, f.renew && f.verdict == ""
	if record.Findings, err = f.remarks(cmd); err != nil && !onlyShow {
		return err
	}
	s, err := f.open(cmd)
	if err != nil {
		return err
	}
	if err := f.personOnly("sign off a scope"); err != nil {
		return err
	}
	h := s.History
	if record.Checklist, err = f.pin(h); err != nil {
		return err
	}
	known, err := f.provenance(ctx, h, args[0])
	if err != nil {
		return err
	}
	view := show.SignedOff{ScopeID: record.ScopeID}
	if record.Files = known.Files; f.renew {
		if view.Renewal, err = f.renewal(ctx, h, record); err != nil {
			return err
		} else if onlyShow {
			return show.Write(cmd.OutOrStdout(), f.format, view)
		}
	}
	key := f.signingKey(ctx, &f.writerFlags)
	if key == "" {
		return errors.New("a sign-off is signed; name your SSH key with --key, or in git's user.signingkey")
	}
	return f.add(ctx, cmd, s, func(tx *store.Tx, act rules.RecordHeader) (_ rules.Record, _ func() show.View, err error) {
		record.Act = act
		record.Signature, err = signing.Sign(ctx, key, record.Digest())
		return record, func() show.View { return view.Of(tx.History.EvaluateSignoff(record, known)) }, err
	})
}

func (f *signoffFlags) pin(h *audit.History) (pin *rules.ChecklistPin, err error) {
	var names []string
	for _, list := range h.Checklists() {
		if names = append(names, list.Name); list.Name == strings.TrimSuffix(f.checklist, ".md") {
			pin = new(list.Pin())
		}
	}
	if pin != nil || f.checklist == "" {
		return pin, nil
	} else if names == nil {
		return nil, fmt.Errorf("the workspace has no checklist; write checklists/%s.md", f.checklist)
	}
	return nil, fmt.Errorf("the workspace has no checklist %q; %s", f.checklist, phrase.Instead(f.checklist, names))
}

func (f *signoffFlags) provenance(ctx context.Context, h *audit.History, scopeID string) (p rules.Provenance, err error) {
	if _, err := knownScopes(h.CatalogScopes(), []string{scopeID}); err != nil {
		return p, err
	}
	folder, err := source.Open(ctx, *f.dir)
	if err != nil {
		return p, err
	} else if folder.Head == "" {
		return p, errors.New("a sign-off needs git to say who wrote the scope, and git has no commit of this folder")
	}
	signers := []string{f.by}
	for _, s := range h.Signoffs() {
		signers = append(signers, s.By)
	}
	known, err := signoff.Of(ctx, folder, []source.Scope{source.ScopeOf(h.Scope(scopeID).Scope, h.Config())}, h.Register(), tidied(signers))
	if p = known[scopeID]; err == nil && len(p.Files) == 0 {
		err = fmt.Errorf("%s has no file to vouch for; mend its selector, or give it files in rota.yaml", scopeID)
	}
	return p, err
}

func (f *signoffFlags) renewal(ctx context.Context, h *audit.History, record *rules.Signoff) (*show.Renewal, error) {
	for _, last := range slices.Backward(h.Signoffs()) {
		if last.ScopeID != record.ScopeID || !rules.SameName(last.By, f.by) {
			continue
		}
		record.Renews = last.ID
		return show.RenewalOf(last, record.Files, func(from, to string) (string, error) { return f.repo().Patch(ctx, from, to) }), nil
	}
	return nil, fmt.Errorf("%q has no sign-off of %s to renew; leave out --renew", f.by, record.ScopeID)
}
