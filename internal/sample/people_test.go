package sample_test

import (
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
)

// The example's people, as its reviewers.yaml lists them.
const (
	maintainer  = "maintainer@example.org"
	securityRev = "security@example.org"
	docsRev     = "docs@example.org"
	developer   = "developer@example.org"
	model       = "review model"
)

// examplePeople records what people did in the example's last weeks.
type examplePeople struct {
	*sample.Workspace
	checklist rules.ChecklistPin
}

func (w *examplePeople) week(n int) {
	switch n {
	case 41:
		w.SignOff(securityRev, securityRev, "api/alerts.go", rules.Signoff{ScopeID: "repo:api", Checklist: &w.checklist})
		w.SignOff(maintainer, maintainer, "forecast/harmonics.go", rules.Signoff{ScopeID: "repo:forecast"})
		w.SignOff(maintainer, maintainer, "importer/fetch.go", rules.Signoff{ScopeID: "repo:importer"})
	case 43:
		w.shortenTokens()
		w.SignOff(docsRev, "an old laptop", "docs/start.md", rules.Signoff{ScopeID: "repo:docs"})
	case 45:
		sample.Add(w.Workspace, &rules.Incident{Act: w.Header("uptime monitor"), ScopeID: "repo:forecast", Level: rules.S1, Note: "Heights below chart datum were shown as above it for two days."})
	case 46:
		id := sample.RecordsOf[*rules.Incident](w.Workspace)[0].ID
		sample.Add(w.Workspace, &rules.Postmortem{Act: w.Header(maintainer), Incident: id, Cause: "No test had a negative height.", Guard: "datum-sign"})
		w.SignOff(maintainer, maintainer, "forecast/harmonics.go", rules.Signoff{ScopeID: "repo:forecast"})
	case 48:
		w.cacheStations()
		w.SignOff(docsRev, docsRev, "docs/start.md", rules.Signoff{ScopeID: "repo:docs", Verdict: rules.AskForCorrection, Findings: []rules.ReviewFinding{
			{Severity: rules.P1, Path: "docs/start.md", Line: 31, Text: "The times in the first table are not in the harbour's zone."},
		}})
	case 50:
		for i, id := range w.Draw(16, 350).Strata[0].Drawn[:14] {
			defect, note := rules.NoDefect, ""
			if i == 4 {
				defect, note = rules.Minor, "The fix is right, but has no test."
			}
			w.Judge(maintainer, id, defect, note)
		}
	case 51:
		sample.Add(w.Workspace, &rules.Incident{Act: w.Header(developer), ScopeID: "page:/alerts", Level: rules.S2, Note: "Alerts for one harbour arrived an hour late."})
		w.OpenChange(developer, "datum-page", "The page on datums explains chart datum.", "docs/datums.md")
		w.OpenChange(developer, "alert-quiet-hours", "No alert is sent at night, unless it is a storm surge.", "api/alerts.go")
	}
}

func sendBack(path, text string) rules.ChangeReview {
	return rules.ChangeReview{Verdict: rules.AskForCorrection, Findings: []rules.ReviewFinding{{Severity: rules.P1, Path: path, Line: 48, Text: text}}}
}

func (w *examplePeople) shortenTokens() {
	p := w.OpenChange(developer, "short-tokens", "A sign-in link works once, and for 15 minutes.", "api/auth/link.go", "api/auth/link_test.go")
	w.ReviewChange(p, model, rules.ChangeReview{Verdict: rules.Approve, Early: true})
	w.ReviewChange(p, model, sendBack("api/auth/link.go", "Two requests at once can both use the link."))
	p = w.Revise(p)
	w.ReviewChange(p, model, rules.ChangeReview{Verdict: rules.Approve, Unverified: []string{"That mail scanners do not use up the link."}})
	w.ReviewChange(p, securityRev, rules.ChangeReview{Verdict: rules.Approve, Lenses: []string{"security"}})
}

func (w *examplePeople) cacheStations() {
	p := w.OpenChange("coding agent", "shared-cache", "The importer and the API share one station cache.", "api/cache.go", "importer/cache.go")
	w.ReviewChange(p, model, sendBack("importer/cache.go", "A reader can see a half-written station."))
	w.ReviewChange(w.Revise(p), model, sendBack("api/cache.go", "The new lock is held across a fetch."))
	sample.Add(w.Workspace, &rules.ChangeDecision{Act: w.Header(maintainer), Change: p.ID, Route: "deferred", Note: "It waits for the new station store."})
}
