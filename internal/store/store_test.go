package store

import (
	"errors"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// openStory returns a store whose clock is a day after the sample's last record.
func openStory(t *testing.T) (*Store, *sample.Workspace) {
	t.Helper()
	w := sample.Story()
	w.Wait(1)
	return reopen(t, testenv.Dir(t, w.Files()), w.Now), w
}

func reopen(t *testing.T, dir string, now time.Time) *Store {
	t.Helper()
	s, err := Open(dir, policy.Actor{Name: "a tester", Role: rules.Person}, func() time.Time { return now })
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func addIncident(note string) func(*Tx) error {
	return func(tx *Tx) error {
		header, err := tx.Header()
		tx.AddRecord(&rules.Incident{Act: header, ScopeID: "repo:api", Level: rules.S3, Note: note})
		return err
	}
}

// addRun adds the sample's next run of repo:web, after an edit of it.
func addRun(w *sample.Workspace, edit func(*rules.Run)) func(*Tx) error {
	run := w.Run("repo:web", sample.Report{Manual: true, Seen: sample.Lint("elsewhere", "another")})
	edit(run)
	return func(tx *Tx) error {
		tx.AddRun(run, w.Evidence[run.ID])
		return nil
	}
}

func TestTheHistoryHasWhatWasJustWritten(t *testing.T) {
	s, w := openStory(t)
	history := s.History
	if err := errors.Join(s.Update(t.Context(), addRun(w, func(*rules.Run) {})), s.Update(t.Context(), addIncident("It was slow."))); err != nil {
		t.Fatal(err)
	}
	if s.History != history {
		t.Error("the store read the workspace again after its own write")
	}
	for name, h := range map[string]*audit.History{"in the store": s.History, "on disk": reopen(t, s.Dir, w.Now).History} {
		web := h.Scope("repo:web")
		if web.Last().RunID != "RR-7" || len(web.OpenFindings()) != 2 || len(h.Incidents()) != 1 {
			t.Errorf("%s: %s left %d open, and there are %d incidents", name, web.Last().RunID, len(web.OpenFindings()), len(h.Incidents()))
		}
	}
}

func TestAnUpdateSeesAnotherWritersRecords(t *testing.T) {
	s, w := openStory(t)
	other := reopen(t, s.Dir, w.Now)
	if err := errors.Join(other.Update(t.Context(), addIncident("First.")), s.Update(t.Context(), addIncident("Second."))); err != nil {
		t.Fatal(err)
	}
	if all := s.History.Incidents(); len(all) != 2 || all[1].Note != "Second." || all[1].Turn != 1 {
		t.Errorf("got %+v", all)
	}
}

func TestNothingInvalidIsWritten(t *testing.T) {
	for want, change := range map[string]func(*sample.Workspace) func(*Tx) error{
		"would be invalid: note": func(*sample.Workspace) func(*Tx) error { return addIncident("") },
		"would be invalid: target_version": func(w *sample.Workspace) func(*Tx) error {
			return addRun(w, func(run *rules.Run) { run.TargetVersion = "" })
		},
		"would be invalid: ref": func(*sample.Workspace) func(*Tx) error {
			return func(tx *Tx) error {
				tx.AddLines([]*rules.Line{{ID: "FX-1", Type: rules.Fix, Fingerprint: "kept", At: Stamp(tx.Now), By: "a tester"}})
				return nil
			}
		},
		"would break the rule": func(w *sample.Workspace) func(*Tx) error {
			return addRun(w, func(run *rules.Run) { run.Diff.StillOpen, run.Carried = nil, 0 })
		},
		"changed its mind": func(*sample.Workspace) func(*Tx) error {
			return func(tx *Tx) error {
				return errors.Join(addIncident("It was slow.")(tx), errors.New("changed its mind"))
			}
		},
	} {
		t.Run(want, func(t *testing.T) {
			s, w := openStory(t)
			before := testenv.Files(t, s.Dir)
			if err := s.Update(t.Context(), change(w)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			if !maps.Equal(before, testenv.Files(t, s.Dir)) {
				t.Error("something was written")
			}
			if err := s.Update(t.Context(), addIncident("The next write.")); err != nil || len(s.History.Reviews()) != 6 || len(s.History.Incidents()) != 1 {
				t.Errorf("the store kept a part of the refused write: %v", err)
			}
		})
	}
}

func TestTheClock(t *testing.T) {
	w := sample.Story()
	dir, last := testenv.Dir(t, w.Files()), w.Log.AsOf.UTC()
	if now := reopen(t, dir, last.Add(-skew)).Now(); now.Before(last) {
		t.Errorf("with a clock a little behind, the next record is at %v, before %v", now, last)
	}
	_, err := Open(dir, policy.Actor{}, func() time.Time { return last.Add(-time.Hour) })
	if refused, ok := errors.AsType[*policy.Refused](err); !ok || refused.Reason != rules.ClockBehind {
		t.Errorf("with a clock an hour behind: %v", err)
	}
}

func TestNextID(t *testing.T) {
	for want, taken := range map[string][]string{
		"RR-1":  nil,
		"RR-11": {"RR-9", "rr-10", "RR-2"},
		"RR-4":  {"RR-3", "RR-old", "SP-7", "RR-99999999999999999999"},
	} {
		if got := nextID("RR-", taken); got != want {
			t.Errorf("after %v comes %s, want %s", taken, got, want)
		}
	}
}
