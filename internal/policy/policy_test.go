package policy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rota/rota/rules"
)

func TestRefusals(t *testing.T) {
	resume := func(by string) error { return Resume(&rules.Resume{Act: rules.RecordHeader{By: by}, Verifier: "bot"}) }
	judge := func(by string) error {
		return Judge(by, &rules.Line{By: "fixer"}, &rules.Line{By: "bot"}, rules.SameName)
	}
	closeS1 := func(last *rules.Postmortem, next rules.Postmortem) error {
		return Postmortem(&rules.Incident{Level: rules.S1}, last, &next, func(name string) bool { return strings.HasPrefix(name, "caught") })
	}
	guarded, lost := &rules.Postmortem{Guard: "caught"}, &rules.Postmortem{Guard: "removed"}
	for name, c := range map[string]struct {
		err  error
		want string // "" if it is allowed
	}{
		"a worker resumes itself":      {resume(" BOT"), "distinct_reviewer_required"},
		"someone else resumes it":      {resume("a person"), ""},
		"the fixer judges":             {judge("Fixer"), "distinct_reviewer_required"},
		"the verifier judges":          {judge("bot"), "distinct_reviewer_required"},
		"someone else judges":          {judge("a person"), ""},
		"a worker as a person":         {Actor{Name: "bot", Role: rules.Worker}.RequirePerson("judge"), "person_required"},
		"a person with no name":        {Actor{Role: rules.Person, Account: "root"}.RequirePerson("judge"), "say who you are"},
		"an S1 with no guard":          {closeS1(nil, rules.Postmortem{}), "guard_required"},
		"an unknown guard":             {closeS1(nil, *lost), "guard_required"},
		"a reason for no guard":        {closeS1(nil, rules.Postmortem{NoGuard: "None fits."}), ""},
		"the same guard again":         {closeS1(guarded, *guarded), "closed already"},
		"another guard":                {closeS1(guarded, rules.Postmortem{Guard: "caught too"}), ""},
		"giving up a guard that works": {closeS1(guarded, rules.Postmortem{NoGuard: "None fits."}), "closed already"},
		"giving up a lost guard":       {closeS1(lost, rules.Postmortem{NoGuard: "None fits."}), ""},
		"approving with a P1":          {Verdict(rules.Approve, []rules.ReviewFinding{{Severity: rules.P1}}), "cannot have a P0 or P1"},
		"approving with a P2":          {Verdict(rules.Approve, []rules.ReviewFinding{{Severity: rules.P2}}), ""},
	} {
		if (c.err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(c.err), c.want) {
			t.Errorf("%s: got %v, want %q", name, c.err, c.want)
		}
	}
}
