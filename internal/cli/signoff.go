package cli

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/governance"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

func signoffCommand(dir *string) *cobra.Command {
	var f writerFlags
	var verdict verdictFlags
	var req governance.SignoffRequest
	cmd := &cobra.Command{
		Use:   "signoff SCOPE --verdict VERDICT",
		Short: "Sign off a scope's files with your SSH key, as a person",
		Long: `Signoff records the hash of each of the scope's files, and signs that record.

It counts while the files stay as they are, if it approves, reviewers.yaml lists
your key and the scope, and you wrote no change to the scope since the last
sign-off that counted. Otherwise it is recorded with the reason, and does not count.

With --renew and no verdict it only shows the diff since your last sign-off.`,
		Example: `  rota signoff repo:src/auth --verdict approved --checklist security
  rota signoff repo:src/auth --renew`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completing(dir, scopeNames),
	}
	f.addTo(cmd, dir)
	verdict.addTo(cmd, rules.Approve, rules.AskForCorrection)
	cmd.Flags().StringVar(&req.Checklist, "checklist", "", "say that you went through checklists/`NAME`.md")
	cmd.Flags().BoolVar(&req.Renew, "renew", false, "show the diff since your last sign-off of the scope")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		findings, err := verdict.parse(cmd)
		if onlyShow := req.Renew && verdict.verdict == ""; err != nil && !onlyShow {
			return err
		}
		req.Record, req.Signer = &rules.Signoff{ScopeID: args[0], Verdict: verdict.verdict, Findings: findings}, verdict.signer(cmd)
		return f.write(cmd, func(ctx context.Context, s *store.Store) (show.View, error) {
			done, err := governance.SignOff(ctx, s, req)
			return show.SignedOffOf(req.Record, done.Result.Flaw, done.Renewed, done.Patches), err
		})
	}
	return cmd
}

// verdictFlags are what a change's review and a sign-off share.
type verdictFlags struct {
	verdict  rules.ReviewVerdict
	findings []string
	key      string
}

func (f *verdictFlags) addTo(cmd *cobra.Command, verdicts ...rules.ReviewVerdict) {
	addChoice(cmd, &f.verdict, "verdict", "the `VERDICT`", verdicts...)
	cmd.Flags().StringArrayVar(&f.findings, "finding", nil, "note a finding, as `P0..P3:PATH:LINE:TEXT`; may be repeated")
	cmd.Flags().StringVar(&f.key, "key", "", "sign with the SSH key in `FILE` (default git's user.signingkey)")
}

var typedFinding = regexp.MustCompile(`(?is)^(P[0-3]):(.+?):([0-9]{1,9}):\s*(\S.*)$`)

func (f *verdictFlags) parse(cmd *cobra.Command) (findings []rules.ReviewFinding, err error) {
	for _, text := range f.findings {
		parts := typedFinding.FindStringSubmatch(tidy(text))
		if parts == nil {
			const example = "'P1:src/a.go:12:The lock is not released.'"
			return nil, fmt.Errorf("--finding is %q, but must be SEVERITY:PATH:LINE:TEXT, such as %s", text, example)
		}
		line, _ := strconv.Atoi(parts[3]) // Nine digits fit.
		severity := rules.Severity(strings.ToUpper(parts[1]))
		findings = append(findings, rules.ReviewFinding{Severity: severity, Path: tidy(parts[2]), Line: line, Text: parts[4]})
	}
	return findings, cmp.Or(policy.Verdict(f.verdict, findings), needs(cmd, "verdict"))
}

func (f *verdictFlags) signer(cmd *cobra.Command) governance.Signer {
	return governance.Signer{Key: f.key, Stdin: cmd.InOrStdin()}
}
