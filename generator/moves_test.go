package generator_test

import (
	"strings"
	"testing"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
)

func rowOf(fingerprint string) string { return "#" + rules.FindingID(fingerprint) }

func TestAMovedFindingKeepsItsPageAndItsHistory(t *testing.T) {
	s, moved := build(t, sample.Reorganized()), findingPage("moved")
	s.requireValid()
	s.equal("its status", s.texts(moved, ".lead"), "Present Baseline In repo:web.")
	s.equal("its timeline", s.texts(moved, "#timeline tbody tr"),
		"2026-03-16 to now Present RR-4 onwards",
		"2026-03-16 Still open RR-4 Moved from scope repo:api to repo:web.",
		"2026-03-09 Gone, unexplained RR-3",
		"2026-03-02 New RR-1 Part of the scope's baseline")
	s.has(permalink.Scope("repo:web"), "#findings tbody tr", "The moved finding L1 web/main.go:10 baseline", "2026-03-02")
	s.count(permalink.Findings, "tbody tr", 9)
	s.has(findingPage("missed"), "#why", "RR-5 took it over from another scope, and did not see it.", "rota run repo:core --settle")

	s.has("runs/RR-4.html", "h1, #moved", "2 findings fixed, 1 moved", "The moved finding", "Moved from scope repo:api.")
	s.has("runs/RR-3.html", rowOf("moved"), "Gone, unexplained", "It has since moved to repo:web, in RR-4.")
	s.count("runs/RR-3.html", "#follow-ups", 0)
}

func TestTheOldScopeOffersNoTaskAndCountsNothing(t *testing.T) {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint"), sample.Folder("web", "lint")))
	w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint("gone")})
	doubted := w.Evidence[w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint("new")}).ID]
	doubted.Unsettled = map[string]rules.Unsettled{"gone": {Doubt: rules.Moved, Detail: "To web."}}
	w.Wait(2)
	w.Run("repo:web", sample.Report{Manual: true, Seen: sample.LintIn("web", "gone", "new"), TakeOver: sample.From("repo:api", "gone", "new")})
	s := build(t, w)
	s.count("runs/RR-2.html", "#arrived .moved, #moved .moved", 2)
	s.count("runs/RR-2.html", ".copy, #follow-ups, .doubt p:not(.moved)", 0)
	s.has(permalink.Scope("repo:api"), "#findings", "Nothing is open.")

	for _, public := range []bool{false, true} {
		s.rebuild(generator.Options{Public: public})
		s.has("index.html", "#open", "Present 2", "Gone, unconfirmed 0")
		s.has("index.html", "#findings-over-time tbody tr", "2026-03-03 1 1 0", "2026-03-04 2 0 0")
		for badge, want := range map[string]string{"badges/findings": "2: 2 present", permalink.ScopeBadge("repo:api"): "0 open"} {
			if !strings.Contains(s.files[badge+".json"], want) {
				t.Errorf("%s does not say %q", badge, want)
			}
		}
	}
}

func TestARenamedScopeHasNoSecondBaseline(t *testing.T) {
	s := build(t, sample.Reorganized())
	s.has("runs/RR-5.html", "#arrived", "The mended finding", "Moved from scope repo:api.")
	s.equal("what it took over", s.texts("runs/RR-5.html", "#moved tbody .tag"), "Still open", "Not checked")
	for _, public := range []bool{false, true} {
		s.rebuild(generator.Options{Public: public})
		s.equal("the verdict", s.texts("runs/RR-5.html", "h1, .lead"),
			"1 reopened finding, 2 moved", "Taken over In total it leaves 3 open: 2 present, 0 gone and unconfirmed, 1 not checked.")
		s.has("index.html", "#recent", "1 new, 1 reopened, 2 fixed", "7 in a baseline, 1 newly reported")
		s.has("runs.html", "tbody tr", "RR-5 Taken over 2026-03-23 repo:core – 1 – – 2 – 1")
		s.has(permalink.Scope("repo:core"), "#history tbody tr", "RR-5 1 0 1 0 0 1 0")
		s.has("scopes.html", "#weeks tbody tr", "repo:core 3")
		s.count("index.html", "#attention .k-retired, #attention .k-warn", 0)
		if feed := s.files[permalink.Feed]; !strings.Contains(feed, "2 moved. In total it leaves 3 open") {
			t.Error(feed)
		}
	}
}

func TestNewlyReportedFindingsAreNotCountedAsNew(t *testing.T) {
	s := build(t, sample.Reorganized())
	s.has("runs/RR-6.html", "h1, #counts", "1 new finding, 1 newly reported", "New 1", "Newly reported 1")
	s.equal("its label", s.texts("runs/RR-6.html", rowOf("stricter")+" .finding .term"), "newly reported")
	s.count("runs/RR-6.html", rowOf("fresh")+" .finding .term", 0)
	s.has(findingPage("stricter"), ".lead, #why, #timeline", "Present Newly reported", "because its check changed", "RR-6 Newly reported:")
	s.has(permalink.Scope("repo:web"), "#history tr", "Still open Newly reported New", "RR-6 1 1 1 0 0 0 1 0")
}

func TestNoFileQuotesASecretThatWasRecordedEarlier(t *testing.T) {
	w := sample.Reorganized()
	w.Config = &rules.Config{Checks: map[string]rules.CheckConfig{"lint": {Use: "ruff", Secret: true}}}
	s := build(t, w)
	s.has(findingPage("moved"), "h1, #about", "Possible secret", "L1", "web/main.go:10")
	for file, text := range s.files {
		if strings.Contains(text, "The moved finding") || strings.Contains(text, "The deleted finding") {
			t.Errorf("%s has a title", file)
		}
	}
}
