package generator_test

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv/browser"
)

func TestSlowAPortfolioSortsFiltersAndSearches(t *testing.T) {
	s := portfolioOf(t, acme, usualMembers(t)...)
	tab := s.tab()
	const names = `[...document.querySelectorAll("#projects tbody .name > a")].map(a => a.textContent).join(" ")`
	for _, base := range s.bases() {
		tab.Visit(base + "index.html")
		focus(tab, "#projects [name=group]")
		tab.Press(kb.Enter)
		tab.Await(count(".choices input"), "3")
		tab.Press(kb.Enter)
		tab.Await(names, "story clean")
		for key, want := range map[string]string{
			"-open": "story halted deps new clean", "coverage": "halted new story deps clean", "reviews": "halted story new deps clean",
			"last-run": "halted deps clean story new", "-trend": "story halted deps new clean",
		} {
			tab.Visit(base + "index.html?projects.sort=" + key)
			tab.Await(names, want)
		}

		// The top's search goes across projects, and a project's own stays within it.
		tab.Press("/a hole")
		tab.Await(count("dialog a[href*='/halted/findings/F-']"), "1")
		tab.Visit(base + "story/runs/RR-1.html")
		tab.Press("/RR-4")
		tab.Await(`document.querySelector("dialog a")?.href`, base+"story/runs/RR-4.html")
	}

	for _, page := range []string{"index.html", permalink.SharedRule("CVE-2026-1"), permalink.Owner("api team")} {
		from, _ := url.Parse(s.onDisk() + page)
		texts := s.texts(page, "a.count")
		for i, href := range s.attributes(page, "a.count", "href") {
			to, _ := from.Parse(href)
			tab.Visit("about:blank")
			tab.Visit(to.String())
			table := "table[data-name]"
			if to.Fragment != "" {
				table = "#" + to.Fragment + " " + table
			}
			n, _ := strconv.Atoi(texts[i])
			tab.Await(fmt.Sprintf("/* %s */ document.querySelector(`%s:not([aria-busy])`)?.tBodies[0].rows.length", href, table), fmt.Sprint(n))
		}
	}
}

func TestSlowAFilterKeepsTheOrderOfALongListOfFindings(t *testing.T) {
	var worst []sample.Finding
	for i := range 200 { // These fill the list's own page.
		worst = append(worst, scanned("a", strconv.Itoa(i)))
	}
	s := portfolioOf(t, acme, memberOf(t, "bad", oneRun(20, "", worst...)), memberOf(t, "story", sample.Story()))
	tab := s.tab()
	tab.Visit(s.onDisk() + "findings.html?project=story")
	tab.Await(`[...document.querySelectorAll("td.severity")].map(cell => cell.textContent).join(" ")`, "P1"+strings.Repeat(" P2", 7))
}

func TestSlowAPortfolioIsAccessibleAndFitsAPhone(t *testing.T) {
	wide := strings.Repeat("W", 60)
	members := append(usualMembers(t), memberOf(t, wide+"/"+wide, storyOf(wide)), memberOf(t, "broken", nil))
	s := portfolioOf(t, generator.PortfolioOptions{Title: wide}, members...)
	tab := s.tab()
	check := func(pages ...string) {
		for _, page := range pages {
			tab.Visit(s.onDisk() + page)
			requireAccessible(t, tab, page)
			tab.Do(chromedp.EmulateViewport(390, 800))
			for _, fault := range browser.Evaluate[[]string](tab, phoneFaults) {
				t.Errorf("%s: %s", page, fault)
			}
		}
	}
	check("index.html", "findings.html", "rules.html", "owners.html", permalink.SharedRule("L1"), permalink.Owner("api team"), "broken/index.html", "story/runs.html")
	s.republish(generator.PortfolioOptions{Title: "Acme", Public: true}, members...)
	check("index.html")
}
