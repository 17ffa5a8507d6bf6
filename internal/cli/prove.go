package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/prove"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

func proveCommand(dir *string) *cobra.Command {
	var f writerFlags
	var req prove.Request
	cmd := &cobra.Command{
		Use:   "prove [FEATURE...]",
		Short: "Show that the checks catch what they claim to",
		Long: `Prove runs each standard's check on its fixtures (files that must pass or fail),
and each feature's checks on its mutants (patches that add a bug). It works in a
temporary copy of the working tree.

It fails if a fixture comes out wrong, a feature fails or a mutant is not caught.
It also fails if a ratchet is violated: there are more gaps than in the last saved
proof, or a baseline is missed or looser. Such a proof is saved only if a person
says why.`,
		Example: `  rota prove --base origin/main
  rota prove --save
  rota prove --save --loosen "The new parser is slower, and correct."`,
		ValidArgsFunction: completing(dir, prove.FeatureIDs),
	}
	f.addTo(cmd, dir)
	cmd.Flags().StringVar(&req.Base, "base", "", "try only the features that changed since the merge base with `REF`")
	cmd.Flags().BoolVar(&req.Save, "save", false, "record the proof, for the site and the ratchets")
	cmd.Flags().StringVar(&req.Loosen, "loosen", "", "with --save, accept a violated ratchet, and record the `NOTE` that says why")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		req.Features, req.Loosen = names, tidy(req.Loosen)
		switch given := cmd.Flags().Changed; {
		case given("base") && len(names) > 0:
			return errors.New("name some features or give --base, not both")
		case req.Save && (given("base") || len(names) > 0):
			return errors.New("--save records a full run, so it goes with neither features nor --base")
		case given("loosen") && !req.Save:
			return errors.New("--loosen needs --save")
		}
		if err := notEmpty(cmd, "loosen", "base"); err != nil {
			return err
		}
		err := f.runTools(cmd, func(ctx context.Context, r *review.Reviewer) error {
			result, err := prove.Prover{Reviewer: r}.Run(ctx, req)
			if err != nil {
				return err
			}
			view := show.ProofOf(*dir, r.Store.History.Standards(), result.Proof, result.Problems)
			view.OK = view.OK && result.MissingTool == nil
			switch err := cmp.Or(f.print(cmd, view), result.MissingTool); {
			case err != nil || view.OK:
				return err
			case req.Save && view.ID == "":
				return violation{errors.New("a ratchet is violated, so the proof was not saved")}
			}
			return violation{errors.New("the proof failed")}
		})
		if failed, ok := errors.AsType[*store.AuditError](err); ok && f.format == show.JSON {
			return errors.Join(err, f.print(cmd, show.ProofOf(*dir, nil, new(rules.Proof), failed.Problems)))
		}
		return err
	}
	return cmd
}
