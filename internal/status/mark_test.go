package status_test

import (
	"testing"
	"time"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
)

// A story is a workspace with one P0 finding, "a", that was first seen on day 0 and has 7 days.
type story struct{ *sample.Workspace }

func newStory() story {
	s := story{sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint", "tests")))}
	s.Config = &rules.Config{Format: 2, Deadlines: map[rules.Severity]int{rules.P0: 7, rules.P1: 30}}
	s.AllAsChanges = true
	s.see(rules.P0)
	return s
}

func (s story) see(severity rules.Severity) {
	seen := sample.Lint("a")
	seen[0].Severity = severity
	s.Run("repo:api", sample.Report{Manual: true, Seen: seen})
}

func (s story) miss()                      { s.Run("repo:api", sample.Report{Manual: true}) }
func (s story) waive(days int) *rules.Line { return s.Close("a", rules.WontFix, "Not now.", days) }
func (s story) verify() *rules.Line        { return s.Verify(s.Fix("a"), rules.Worker) }

func TestClockAndMark(t *testing.T) {
	const none = -1
	for name, c := range map[string]struct {
		then            func(story) // on day 10
		since, deadline int         // days
		late            bool
		mark            status.Mark
	}{
		"a baseline's finding":   {then: func(s story) { s.see(rules.P0) }, deadline: 7, late: true},
		"gone, and not fixed":    {then: func(s story) { s.miss() }, deadline: 7, late: true},
		"less severe now":        {then: func(s story) { s.see(rules.P1) }, deadline: 30},
		"no deadline applies":    {then: func(s story) { s.see(rules.P2) }, deadline: none},
		"waived since the run":   {then: func(s story) { s.waive(0) }, deadline: none, mark: status.Waived},
		"waived before the run":  {then: func(s story) { s.waive(0); s.see(rules.P0) }, deadline: none},
		"a fix, not verified":    {then: func(s story) { s.Fix("a") }, deadline: 7, late: true},
		"verified since the run": {then: func(s story) { s.verify() }, deadline: 7, late: true, mark: status.Verified},
		"fixed":                  {then: func(s story) { s.verify(); s.miss() }, deadline: none},
		"reopened": {
			then: func(s story) {
				s.verify()
				s.miss()
				s.Wait(5)
				s.see(rules.P0)
				s.Wait(1)
				s.see(rules.P0)
			},
			since: 15, deadline: 22,
		},
		"a waiver that lapsed before any run": {then: func(s story) { s.waive(1); s.Wait(3) }, deadline: 7, late: true},
		"a waiver that lapsed": {
			then:  func(s story) { s.waive(2); s.see(rules.P0); s.Wait(4) },
			since: 12, deadline: 19,
		},
		"a waiver that lapsed, and then a run": {
			then:  func(s story) { s.waive(2); s.see(rules.P0); s.Wait(20); s.see(rules.P0) },
			since: 12, deadline: 19, late: true,
		},
		"withdrawn before any run": {then: func(s story) { s.Withdraw(s.waive(0), "No.") }, deadline: 7, late: true},
		"withdrawn after a run": {
			then:  func(s story) { d := s.waive(0); s.miss(); s.Wait(2); s.Withdraw(d, "No.") },
			since: 12, deadline: 19, mark: status.Withdrawn,
		},
		"withdrawn, and then runs that miss it": {
			then: func(s story) {
				d := s.waive(0)
				s.miss()
				s.miss()
				s.Wait(2)
				s.Withdraw(d, "No.")
				s.Wait(8)
				s.miss()
				s.miss()
			},
			since: 12, deadline: 19, late: true,
		},
		"moved to another scope": {
			then: func(s story) {
				core := sample.Folder("api", "lint", "tests")
				core.ID = "repo:core"
				s.SetCatalog(sample.Catalog(core))
				s.Run(core.ID, sample.Report{Manual: true, TakeOver: sample.From("repo:api", "a")})
			},
			deadline: 7, late: true,
		},
		"its scope is retired": {then: func(s story) { s.SetCatalog(sample.Catalog(sample.Folder("web", "lint"))) }, deadline: none},
		"judged defective, and then a run": {
			then: func(s story) {
				verification := s.verify()
				s.miss()
				s.Wait(2)
				s.Judge("judge@example.org", verification.ID, rules.Major, "")
				s.Wait(2)
				s.miss()
			},
			since: 12, deadline: 19,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory()
			s.Wait(10)
			c.then(s)
			h := historyOf(t, s.Workspace)
			got, day := status.Of(h, h.Findings()[0]), func(t time.Time) int { return rules.Days(sample.Start, t) }
			deadline := none
			if at, ok := got.Deadline(); ok {
				deadline = day(at)
			}
			if day(got.OpenSince()) != c.since || deadline != c.deadline || got.Late() != c.late || got.Mark() != c.mark {
				t.Errorf("open since day %d, deadline on day %d, late %t, mark %q", day(got.OpenSince()), deadline, got.Late(), got.Mark())
			}
		})
	}
}

func TestLateFromTheDeadlineOn(t *testing.T) {
	s := newStory()
	deadline := s.Log.Entries[0].ReviewedAt.UTC().AddDate(0, 0, 7)
	for now, want := range map[time.Time]bool{deadline.Add(-time.Second): false, deadline: true} {
		s.Now = now
		if h := historyOf(t, s.Workspace); status.Of(h, h.Findings()[0]).Late() != want {
			t.Errorf("at %s, late is not %t", now, want)
		}
	}
}
