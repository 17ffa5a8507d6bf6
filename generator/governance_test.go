package generator_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// governanceWithProblems has text in every field that someone types. An S1 in repo:web is
// late, a worker is suspended, and the rule L1 has 21 waivers.
func governanceWithProblems(text string) *sample.Workspace {
	w := sample.Story().WithGovernance()
	w.Register.Reviewers[0].Name, w.Checklists["odd name"] = text, "Plain."
	remarks := []rules.ReviewFinding{{Severity: rules.P1, Path: text, Line: 1, Text: text}}
	p := w.OpenChange(text, text, text, "web/a.js", "api/a.go", text)
	w.ReviewChange(p, "by "+text, rules.ChangeReview{Verdict: rules.AskForCorrection, Lenses: []string{text}, Findings: remarks, Unverified: []string{text}})
	w.SignOff("other@example.org", "other", "web/a.js", rules.Signoff{ScopeID: "repo:web", Verdict: rules.AskForCorrection, Findings: remarks})
	w.SignOff(sample.Reviewer, sample.Reviewer, "api/next.go", rules.Signoff{ScopeID: "repo:api"})
	sample.Add(w, &rules.Incident{Act: w.Header(text), ScopeID: "repo:web", Level: rules.S1, Note: text})
	w.Wait(9)

	var names []string
	for i := range 31 {
		names = append(names, fmt.Sprint("number ", i))
	}
	w.Run("repo:web", sample.Report{Manual: true, Seen: sample.Lint(names...)})
	for _, name := range names[:11] {
		w.Verify(w.Fix(name), rules.Worker)
	}
	for _, name := range names[11:] {
		w.Close(name, rules.FalsePositive, text, 40)
	}
	w.Run("repo:web", sample.Report{Manual: true})
	for i, id := range w.Draw(10, 7).Strata[0].Drawn {
		if i > 0 {
			w.Judge(sample.Reviewer, id, rules.Defects()[i%3], text)
		}
	}
	return w
}

func buildWithProvenance(t *testing.T, w *sample.Workspace) *site {
	t.Helper()
	return buildDir(t, testenv.Dir(t, w.Files()), audit.Options{AsOf: w.Now, Provenance: w.Provenance()})
}

var governanceSections = []string{permalink.Changes, permalink.Reviewers, permalink.Waivers, permalink.Quality, permalink.Incidents}

func (s *site) governancePages() []string {
	return append(slices.Clone(governanceSections), permalink.Change(s.history.Changes()[1].ID), permalink.Checklist("api"), permalink.Scope("repo:web"))
}

func TestTheGovernancePages(t *testing.T) {
	s := buildWithProvenance(t, governanceWithProblems(hostile))
	s.requireValid()
	for file, text := range s.files {
		if strings.Contains(text, "<x-y") {
			t.Errorf("%s has raw markup", file)
		}
	}
	s.equal("changes", s.texts(permalink.Changes, "tbody .tag"), "Needs correction", "Standard risk", "Complete", "High risk")
	s.has(permalink.Change(s.history.Changes()[0].ID), "#steps", "Decided: redesign", "Approved, early", "The expiry is not read.", "The load.")

	s.equal("the counts", s.texts(permalink.Reviewers, "#people tbody tr:first-child .n"), "1", "1", "0", "1", "1", "1", "11")
	s.equal("the queue", s.texts(permalink.Reviewers, "#queue .name"), "repo:web", "repo:api")
	s.has(permalink.Reviewers, "#signoffs", "Counts as a sign-off", "Signed off Yes.", "api, version 2")
	s.has(permalink.Reviewers, `#signoffs tr[data-state="Earns nothing"]`,
		"Does not count No, because an S1 incident cancelled it.", "does not list the reviewer.")
	s.count(permalink.Page(permalink.Guide), "#earns-nothing, #spent, #what-people-vouch-for, #when-the-machines-are-wrong", 4)
	s.equal("repo:api", s.texts(permalink.Scope("repo:api"), ".lead .tag, #signoffs .tag"), "Fresh", "Signed off", "Signed off", "Changed since sign-off")

	s.equal("the rules", s.texts(permalink.Waivers, "#rules td"), "L1 Often waived", "21", "2026-04-22")
	s.has(permalink.Quality, ".notice", "rota sample resume 'recheck worker'")
	s.count(permalink.Quality, "#awaiting tbody tr", 1)
	s.has(findingPage("patched"), "#timeline", "found a critical defect")
	s.has(permalink.Findings, "tbody .tag", "Verification overturned")
	s.equal("incidents", s.texts(permalink.Incidents, "tbody .tag"), "Past its deadline", "Closed")
	s.has(permalink.Incidents, "tbody", "2026-03-30", "2 days ago", "No guard, which is a gap")
	s.has(permalink.Home, "main", "Quarantined", "Past its deadline", "Suspended", "Verification overturned")
}

func TestTwentyWaiversAreNotFlagged(t *testing.T) {
	w := governanceWithProblems("Words.")
	w.Ledger = slices.DeleteFunc(w.Ledger, func(l *rules.Line) bool { return l.Fingerprint == "late" })
	w.Evidence["RR-7"].ClosedBefore = nil
	w.Forge("RR-7")
	buildWithProvenance(t, w).count(permalink.Waivers, "#rules .tag", 0)
}

func TestAQuarantinedScopeIsNeverGreen(t *testing.T) {
	w := governanceWithProblems("A secret.")
	w.SignOff(sample.Reviewer, sample.Reviewer, "web/a.js", rules.Signoff{ScopeID: "repo:web"})
	s := buildWithProvenance(t, w)
	s.has(findingPage("elsewhere"), ".notice", "Quarantined")
	for _, public := range []bool{false, true} {
		s.rebuild(generator.Options{Public: public}).requireValid()
		s.has(permalink.Scope("repo:web"), ".notice", "Quarantined")
		s.has("runs/RR-2.html", ".notice", "Quarantined")
		s.count(permalink.Scope("repo:web"), ".lead .k-fresh, .lead .k-pass", 0)
		s.count(permalink.Scope("repo:api"), ".notice", 0)
		for badge, green := range map[string]bool{
			permalink.CoverageBadge: false, permalink.ScopeBadge("repo:web"): false, permalink.SignoffBadge("repo:web"): false,
			permalink.ScopeBadge("repo:api"): true, permalink.SignoffBadge("repo:api"): true,
		} {
			if text := s.files[badge+".json"]; text == "" || strings.Contains(text, "green") != green {
				t.Errorf("%s is %s", badge, text)
			}
		}
	}
	for file, text := range s.files {
		if slices.Contains(s.governancePages()[:7], file) || strings.Contains(text, "A secret.") || strings.Contains(text, "@example.org") {
			t.Errorf("the public site's %s shows a private governance record", file)
		}
	}
}

func TestASiteWithoutGovernanceRecordsHasNoPagesForThem(t *testing.T) {
	for _, file := range slices.Sorted(maps.Keys(build(t, sample.Reorganized()).files)) {
		if slices.Contains(governanceSections, file) || strings.Contains(file, "signoffs") {
			t.Error(file)
		}
	}
}
