package cli

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A sequence takes seeded random steps in a project: commands, edits, commits and waits.
type sequence struct {
	*team
	*rand.Rand
	history *audit.History
	steps   []string
	reached map[string]bool
}

func randomOf[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

// Set SEQUENCES=100 to run more of them.
func TestSlowAnySequenceOfCommandsPassesTheStrictAudit(t *testing.T) {
	sequences, _ := strconv.Atoi(os.Getenv("SEQUENCES"))
	reached, people := map[string]bool{}, newTeam(t)
	keys, reviewers := people.keys, people.records()["reviewers.yaml"]
	for seed := range max(4, sequences) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := &sequence{team: &team{fourScopes(t), keys}, Rand: rand.New(rand.NewPCG(uint64(seed), 3)), reached: reached} //nolint:gosec // It is not negative.
			p.write(".review/catalog.yaml", catalogOf("todos, eyes", "a", "b"))
			p.write(".review/reviewers.yaml", reviewers)
			p.commit()
			p.git("branch", "base")
			p.rota("run", "--all")
			p.write("a/notes.py", "pass\n")
			p.do(as(theAuthor, "change", "open", "--base=base", "--claim=It works.")...)
			for range 140 {
				p.audit()
				p.step()
			}
			p.audit()
			// This asks git about the sign-offs, which the audit after each step does not.
			code, out, _ := p.try("check", "--strict")
			if strings.Contains(out, "unproven") || code != exitDone && !strings.Contains(out, "no-open-s1") {
				t.Error(out)
			}
		})
	}
	classes := rules.Classes()
	for _, want := range append(texts(classes[:]), "decided_seen", "decided_unseen", "schedule", "self-review", "coverage", "settle", "verify", "reopen",
		"signoff", "change open", "change review", "change decide", "sample draw", "sample judge", "incident open", "incident close", "overturned") {
		if !reached[want] {
			t.Errorf("no sequence reached %s", want)
		}
	}
}

func (p *sequence) audit() {
	records, err := workspace.Open(filepath.Join(p.dir, ".review"))
	if err != nil {
		p.Fatal(err)
	}
	history, problems, err := audit.Run(records, audit.Options{AsOf: p.now.Add(time.Hour)})
	// These follow from an S1, from not asking git, or from editing the catalog or rota.yaml, which a person is free to do.
	problems = slices.DeleteFunc(problems, func(p audit.Problem) bool {
		return slices.Contains([]string{"approval-current", "scope-known", "scopes-recompute", "waiver-holds", "no-open-s1", "signoff-proven"}, p.Rule)
	})
	if err != nil || len(problems) > 0 {
		p.Fatalf("%v %+v after:\n%s", err, problems, strings.Join(p.steps, "\n"))
	}
	p.history = history
	for _, review := range history.Reviews() {
		p.reached[string(review.Trigger)] = true
		for _, step := range review.Steps {
			p.reached[string(step.Class)] = true
			p.reached["overturned"] = p.reached["overturned"] || history.Overturned(step.Finding) != nil
		}
	}
}

// do runs a command in this process, which is quicker. It may be refused.
func (p *sequence) do(args ...string) {
	p.Setenv(epochVariable, strconv.FormatInt(p.now.Unix(), 10))
	var out bytes.Buffer
	args = append(args, "-C", filepath.Join(p.dir, ".review"))
	if !slices.Contains(args, "--by") {
		args = as(randomOf(p.Rand, ann, bob), args...)
	}
	code := execute(args, &out, &out)
	for _, name := range []string{args[0], args[0] + " " + args[1]} {
		p.reached[name] = p.reached[name] || code == exitDone
	}
	p.steps = append(p.steps, fmt.Sprint(code, args))
	if strings.Contains(out.String(), "cannot write") {
		p.Fatal(&out)
	}
}

func (p *sequence) finding() string { return randomOf(p.Rand, p.history.Findings()...).ID }

func (p *sequence) date(days int) string { return p.now.AddDate(0, 0, days).Format(time.DateOnly) }

// some returns a few of the same texts each time, so that findings come and go.
func (p *sequence) some(format string) (texts []string) {
	for i := range 3 {
		if p.IntN(2) == 0 {
			texts = append(texts, fmt.Sprintf(format, i))
		}
	}
	return texts
}

func (p *sequence) step() {
	scope := randomOf(p.Rand, "a", "a", "b")
	switch n := p.IntN(44); {
	case n >= 30:
		p.governanceStep(n-30, scope)
	case n < 5:
		p.write(scope+"/notes.py", strings.Join(p.some("# TODO: number %d\n"), "pass\n"))
		if p.IntN(4) > 0 {
			p.commit()
		}
	case n < 8:
		p.do("run", "repo:"+scope, fmt.Sprint("--settle=", p.IntN(2) == 0))
	case n < 12:
		report := filepath.Join(p.temp, "report.json")
		findings := strings.Join(p.some(`{"title": "Remark %d"}`), ",")
		if err := os.WriteFile(report, fmt.Appendf(nil, `{"version": "%d", "findings": [%s]}`, p.IntN(8)/7, findings), 0o666); err != nil {
			p.Fatal(err)
		}
		p.do("run", "repo:"+scope, "--from", "eyes="+report)
	case n < 14:
		p.do("run", randomOf(p.Rand, "--due", "--due", "--next", "--all"))
	case n < 17:
		p.do("fix", p.finding(), "--ref", randomOf(p.Rand, "HEAD", "by hand"))
	case n < 19:
		p.do(as(randomOf(p.Rand, ann, bot, bot), "verify", "--scope", "repo:"+scope)...)
	case n < 21:
		p.do("close", p.finding(), "--reason", randomOf(p.Rand, "wont_fix", "duplicate", "false_positive"), "--note=Later.", "--until", p.date(p.IntN(9)))
	case n < 22:
		p.do("settle")
		p.do(as(ann, "reopen", "--scope=repo:"+scope, "--note=Now.")...)
	case n < 24:
		p.do("approve", "--expires", p.date(p.IntN(40)), fmt.Sprint("--decline=", p.IntN(5) == 0), "--scope=repo:a", "repo:"+scope)
	case n < 25:
		p.do("coverage", "--save", "--to", p.date(-p.IntN(20)))
	case n < 26:
		p.do("self-review", "--base=HEAD~", "--to=carol@example.org")
	case n < 27:
		folders := randomOf(p.Rand, []string{"a", "b"}, []string{"b", "c", "a"}, []string{"a"})
		p.write(".review/catalog.yaml", catalogOf(randomOf(p.Rand, "todos, eyes", "eyes, todos", "todos"), folders...))
	default:
		p.now = p.now.Add(randomOf(p.Rand, -10*time.Second, time.Second, 20*time.Hour, 8*24*time.Hour))
		p.steps = append(p.steps, p.now.String())
	}
}

// governanceStep runs a command of changes, sign-offs, sampling or incidents, or edits their settings.
func (p *sequence) governanceStep(n int, scope string) {
	switch {
	case n < 1:
		p.do("signoff", "repo:"+scope, "--verdict", randomOf(p.Rand, "approved", "approved", "needs_correction"), p.key(randomOf(p.Rand, ann, bob)))
	case n < 2:
		p.do(as(theAuthor, "change", "open", "--base=base", "--claim=It works.")...)
	case n < 4:
		p.do("change", "review", "--verdict", randomOf(p.Rand, "approved", "needs_correction", "needs_correction"))
	case n < 5:
		p.do("change", "decide", "--route", randomOf(p.Rand, "redesign", "deferred"), "--note=So.")
	case n < 6:
		p.do("sample", "draw", "--min=2", fmt.Sprint("--seed=", p.IntN(9)), fmt.Sprint("--days=", p.IntN(30)))
	case n < 10:
		verified := slices.DeleteFunc(slices.Clone(p.history.Findings()), func(f *audit.Finding) bool {
			return !slices.ContainsFunc(p.history.Ledger(f.Fingerprint), func(l *rules.Line) bool { return l.Role == rules.Worker })
		})
		if len(verified) > 0 {
			p.do(judging(eve, randomOf(p.Rand, verified...).ID, randomOf(p.Rand, rules.Defects()...))...)
		}
	case n < 11:
		p.do("incident", "open", "repo:"+scope, "--level", randomOf(p.Rand, "S1", "S2"), "--note=It broke.")
	case n < 12 && len(p.history.Incidents()) > 0:
		p.do("incident", "close", randomOf(p.Rand, p.history.Incidents()...).ID, "--cause=No test.", "--no-guard=None yet.")
	case n < 13:
		p.write(".review/rota.yaml", fmt.Sprintf("checks: {eyes: {format: json, repeatable: false}}\nwaivers: {max_days: %d}\n", 5+p.IntN(9)))
	default:
		p.write(".review/reviewers.yaml", strings.Replace(p.records()["reviewers.yaml"], randomOf(p.Rand, "repo:*", "repo:b"), randomOf(p.Rand, "repo:*", "repo:b"), 1))
	}
}
