package audit_test

import (
	"strings"
	"testing"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// upgraded runs repo:api with version 2.0 of lint.
func upgraded(w *story, seen ...string) *rules.Evidence {
	report := sample.Report{Manual: true, Seen: sample.Lint(seen...), Versions: map[string]string{"lint": "2.0"}}
	return w.Evidence[w.Run("repo:api", report).ID]
}

func retire(w *story, fingerprint string) *rules.Line {
	return w.Close(fingerprint, rules.RuleRetired, "Version 2 has no such rule.", 0)
}

// retiring closes "kept" of the story after RR-7 has missed it with a new version.
func retiring(then func(w *story, decision *rules.Line)) func(*story) {
	return func(w *story) {
		upgraded(w)
		then(w, retire(w, "kept"))
	}
}

var changedCheckCases = []testCase{
	{name: "a retired rule needs no expiry", records: retiring(func(w *story, _ *rules.Line) {
		w.Config.Waivers = &rules.Waivers{MaxDays: 30}
		upgraded(w)
	})},
	{
		name: "a retired rule that only a maintainer may waive", want: "waiver-holds:warn", says: "waivers.never",
		records: retiring(func(w *story, _ *rules.Line) {
			w.Config.Waivers = &rules.Waivers{Never: []string{"L1"}}
			upgraded(w)
		}),
	},
	{name: "the rule of a removed check", records: func(w *story) {
		renameLint(w)
		review(w, "api", nil)
		retire(w, "kept")
		review(w, "api", nil)
	}},
	{
		name: "a retired rule that the run sees", want: "ledger-agrees", says: "the run saw this finding",
		records: retiring(func(w *story, decision *rules.Line) {
			closeAs(upgraded(w, "kept"), "kept", decision.ID, rules.WontFix)
			w.Forge("RR-8")
		}),
	},
	{
		name: "a retired rule that an earlier run saw again", want: "ledger-agrees", says: "ended when RR-8 saw the finding again",
		records: retiring(func(w *story, decision *rules.Line) {
			upgraded(w, "kept")
			closeAs(upgraded(w), "kept", decision.ID, rules.WontFix)
			w.Forge("RR-9")
		}),
	},
	{
		name: "a rule retired ahead of the change", want: "ledger-agrees", says: "ended when RR-7 saw the finding again",
		records: func(w *story) {
			decision := retire(w, "kept")
			review(w, "api", []string{"kept"})
			upgraded(w)
			closeAs(upgraded(w), "kept", decision.ID, rules.WontFix)
			w.Forge("RR-9")
		},
	},
	{
		name: "a retired rule of an unchanged check", want: "ledger-agrees", says: "has not changed since it was last seen",
		records: func(w *story) { retire(w, "vanished"); review(w, "api", nil) },
	},
	{
		name: "a retired rule that was seen after the change", want: "ledger-agrees", says: "has not changed since it was last seen",
		records: func(w *story) { upgraded(w, "kept"); upgraded(w); retire(w, "kept"); upgraded(w) },
	},
	{
		name: "a retired rule of a check that was only partial", want: "ledger-agrees", says: "has not changed since it was last seen",
		records: func(w *story) {
			w.Run("repo:api", sample.Report{Manual: true, Partial: []string{"lint"}})
			retire(w, "kept")
			review(w, "api", nil)
		},
	},
	{
		name: "a retired rule of a check that missed the hand-over", want: "ledger-agrees", says: "has not changed since it was last seen",
		records: func(w *story) {
			recatalog(w, 1, func(s *rules.Scope) { s.Checks = []string{"lint", "tests"} })
			mergeAPIIntoWeb(w)
			w.Run("repo:web", sample.Report{Manual: true, NotRun: map[string]string{"lint": "No."}, TakeOver: sample.From("repo:api", "kept")})
			retire(w, "kept")
			review(w, "web", nil)
		},
	},
	{name: "a newly reported finding", records: func(w *story) { upgraded(w, "fresh").NewlyReported = []string{"fresh"} }},
	{
		name: "an old finding called newly reported", want: "diff-recomputes", says: "not a new finding of a check that changed",
		records: func(w *story) { upgraded(w, "kept").NewlyReported = []string{"kept"} },
	},
	{
		name: "newly reported by an unchanged check", want: "diff-recomputes", says: "not a new finding of a check that changed",
		records: func(w *story) { review(w, "api", []string{"fresh"}).NewlyReported = []string{"fresh"} },
	},
	{
		name: "newly reported by a check that was only partial", want: "diff-recomputes", says: "not a new finding of a check that changed",
		records: func(w *story) {
			fresh := []string{"fresh"}
			w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint(fresh...), Partial: []string{"lint"}, NewlyReported: fresh})
		},
	},
}

func TestARetiredRuleEndsWhenARunSeesTheFinding(t *testing.T) {
	w := twoScopes()
	var decision *rules.Line
	g := grow(t, w, func() {
		upgraded(w)
		decision = retire(w, "f")
		upgraded(w)
		upgraded(w, "f")
	})
	g.matchesOneAudit(t)
	h := g.history
	if got := classesByFinding(h)["f"]; got != "new not_checked decided_unseen still_open" {
		t.Error(got)
	}
	if h.Decision("f") != nil || len(h.Waivers()) > 0 || finding(h, "f").CheckChangedIn() != nil || h.Open().Present != 1 {
		t.Error("the decision outlives the run that saw its finding")
	}

	h, _ = auditOf(t, w, audit.Options{AsOf: w.Runs["RR-4"].ReviewedAt.UTC()})
	if d := h.Decision("f"); d == nil || d.ID != decision.ID || len(h.Waivers()) != 1 || h.Open().Total() != 0 {
		t.Error("the decision ends too early")
	}
	if changed := finding(h, "f").CheckChangedIn(); changed == nil || changed.RunID != "RR-3" {
		t.Errorf("as of RR-4, its check changed in %+v", changed)
	}
}

func TestEarlierTitlesOfASecretAreHidden(t *testing.T) {
	for name, mark := range map[string]func(w *story){
		"by its check": func(w *story) {
			w.Config = &rules.Config{Checks: map[string]rules.CheckConfig{"lint": {Use: "ruff", Secret: true}}}
		},
		"by its rule": func(w *story) {
			w.Config = &rules.Config{Checks: map[string]rules.CheckConfig{"lint": {Use: "ruff", SecretRules: []string{"L*"}}}}
		},
		"by a later run": func(w *story) {
			review(w, "api", onlyF).Details["f"] = rules.Details{Marks: rules.Marks{Secret: true}}
		},
		"by the check that took it over": func(w *story) {
			w.Config = &rules.Config{Checks: map[string]rules.CheckConfig{"style": {Use: "ruff", Secret: true}}}
			renameLint(w)
			review(w, "api", nil, toStyle("f")...)
		},
	} {
		w := twoScopes()
		review(w, "api", onlyF).Details["f"] = rules.Details{Title: "The f finding, reworded"}
		mark(w)
		for _, options := range []audit.Options{{}, {AsOf: w.Runs["RR-1"].ReviewedAt.UTC()}} {
			h, problems := auditOf(t, w, options)
			if h == nil {
				t.Fatal(problems)
			}
			for _, step := range finding(h, "f").Steps {
				if d := step.Details; strings.Contains(d.Title, "The f") || !d.Marks.Secret || d.Rule != "L1" || d.Line != 10 {
					t.Errorf("%s: %s has %+v", name, step.Review.RunID, d)
				}
			}
		}
	}
}
