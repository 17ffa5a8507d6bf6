package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/prove"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type proveFlags struct {
	writerFlags
	base, loosen string
	save         bool
	format       show.Format
}

func proveCommand(dir *string) *cobra.Command {
	f := &proveFlags{writerFlags: writerFlags{dir: dir}}
	cmd := &cobra.Command{
		Use:   "prove [FEATURE...]",
		Short: "Show that the checks catch what they claim to",
		Long: `Prove gives each standard's check its fixtures, and each feature's checks its
mutants, in a temporary copy of the working tree.

It fails if a fixture comes out wrong, a feature fails or a mutant is not caught.
It also fails if there are more gaps than in the last saved proof, or a baseline
is missed or looser. Such a proof is saved only if a person says why.`,
		Example: `  rota prove --base origin/main
  rota prove --save
  rota prove --save --loosen "The new parser is slower, and correct."`,
		ValidArgsFunction: completing(dir, featureNames),
		RunE:              f.run,
	}
	f.addTo(cmd)
	addFormat(cmd, &f.format)
	cmd.Flags().StringVar(&f.base, "base", "", "try only the features that changed since the merge base with `REF`")
	cmd.Flags().BoolVar(&f.save, "save", false, "record the proof, for the site and the ratchets")
	cmd.Flags().StringVar(&f.loosen, "loosen", "", "with --save, let the ratchets slip, and record the `NOTE` that says why")
	return cmd
}

func featureNames(h *audit.History) (ids []cobra.Completion) {
	for _, feature := range cmp.Or(h.Features(), new(rules.Features)).Features {
		ids = append(ids, feature.ID)
	}
	return ids
}

func (f *proveFlags) run(cmd *cobra.Command, names []string) error {
	switch given := cmd.Flags().Changed; {
	case given("base") && len(names) > 0:
		return errors.New("name some features or give --base, not both")
	case f.save && (given("base") || len(names) > 0):
		return errors.New("--save records a full run, so it goes with neither features nor --base")
	case given("loosen") && (!f.save || strings.TrimSpace(f.loosen) == ""):
		return errors.New("--loosen needs --save, and a note that says why")
	case given("base") && strings.TrimSpace(f.base) == "":
		return needs(cmd, "base")
	}
	err := f.work(cmd, func(ctx context.Context, s *session) error { return f.prove(ctx, cmd, s, names) })
	if faulty, ok := errors.AsType[*store.AuditError](err); ok && f.format == show.JSON {
		return errors.Join(err, show.Write(cmd.OutOrStdout(), f.format, show.ProofOf(*f.dir, nil, new(rules.Proof), faulty.Problems)))
	}
	return err
}

func (f *proveFlags) prove(ctx context.Context, cmd *cobra.Command, s *session, names []string) error {
	if f.loosen != "" {
		if err := f.personOnly("loosen a ratchet"); err != nil {
			return err
		}
	}
	prover := s.Prover()
	features, err := f.choose(ctx, prover, names)
	if err != nil {
		return err
	}
	proof, err := prover.Prove(ctx, features)
	if err != nil {
		return err
	}
	s.pause()
	lacking := missingTool(proof)
	slips, err := f.ratchet(ctx, s.Store, proof, f.save && lacking == nil)
	if err != nil {
		return err
	}
	if lacking != nil {
		slips = nil // They would blame the product for the machine.
	}
	records, err := workspace.Open(*f.dir)
	if err != nil {
		return err
	}
	view := show.ProofOf(*f.dir, prover.History.Standards(), proof, prove.Problems(records, proof, slips))
	view.OK = view.OK && lacking == nil
	switch err := cmp.Or(show.Write(cmd.OutOrStdout(), f.format, view), lacking); {
	case err != nil || view.OK:
		return err
	case f.save && proof.ID == "":
		return violation{errors.New("a ratchet slipped, so the proof was not saved")}
	}
	return violation{errors.New("the proof failed")}
}

func (f *proveFlags) choose(ctx context.Context, prover prove.Prover, names []string) ([]rules.Feature, error) {
	all, ids := cmp.Or(prover.History.Features(), new(rules.Features)), featureNames(prover.History)
	if f.base != "" {
		return prover.Affected(ctx, all, f.base)
	}
	for _, name := range names {
		if len(ids) == 0 {
			return nil, fmt.Errorf("there is no feature %q; list the features in features.yaml, in the workspace", name)
		} else if !slices.Contains(ids, name) {
			return nil, fmt.Errorf("features.yaml has no feature %q; %s", name, phrase.Instead(name, ids))
		}
	}
	return slices.DeleteFunc(slices.Clone(all.Features), func(f rules.Feature) bool { return len(names) > 0 && !slices.Contains(names, f.ID) }), nil
}

// missingTool returns an error for a feature that this machine cannot try, unless
// triage expects that.
func missingTool(proof *rules.Proof) error {
	for _, f := range proof.Features {
		if n := len(f.Attempts); n > 0 && f.Attempts[n-1].Ending == rules.ToolMissing && !f.Attempts[n-1].Allows(rules.Skip) {
			return fmt.Errorf("%s could not be tried: %s", escape.Line(f.ID), escape.Line(f.Evidence))
		}
	}
	return nil
}

// ratchet counts the gaps, holds the proof to the last one, and saves it if that
// is wanted and nothing slips. Saving does all this under the lock.
func (f *proveFlags) ratchet(ctx context.Context, s *store.Store, proof *rules.Proof, save bool) (slips []rules.RatchetViolation, err error) {
	hold := func(h *audit.History) {
		if proof.Gaps = prove.Gaps(h, proof); f.loosen == "" {
			slips = proof.RatchetViolations(h.NewestProof())
		}
	}
	if !save {
		hold(s.History)
		return slips, nil
	}
	proof.By, proof.Role, proof.Loosened = f.someone(), f.role, tidy(f.loosen)
	err = s.Update(ctx, func(tx *store.Tx) error {
		if hold(tx.History); slips == nil {
			tx.AddProof(proof)
		}
		return nil
	})
	return slips, err
}
