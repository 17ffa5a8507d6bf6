package generator_test

import (
	"testing"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
)

func TestSlowTheMainPagesWorkInFirefoxFromDisk(t *testing.T) {
	s := build(t, longRun())
	firefox, base := browser.OpenFirefox(t), s.onDisk()

	firefox.Resize(390)
	charts := 0
	for _, page := range []string{
		permalink.Home, permalink.Findings, permalink.Rules, permalink.Files, permalink.Owners, permalink.Trends, permalink.Runs,
		permalink.Scopes, permalink.More, permalink.Scope("repo:api"), permalink.Rule("lint", "L1"), permalink.Owner("api team"),
		permalink.Run("RR-4"), findingPage("regressed"),
	} {
		firefox.Visit(base + page)
		firefox.Await(count(".opener"), "1")
		firefox.Await(phoneFaults, "")
		if s.page(page).Find(`script[src*="echarts"]`).Length() > 0 {
			charts++
			firefox.Await(count(".interactive svg path")+" > 0", "true")
		}
	}
	if _, bundled := s.files["assets/echarts/echarts.common.min.js"]; bundled && charts == 0 {
		t.Error("no page had an interactive chart")
	}

	firefox.Resize(1280)
	firefox.Visit(base + "findings.html?state=open&severity=P1")
	firefox.Await(rowStatus, "1 of 609 rows")
	firefox.Await(focusOn("[name=severity]"), "true")
	firefox.Press(browser.FirefoxEnter)
	firefox.Await(`document.activeElement.value`, "P1")
	firefox.Press(browser.FirefoxDown + browser.FirefoxDown + " " + browser.FirefoxEscape)
	firefox.Await(titles+" + location.search", "A test fails,"+hostile+"?state=open&severity=P1&severity=P3")
	firefox.Await(focusOn(".download"), "true")
	firefox.Press(browser.FirefoxEnter)
	s.requireCSV(firefox.Take("findings.csv"), func(cells map[string]string) bool { return cells["severity"] != "P2" })

	firefox.Visit(base + "runs/RR-7.html?new.sort=severity#" + rules.FindingID("many-0"))
	firefox.Await(targetOnScreen, rules.FindingID("many-0"))

	firefox.Press("/many-5" + browser.FirefoxDown)
	firefox.Await(count("dialog a"), "30")
	firefox.Press(browser.FirefoxDown + "99")
	firefox.Await(textOf("dialog [role=status]"), "1 result.")
	firefox.Press(browser.FirefoxEnter)
	firefox.Await(`document.readyState + " " + location.href`, "complete "+base+findingPage("many-599"))
}
