package audit_test

import (
	"slices"
	"testing"
	"time"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// replayed puts a replay of six weeks in the story's place. RR-1 to RR-10 are replayed, and RR-11 and RR-12 are not.
func replayed(edit func(*story)) func(*story) {
	return func(w *story) {
		*w = *sample.Replayed(1, 6)
		edit(w)
	}
}

func backDate(w *story) {
	w.ReplayedAt = w.Now.AddDate(0, 0, 30)
	w.Run("repo:web", sample.Report{Seen: w.Present("repo:web")})
}

var replayCases = []testCase{
	{name: "a replay", records: replayed(func(*story) {})},
	{name: "a replay with deadlines", records: replayed(func(w *story) { w.Config.Deadlines = map[rules.Severity]int{rules.P2: 1} })},
	{name: "an interrupted replay", records: func(w *story) { *w = *sample.Replaying(1, 6) }},
	{name: "a coverage review after a replay", records: replayed(func(w *story) { w.ReviewCoverage(90) })},
	{
		name: "a replayed run with no file", want: "run-file-present:unproven nothing-dropped:unproven",
		records: replayed(func(*story) {}), files: removing("runs/RR-9.json", "evidence/RR-9.json"),
	},
	{
		name: "a run that was replayed before its date", want: "replay-holds", says: "before the date that the run stands for",
		records: replayed(func(w *story) { w.Runs["RR-4"].ReplayedAt = rules.At(sample.Start) }),
	},
	{name: "a replayed run in a log that is in use", want: "replay-holds", says: "already has RR-11", records: replayed(backDate)},
	{
		name: "the same, stored as its changes", want: "replay-holds", says: "already has RR-11",
		records: replayed(func(w *story) { w.AllAsChanges = true; backDate(w) }),
	},
	{
		name: "a replayed run that has lost its mark", want: "replay-holds", says: "already has RR-4",
		records: replayed(func(w *story) { w.Runs["RR-4"].ReplayedAt = rules.Time{} }),
	},
	{
		name: "a scheduled run that is marked as replayed", want: "replay-holds", says: "no schedule starts",
		records: func(w *story) { w.Runs["RR-1"].ReplayedAt = rules.At(w.Now) },
	},
}

func historyOf(t *testing.T, w *story, options audit.Options) *audit.History {
	t.Helper()
	h, problems := run(t, open(t, testenv.Dir(t, w.Files())), options)
	if h == nil {
		t.Fatalf("the audit blocks: %+v", problems)
	}
	return h
}

func TestTheHistoryKnowsWhatWasReplayed(t *testing.T) {
	made := sample.Start.AddDate(0, 0, 42)
	for _, asChanges := range []bool{false, true} {
		w := sample.Replayed(1, 6)
		w.AllAsChanges = asChanges
		want := audit.Replay{Runs: 10, From: w.Runs["RR-1"].ReviewedAt.UTC(), To: w.Runs["RR-10"].ReviewedAt.UTC(), MadeAt: made}
		whole := historyOf(t, w, audit.Options{SpansOnly: asChanges})
		for _, h := range []*audit.History{whole, whole.Public()} {
			if got := h.Replay(); got != want {
				t.Errorf("the replay is %+v, want %+v", got, want)
			}
			for i, r := range h.Reviews() {
				if r.Replayed() != (i < 10) || !r.ReplayedAt.Equal(r.Run.ReplayedAt.UTC()) {
					t.Errorf("%s was replayed at %v, and its run at %v", r.RunID, r.ReplayedAt, r.Run.ReplayedAt)
				}
			}
		}
	}
	if got := historyOf(t, sample.Story(), audit.Options{}).Replay(); got != (audit.Replay{}) {
		t.Errorf("a log with no replay has %+v", got)
	}
}

func TestAnEntryWithNoFileInsideAReplayIsReplayed(t *testing.T) {
	edited := files(sample.Replayed(1, 6).Files())
	removing("runs/RR-9.json", "evidence/RR-9.json")(edited)
	h, _ := run(t, open(t, testenv.Dir(t, edited)), audit.Options{})
	if !h.Reviews()[8].Replayed() || h.Replay().Runs != 10 {
		t.Errorf("RR-9 was replayed at %v, and the replay is %+v", h.Reviews()[8].ReplayedAt, h.Replay())
	}
}

func TestDeadlinesCountFromTheReplayAndAgesFromThePast(t *testing.T) {
	made := sample.Start.AddDate(0, 0, 42)
	for name, test := range map[string]struct {
		edit func(*story)
		want time.Time
	}{
		"a true clock": {func(*story) {}, made},
		"a fast clock": {func(w *story) { w.Runs["RR-10"].ReplayedAt = rules.At(made.AddDate(9, 0, 0)) }, made.Add(time.Minute)},
	} {
		w := sample.Replayed(1, 6)
		w.Config.Deadlines = map[rules.Severity]int{rules.P2: 10}
		test.edit(w)
		due := test.want.AddDate(0, 0, 10)
		for _, asOf := range []time.Time{due.Add(-time.Second), due} {
			h := historyOf(t, w, audit.Options{AsOf: asOf})
			oldest := h.Findings()[slices.IndexFunc(h.Findings(), func(f *audit.Finding) bool { return f.Fingerprint == "oldest" })]
			if deadline, _ := h.Deadline(oldest); !deadline.Equal(due) || h.Late(oldest) != asOf.Equal(due) {
				t.Errorf("%s: as of %v the deadline is %v, and late is %v; want %v", name, asOf, deadline, h.Late(oldest), due)
			}
			if since := h.OpenSince(oldest); !since.Equal(h.Replay().From) {
				t.Errorf("%s: it is open since %v", name, since)
			}
		}
	}
}

func TestAReplayedRunIsNoReview(t *testing.T) {
	both := []string{"repo:api", "repo:web"}
	w := sample.Replaying(1, 6)
	h := historyOf(t, w, audit.Options{})
	if got := h.Coverage(); got.Fresh != 0 || !slices.Equal(got.NeverReviewed, both) || h.State(h.Scopes()[0]) != rules.NeverReviewed {
		t.Errorf("an interrupted replay has the coverage %+v, and the state %s", got, h.State(h.Scopes()[0]))
	}
	if gaps := h.Gaps(rules.LastDays(7, w.Now)); !slices.Equal(gaps.NeverReviewed, both) || gaps.NeverFailing != nil {
		t.Errorf("an interrupted replay has the gaps %+v", gaps)
	}

	// The wait from the last replayed run to the first review is over twice the interval.
	w.ReplayedAt = w.ReplayedAt.AddDate(0, 0, 60)
	w.EndReplay()
	w.Run("repo:api", sample.Report{Manual: true, Seen: w.Present("repo:api")})
	h = historyOf(t, w, audit.Options{})
	gaps := h.Gaps(rules.LastDays(365, w.Now))
	if h.Coverage().Fresh != 1 || !slices.Equal(gaps.NeverReviewed, both[1:]) || gaps.OverdueTwice != nil || gaps.Recurring != nil {
		t.Errorf("after one review, the coverage is %+v, and the gaps are %+v", h.Coverage(), gaps)
	}
}
