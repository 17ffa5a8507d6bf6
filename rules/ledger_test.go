package rules_test

import (
	"slices"
	"testing"

	"github.com/rota/rota/rules"
)

func ids(lines ...*rules.Line) (all []string) {
	for _, line := range lines {
		if line != nil {
			all = append(all, line.ID)
		}
	}
	return all
}

func TestLedger(t *testing.T) {
	line := func(id string, typ rules.LineType, when, by, fix string) *rules.Line {
		return &rules.Line{ID: id, Type: typ, Fingerprint: "f", At: at(when), By: by, Fix: fix}
	}
	lines := rules.NewLedger([]*rules.Line{
		line("VF-self", rules.Verification, "2026-03-06", " FIXER", "FX-b"),
		line("FX-b", rules.Fix, "2026-03-05", "fixer", ""),
		line("FX-a", rules.Fix, "2026-03-05", "fixer", ""),
		line("VF-early", rules.Verification, "2026-03-04", "other", "FX-b"),
		line("VF-good", rules.Verification, "2026-03-07", "other", "FX-b"),
		line("FX-old", rules.Fix, "2026-03-01", "fixer", ""),
		line("FX-old", rules.Fix, "2026-03-01", "fixer", ""),
		line("VF-old", rules.Verification, "2026-03-02", "other", "FX-old"),
	})["f"]
	noneInvalidated := func(*rules.Line) bool { return false }

	for when, want := range map[string][]string{
		"2026-02-28": nil,
		"2026-03-02": {"FX-old", "VF-old"},
		"2026-03-06": {"FX-b"}, // the higher id wins, and neither verification counts
		"2026-03-07": {"FX-b", "VF-good"},
	} {
		if got := ids(lines.By(at(when).UTC()).Fix(noneInvalidated)); !slices.Equal(got, want) {
			t.Errorf("by %s: got %v, want %v", when, got, want)
		}
	}

	failed := lines.Named(rules.Fix, "FX-b, commit abc")
	invalidated := lines.InvalidatedWith(failed)
	if want := []string{"FX-old", "VF-old", "VF-early", "FX-b", "VF-self", "VF-good"}; !slices.Equal(ids(invalidated...), want) {
		t.Errorf("invalidated %v, want %v", ids(invalidated...), want)
	}
	if got := ids(lines.Fix(func(l *rules.Line) bool { return slices.Contains(invalidated, l) })); !slices.Equal(got, []string{"FX-a"}) {
		t.Errorf("after invalidating: %v", got)
	}
	if got := failed.RefusesVerifier("Fixer"); got != rules.DistinctReviewerRequired {
		t.Errorf("the fixer may verify: %q", got)
	}
}

func TestADecisionLastsToTheEndOfItsDate(t *testing.T) {
	waiver := rules.Line{Until: at("2026-03-09")}
	if waiver.Lapsed(at("2026-03-09T23:59:59Z").UTC()) || !waiver.Lapsed(at("2026-03-10").UTC()) || (rules.Line{}).Lapsed(today) {
		t.Error("it lapses at the wrong time")
	}
}
