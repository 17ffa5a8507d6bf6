package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/report"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules"
)

// A runnable is a feature with its checks resolved.
type runnable struct {
	rules.Feature
	prover        Prover
	build, checks []*check.Check // the first has one check, or none
}

func (p Prover) resolve(feature rules.Feature) (r *runnable, err error) {
	resolve := func(names ...string) (checks []*check.Check) {
		for _, name := range names {
			c, failed := check.Resolve(name, p.Store.History.Config())
			if failed == nil && !c.Runnable() {
				failed = fmt.Errorf("features: %s names the check %q, which has no command; give it one in rota.yaml", feature.ID, name)
			}
			checks, err = append(checks, c), cmp.Or(err, failed)
		}
		return checks
	}
	r = &runnable{Feature: feature, prover: p, checks: resolve(feature.Checks...)}
	if feature.Build != "" {
		r.build = resolve(feature.Build)
	}
	return r, err
}

func (r *runnable) prove(ctx context.Context) (rules.FeatureProof, error) {
	proof := r.Untried()
	proof.Blunt = r.build == nil && slices.ContainsFunc(r.checks, (*check.Check).ExitOnly)
	if len(r.checks) > 0 {
		r.prover.Progress(r.ID)
		proof.Attempts, proof.Numbers = r.attempts(ctx, nil)
	}
	for i := 0; i < len(r.Mutants) && proof.Works(); i++ {
		r.prover.Progress(r.ID + ": " + r.Mutants[i].ID)
		attempts, _ := r.attempts(ctx, &r.Mutants[i])
		proof.Mutants[i].Attempt = attempts[len(attempts)-1]
		proof.Mutants[i].Verdict = proof.VerdictOn(proof.Mutants[i])
	}
	proof.Judgement = proof.Judge()
	return proof, context.Cause(ctx)
}

// attempts tries the feature with a mutant or with none, and once more if triage
// asks for that. The numbers are those of the last.
func (r *runnable) attempts(ctx context.Context, mutant *rules.Mutant) (all []rules.Attempt, numbers map[string]float64) {
	for len(all) == 0 || len(all) == 1 && all[0].Allows(rules.Rerun) {
		a := attempt{runnable: r, numbers: map[string]float64{}}
		all = append(all, a.run(ctx, mutant))
		numbers = a.numbers
	}
	return all, numbers
}

// An attempt gathers what the checks of one run say.
type attempt struct {
	*runnable
	numbers map[string]float64
	printed strings.Builder // by those that failed
}

func (a *attempt) run(ctx context.Context, mutant *rules.Mutant) rules.Attempt {
	result := a.steps(ctx, mutant)
	if result.Ending != rules.Clean && result.Ending != rules.NotApplied {
		row, line := a.prover.Store.History.Features().Diagnose(a.printed.String() + "\n" + result.Evidence)
		result.Triage, result.Evidence = row, cmp.Or(line, result.Evidence)
	}
	result.Evidence = phrase.Clip(strings.Join(strings.Fields(result.Evidence), " "), 400)
	return result
}

func (a *attempt) steps(ctx context.Context, mutant *rules.Mutant) rules.Attempt {
	if !slices.ContainsFunc(a.prover.Repo.All, a.Holds) {
		return rules.Attempt{Ending: rules.CouldNotRun, Evidence: "its sources match no file; correct them in features.yaml"}
	}
	copied, err := a.prover.Repo.Copy(ctx, slices.Concat(a.build, a.checks)...)
	if err != nil {
		return rules.Attempt{Ending: notRun(errors.Is(err, check.ErrNoTool)), Evidence: err.Error()}
	}
	if mutant != nil {
		if err := a.apply(ctx, copied, mutant.Patch); err != nil {
			return rules.Attempt{Ending: rules.NotApplied, Evidence: fmt.Sprintf("%s does not apply: %v", mutant.Patch, err)}
		}
	}
	built := a.runAll(ctx, copied, a.build)
	if built.Ending == rules.Found {
		built.Ending = rules.NotBuilt
	}
	if built.Ending != rules.Clean {
		return built
	}
	return a.runAll(ctx, copied, a.checks)
}

func notRun(toolMissing bool) rules.Ending {
	if toolMissing {
		return rules.ToolMissing
	}
	return rules.CouldNotRun
}

const maxPatchBytes = 8 << 20

func (a *attempt) apply(ctx context.Context, copied *source.Copy, name string) error {
	file, err := os.OpenInRoot(a.prover.Store.Dir, strings.ReplaceAll(name, `\`, "/"))
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	patch, err := io.ReadAll(io.LimitReader(file, maxPatchBytes+1))
	if err != nil {
		return err
	} else if len(patch) > maxPatchBytes {
		return fmt.Errorf("it is past the limit of %d MiB for a patch", maxPatchBytes>>20)
	}
	return copied.Patch(ctx, string(report.Text(patch)))
}

// runAll runs every check, so that each that sees a mutant gets the credit. A
// finding counts for more than another check's failure to run.
func (a *attempt) runAll(ctx context.Context, copied *source.Copy, checks []*check.Check) rules.Attempt {
	endings := map[rules.Ending]rules.Attempt{}
	for _, c := range checks {
		ending, evidence := a.runOne(ctx, copied, c)
		before := endings[ending]
		endings[ending] = rules.Attempt{Ending: ending, Checks: append(before.Checks, c.Name), Evidence: cmp.Or(before.Evidence, evidence)}
	}
	for _, ending := range []rules.Ending{rules.Found, rules.ToolMissing, rules.CouldNotRun} {
		if result, ok := endings[ending]; ok {
			return result
		}
	}
	return rules.Attempt{Ending: rules.Clean}
}

// failLine is how most test runners name what failed, which says more than an exit code.
var failLine = regexp.MustCompile(`(?m)^[- ]*(FAIL|not ok).*`)

// runOne gives a check the feature's sources. One that takes none of them, as a
// test runner may not, gets all the files.
func (a *attempt) runOne(ctx context.Context, copied *source.Copy, c *check.Check) (ending rules.Ending, evidence string) {
	files := slices.DeleteFunc(copied.Files(), func(file string) bool { return !a.Holds(file) })
	if !slices.ContainsFunc(files, c.Takes) {
		files = copied.Files()
	}
	if !slices.ContainsFunc(files, c.Takes) {
		return rules.CouldNotRun, c.Name + " has no file to run on; correct its files in rota.yaml"
	}
	var printed strings.Builder
	target := copied.Target()
	target.Selector, target.Files, target.Now = a.Sources[0], files, a.prover.Store.Now()
	target.Everywhere, target.Transcript = true, &printed
	outcome := c.Run(ctx, target)
	maps.Copy(a.numbers, outcome.Numbers)
	if len(outcome.Findings) == 0 && outcome.Status == check.Complete {
		return rules.Clean, ""
	}
	a.printed.WriteString(printed.String())
	if len(outcome.Findings) > 0 {
		if line := failLine.FindString(printed.String()); line != "" && c.ExitOnly() {
			return rules.Found, line
		}
		return rules.Found, quote(outcome.Findings[0])
	}
	return notRun(outcome.ToolMissing), c.Name + ": " + outcome.Reason
}
