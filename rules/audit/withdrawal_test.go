package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func runAPI(w *story, seen ...string) {
	w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint(seen...)})
}

// withdrawing closes a finding, runs its scope, and withdraws the decision in a line that edit may change.
func withdrawing(edit func(*story, *rules.Line)) func(*story) {
	return func(w *story) {
		decision := w.Close("kept", rules.WontFix, "Not now.", 30)
		runAPI(w, "kept")
		line := rules.Line{Type: rules.Withdrawal, Fingerprint: "kept", By: "project owner", Decision: decision.ID, Note: "Now."}
		edit(w, &line)
		w.Record(line)
	}
}

// merged gives a withdrawal that is older than a run which did not know of it.
func merged(seen ...string) func(*story) {
	return withdrawing(func(w *story, line *rules.Line) {
		line.At = rules.At(w.Now)
		w.Wait(1)
		runAPI(w, seen...)
	})
}

var withdrawalCases = []testCase{
	{name: "a withdrawal", records: withdrawing(func(*story, *rules.Line) {})},
	{name: "a withdrawal with no note", want: "schema", says: "note is missing", records: withdrawing(func(_ *story, l *rules.Line) { l.Note = "" })},
	{
		name: "a withdrawal of another finding's decision", want: "withdrawal-holds", says: "no such decision",
		records: withdrawing(func(w *story, l *rules.Line) { l.Decision = line(w, rules.Decision, "waived").ID }),
	},
	{
		name: "a withdrawal before its decision", want: "withdrawal-holds", says: "not made until",
		records: withdrawing(func(_ *story, l *rules.Line) { l.At = rules.At(sample.Start) }),
	},
	{name: "a run that missed a withdrawal, and saw the finding", want: "withdrawal-reopens:warn", says: "run repo:api again", records: merged("kept")},
	{name: "the same, and did not see it", want: "withdrawal-reopens:warn", records: merged()},
	{name: "the same, and another run", records: func(w *story) { merged()(w); runAPI(w) }},
	{
		name: "a late finding", want: "deadline-holds:warn", says: "deadlines.P1 is 7 days, so 1 finding is late",
		records: func(w *story) { w.Config.Deadlines = map[rules.Severity]int{rules.P0: 1, rules.P1: 7, rules.P2: 365} },
	},
	{
		name: "a deadline for no severity", want: "schema", says: "the keys here are P0, P1, P2, P3",
		records: func(w *story) { w.Config.Deadlines = map[rules.Severity]int{"high": 7} },
	},
}

func TestLateFindingsGiveOneLineAndLeaveRunsAlone(t *testing.T) {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint", "tests")))
	w.Config = &rules.Config{Deadlines: map[rules.Severity]int{rules.P2: 7}}
	var seen []string
	for i := range 500 {
		seen = append(seen, fmt.Sprint("f", i))
	}
	runAPI(w, seen...)
	w.Wait(10)
	for _, fingerprint := range seen[:100] {
		w.Close(fingerprint, rules.WontFix, "Not now.", 0)
	}
	w.Wait(1)
	runAPI(w, append(seen, "recent")...)
	dir := testenv.Dir(t, w.Files())

	for day, want := range map[int]string{6: "", 9: "so 500 findings are late", 12: "so 400 findings are late", 19: "so 401 findings are late"} {
		h, problems := run(t, open(t, dir), audit.Options{AsOf: sample.Start.AddDate(0, 0, day), SpansOnly: true})
		if want == "" && len(problems) == 0 {
			continue
		}
		if want == "" || len(problems) != 1 || !strings.Contains(problems[0].Message, want) {
			t.Fatalf("on day %d the problems are %+v, want %q", day, problems, want)
		}
		if p := problems[0]; !p.Fails(true) || p.Fails(false) || p.StopsBuild(true) || h.Reviews()[0].Problems != nil {
			t.Errorf("%+v does more or less than fail a strict check", p)
		}
	}
}
