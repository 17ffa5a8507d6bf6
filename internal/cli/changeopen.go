package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/change"
	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

type changeOpenFlags struct {
	changeFlags
	claims, from []string
	raised       raiseFlag
}

func changeOpenCommand(dir *string) *cobra.Command {
	f := new(changeOpenFlags)
	cmd := &cobra.Command{
		Use:   "open --claim TEXT...",
		Short: "Run the self-review, and hand the change in",
		Long: `Open runs the self-review and records the package that reviewers start from: the
snapshot, your claims, the required lenses and the result. Opening the same branch
again continues its change.`,
		Example: `  rota change open --claim 'Expired tokens are refused.' --claim 'No API changes.'`,
		Args:    cobra.NoArgs,
		RunE:    f.run,
	}
	f.addTo(cmd, dir, show.Markdown)
	f.raised.addTo(cmd)
	cmd.Flags().StringArrayVar(&f.claims, "claim", nil, "say in `TEXT` what the change does; may be repeated (default the claims so far)")
	cmd.Flags().StringArrayVar(&f.from, "from", nil, "give a check that has no command its report, as `CHECK=FILE`")
	takeSeveral(cmd, "claim", "raise", "from")
	return cmd
}

func (f *changeOpenFlags) run(cmd *cobra.Command, _ []string) error {
	return f.work(cmd, func(ctx context.Context, s *session) error {
		c, continued, err := f.find(ctx, s.Store.State, nil)
		if err = errors.Join(err, f.named()); err != nil {
			return err
		}
		p := &rules.ChangeSubmission{Branch: c.Branch, Base: c.Ref, Claims: tidied(f.claims), Raised: f.raised.Dimensions}
		var earlier rules.SelfReviewResult
		if continued != nil {
			p.Change = continued.ID
			if earlier, _ = c.Recorded(continued); p.Claims == nil {
				p.Claims = continued.LastSubmission().Claims
			}
		} else {
			continued = new(rules.Change)
		}
		if p.Claims == nil {
			return fmt.Errorf("open needs --claim; see %s --help", cmd.CommandPath())
		} else if len(c.Files) == 0 {
			return errors.New("nothing but records has changed since the merge base, so there is no change to open")
		}
		if s.Supplied, err = f.reports(cmd, c); err != nil {
			return err
		}
		result, err := c.SelfReview(ctx, s.Loop, earlier)
		if s.pause(); err != nil {
			return err
		}
		all := &rules.Change{Steps: append(slices.Clip(continued.Steps), p)}
		p.Survey = *c.Survey(all.Raised(), result)
		err = f.add(ctx, cmd, s.Store, func(_ *store.Tx, act rules.RecordHeader) (rules.Record, func() show.View, error) {
			p.Act = act
			return p, func() show.View { return show.OpenedOf(p) }, nil
		})
		if err == nil {
			f.advise(ctx, cmd, c)
		}
		return err
	})
}

func (f *changeOpenFlags) reports(cmd *cobra.Command, c *change.Checkout) (map[string][]byte, error) {
	reports := map[string][]byte{}
	for _, pair := range f.from {
		name, file, ok := strings.Cut(pair, "=")
		listed := slices.ContainsFunc(c.Catalog.Scopes, func(scope rules.Scope) bool { return slices.Contains(scope.Checks, name) })
		resolved, err := check.Resolve(name, c.Config)
		if !ok || !listed || err != nil || resolved.Runnable() {
			return nil, errors.Join(err, fmt.Errorf("--from is %q, but must be CHECK=FILE, for a check of the catalog that has no command", pair))
		}
		if reports[name], err = readReport(cmd.InOrStdin(), file); err != nil {
			return nil, fmt.Errorf("--from %s: %w", name, err)
		}
	}
	return reports, nil
}

func (f *changeOpenFlags) advise(ctx context.Context, cmd *cobra.Command, c *change.Checkout) {
	if after, err := change.Look(ctx, *f.dir, c.Ref); err == nil && after.Snapshot != c.Snapshot {
		cmd.PrintErrln("rota: the checkout changed while the checks ran; if they leave files behind, have git ignore those")
	}
	next(cmd, "commit the records; rota change status says what the change needs.")
}
