package rules_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/rules"
)

var march = rules.Window{From: at("2026-03-01"), To: at("2026-03-31")}

func TestOverdueTwiceIsUrgentAtAnyTimeInTheWindow(t *testing.T) {
	catalog := rules.Catalog{Scopes: []rules.Scope{{ID: "s", Interval: 10}}}
	for reviews, want := range map[string]string{
		"2026-03-11":                       "",      // 20 days at the end
		"2026-03-10":                       "twice", // 21
		"2026-02-01 2026-03-02 2026-03-20": "twice", // caught up, but within the window
		"2026-01-01 2026-02-28 2026-03-15": "",      // caught up before it
		"2026-03-20 2026-06-01":            "",      // urgent only after it
		"2026-03-31T23:59Z":                "",
		"2026-04-01":                       "never",
	} {
		var entries []rules.Entry
		for when := range strings.FieldsSeq(reviews) {
			entries = append(entries, rules.Entry{ScopeID: "s", ReviewedAt: at(when)})
		}
		gaps := catalog.Gaps(march, entries, nil)
		if (gaps.OverdueTwice != nil) != (want == "twice") || (gaps.NeverReviewed != nil) != (want == "never") {
			t.Errorf("%s: got %+v, want %q", reviews, gaps, want)
		}
	}
}

func TestGapsInChecksAndFindings(t *testing.T) {
	// One letter for each run: passed, failed, missed or absent. The first is before the window.
	outcomes := map[string]string{"quiet": "fpppp", "loud": "ppfpp", "half": "pmfmf", "once": "m-m-f", "dead": "pmm--", "third": "-mfff"}
	runs := make([]*rules.Run, 5)
	for i := range runs {
		runs[i] = &rules.Run{ReviewedAt: rules.At(march.From.UTC().AddDate(0, 0, i-1))}
		for check, outcome := range outcomes {
			if result := map[byte]rules.Result{'p': rules.Pass, 'f': rules.Fail}[outcome[i]]; result != "" {
				runs[i].ChecksRun = append(runs[i].ChecksRun, rules.CheckRun{Check: check, Result: result})
			} else if outcome[i] == 'm' {
				runs[i].ChecksNotRun = append(runs[i].ChecksNotRun, rules.CheckNotRun{Check: check})
			}
		}
		if i%2 == 0 {
			runs[i].Diff.Reopened = []rules.Row{{Fingerprint: "back"}}
		}
	}
	want := rules.Gaps{
		NeverFailing: []string{"quiet"},
		OftenNotRun:  []rules.MissedCheck{{Check: "dead", NotRun: 2, Runs: 2}, {Check: "half", NotRun: 2, Runs: 4}},
		Recurring:    []rules.Recurrence{{Fingerprint: "back", Reopened: 2}},
	}
	if diff := cmp.Diff(want, new(rules.Catalog).Gaps(march, nil, runs)); diff != "" {
		t.Error(diff)
	}
	if n := len(want.Proposals()); n != 4 {
		t.Errorf("%d proposals for 4 gaps", n)
	}
	if n := len(rules.Gaps{NeverReviewed: make([]string, 25)}.Proposals()); n != 10 {
		t.Errorf("%d proposals, and 10 is the most", n)
	}
}
