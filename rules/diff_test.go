package rules_test

import (
	"strings"
	"testing"

	"github.com/rota/rota/rules"
)

// factEdits are the facts that evidence can state of the finding "f".
var factEdits = map[string]func(*rules.Evidence){
	"seen":      func(e *rules.Evidence) { e.SeenNow = map[string][]string{"lint": {"f"}, "other": {"f"}} },
	"open":      func(e *rules.Evidence) { e.PreviousOpen = []rules.OpenFinding{{Fingerprint: "f", Check: "lint"}} },
	"first":     func(e *rules.Evidence) { e.PreviousRun = nil },
	"down":      func(e *rules.Evidence) { e.ChecksRun = []string{"other"} },
	"changed":   func(e *rules.Evidence) { e.ChecksChanged = []string{"lint"} },
	"fix":       func(e *rules.Evidence) { e.Fixes = []rules.FixClaim{{Fingerprint: "f", FixRef: "FX-1"}} },
	"verified":  verifiedBy(rules.ByDifferentWorker),
	"by-person": verifiedBy(rules.ByPerson),
	"by-fixer":  verifiedBy("fixer"),
	"resolved":  closedAs(rules.Resolved),
	"wont-fix":  closedAs(rules.WontFix),
	"duplicate": closedAs(rules.Duplicate),
}

func verifiedBy(who rules.Verifier) func(*rules.Evidence) {
	return func(e *rules.Evidence) {
		e.Verifications = append(e.Verifications, rules.VerificationClaim{Fingerprint: "f", VerificationRef: "VF-1", VerifiedBy: who})
	}
}

func closedAs(reason rules.Reason) func(*rules.Evidence) {
	return func(e *rules.Evidence) {
		e.ClosedBefore = []rules.Closure{{Fingerprint: "f", ClosedRef: "DC-1", Reason: reason}}
	}
}

func sortWith(t *testing.T, facts ...string) (class rules.Class, row rules.Row) {
	t.Helper()
	evidence := rules.Evidence{PreviousRun: new("RR-1"), ChecksRun: []string{"lint", "other"}}
	for _, fact := range facts {
		factEdits[fact](&evidence)
	}
	var run rules.Run
	run.Diff, run.DecidedSeen = evidence.Sort()
	for listing := range run.Rows() {
		if class != "" {
			t.Fatalf("%v: listed as both %s and %s", facts, class, listing.Class)
		}
		class, row = listing.Class, *listing.Row
	}
	return class, row
}

func TestSort(t *testing.T) {
	for facts, want := range map[string]rules.Class{
		"seen":                             rules.New,
		"seen fix verified":                rules.New,
		"first seen open wont-fix":         rules.New,
		"first open":                       "",
		"seen wont-fix":                    rules.DecidedSeen,
		"seen open duplicate fix verified": rules.DecidedSeen,
		"seen resolved":                    rules.Reopened,
		"seen open fix by-person":          rules.Reopened,
		"seen open":                        rules.StillOpen,
		"seen open fix":                    rules.StillOpen,
		"seen open fix by-fixer":           rules.StillOpen,
		"seen open changed":                rules.StillOpen,
		"open wont-fix down":               "",
		"resolved":                         "",
		"open down":                        rules.NotChecked,
		"open down fix verified":           rules.NotChecked,
		"open changed fix verified":        rules.NotChecked,
		"open fix verified":                rules.Fixed,
		"open fix by-person":               rules.Fixed,
		"open fix by-person by-fixer":      rules.Fixed,
		"open fix":                         rules.GoneUnverified,
		"open fix by-fixer":                rules.GoneUnverified,
		"open":                             rules.GoneUnexplained,
		"open verified":                    rules.GoneUnexplained,
	} {
		if got, _ := sortWith(t, strings.Fields(facts)...); got != want {
			t.Errorf("%s: got %q, want %q", facts, got, want)
		}
	}
}

func TestRowsCarryTheirFollowUps(t *testing.T) {
	for facts, want := range map[string]rules.Row{
		"open":                   {ProposedVerb: "findings-to-fixes.reproduce"},
		"open fix":               {FixRef: "FX-1", ProposedVerb: "findings-to-fixes.verify-fix"},
		"open down":              {Check: "lint"},
		"open fix by-person":     {FixRef: "FX-1", VerificationRef: "VF-1", VerifiedBy: rules.ByPerson},
		"seen open fix verified": {ClosedRef: "VF-1", ProposedVerb: "findings-to-fixes.triage"},
		"seen wont-fix":          {DecisionRef: "DC-1"},
		"seen":                   {FindingRef: rules.FindingID("f")},
	} {
		want.Fingerprint = "f"
		if _, got := sortWith(t, strings.Fields(facts)...); got != want {
			t.Errorf("%s: got %+v, want %+v", facts, got, want)
		}
	}
}

// A finding is fixed only with proof, for every combination of the facts.
func TestGoneIsNeverCalledFixed(t *testing.T) {
	names := strings.Fields("seen open down changed fix verified by-person by-fixer resolved wont-fix duplicate")
	for set := range 1 << len(names) {
		var facts []string
		is := map[string]bool{}
		for i, name := range names {
			is[name] = set>>i&1 == 1
			if is[name] {
				facts = append(facts, name)
			}
		}
		class, _ := sortWith(t, facts...)
		closed := is["resolved"] || is["wont-fix"] || is["duplicate"]
		proven := is["open"] && !closed && !is["seen"] && !is["down"] && !is["changed"] && is["fix"] && (is["verified"] || is["by-person"])
		if (class == rules.Fixed) != proven || is["open"] && !closed && !proven && !class.Open() {
			t.Errorf("%v: sorted as %q", facts, class)
		}
	}
}

func TestLaterDetailsWinOneByOne(t *testing.T) {
	before := rules.Details{Severity: rules.P1, Title: "old", Path: "a.go", Line: 3}
	if got, want := before.Updated(rules.Details{Title: "new", Path: "b.go"}), (rules.Details{Severity: rules.P1, Title: "new", Path: "b.go"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
