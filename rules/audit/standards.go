package audit

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rota/rota/rules"
)

// A control is the id of a standard, with its number of rows.
type control struct {
	id    string
	rows  int
	first string // the field that had the id before, or ""
}

// A fixtureCase is a case, with the first cases to use its file and its content.
type fixtureCase struct {
	rules.Case
	rule                  string
	text                  string // of its fixture; "" if that is missing
	samePath, sameContent string
}

var missingCatalog = newRule("missing-catalog", Block, "If there is a standards folder, its cases.yaml lists at least one control.",
	func(p *pass, f rules.File[rules.Standards]) {
		switch {
		case !f.Present():
			p.report(location{file: "standards/cases.yaml", line: 1}, "is missing; write it, or remove the standards folder")
		case f.Valid() != nil && len(f.Record.Controls) == 0:
			p.report(p.at("controls"), "lists nothing; name the controls, or remove the standards folder")
		}
	})

var missingRuleCase = newRule("missing-rule-case", Block, "Each control has a row under rules.",
	func(p *pass, c control) {
		if c.rows == 0 {
			p.report(p.location, "is %q, which has no row under rules; add one", c.id)
		}
	})

var duplicateRule = newRule("duplicate-rule", Block, "No control is listed twice, or has two rows.",
	func(p *pass, c control) {
		if c.first != "" {
			p.report(p.location, "is %q, the same as %s; keep one", c.id, c.first)
		}
	})

var missingSource = newRule("missing-source", Block, "Each row names its source.",
	func(p *pass, row rules.Standard) {
		if source := row.Source; source == nil || blank(source.Name) {
			p.report(p.at("source"), "is missing; give the name, url, version, date and status of the text that %s comes from", row.ID)
		}
	})

func sourceGives(id, field, advice string, text func(rules.Source) string) rule[rules.Source] {
	return newRule(id, Block, "Each source gives its "+field+".",
		func(p *pass, source rules.Source) {
			if blank(text(source)) {
				p.report(p.at("%s", field), "is missing; %s", advice)
			}
		})
}

var sourceRules = []rule[rules.Source]{
	sourceGives("missing-version", "version", "say which edition was read", func(s rules.Source) string { return s.Version }),
	sourceGives("missing-source-url", "url", "say where it is published", func(s rules.Source) string { return s.URL }),
	newRule("missing-source-date", Block, "Each source gives its date.",
		func(p *pass, source rules.Source) {
			if _, err := rules.ParseTime(source.Date); err != nil {
				p.report(p.at("date"), "is %.40q; give the day of that edition, such as 2026-03-09", source.Date)
			}
		}),
	newRule("withdrawn-source", Block, "Each source has the status current.",
		func(p *pass, source rules.Source) {
			if source.Status != "current" {
				p.report(p.at("status"), "is %.40q, not current; cite the current edition", source.Status)
			}
		}),
	newRule("source-url-not-allowlisted", Block,
		"Each source is at an HTTPS address, on a host that source_hosts in rota.yaml lists exactly.",
		func(p *pass, source rules.Source) {
			switch config := p.records.Config; {
			case blank(source.URL), config.Present() && config.Valid() == nil:
				p.decide(notApplied)
			case !config.Present() || !source.Allowed(config.Record.SourceHosts):
				p.report(p.at("url"), "is %.200q; it must start with https://, on a host that source_hosts in rota.yaml lists", source.URL)
			}
		}),
}

func hasCase(kind rules.CaseKind, does string) rule[rules.Standard] {
	return newRule("missing-"+string(kind)+"-case", Block, "Each row has a "+string(kind)+" case: a fixture that "+does+" the control.",
		func(p *pass, row rules.Standard) {
			if !slices.ContainsFunc(row.Cases, func(c rules.Case) bool { return c.Kind == kind }) {
				p.report(p.at("cases"), "has no %s case; add a fixture that %s %s", kind, does, row.ID)
			}
		})
}

var rowRules = []rule[rules.Standard]{hasCase(rules.Positive, "follows"), hasCase(rules.Negative, "breaks")}

var caseRules = []rule[fixtureCase]{
	newRule("bad-case-kind", Block, "Each case is positive or negative.",
		func(p *pass, c fixtureCase) {
			if c.Kind.Expects() == "" {
				p.report(p.at("kind"), "is %.40q, but must be positive or negative", c.Kind)
			}
		}),
	newRule("verdict-mismatch", Block, "A positive case expects pass, and a negative one fail.",
		func(p *pass, c fixtureCase) {
			if want := c.Kind.Expects(); want != "" && c.Expect != want {
				p.report(p.at("expect"), "is %.40q, but a %s case expects %s", c.Expect, c.Kind, want)
			}
		}),
	newRule("missing-assert", Block, "Each case says what it shows.",
		func(p *pass, c fixtureCase) {
			if blank(c.Assert) {
				p.report(p.at("assert"), "is missing; say in a line what the fixture shows")
			}
		}),
	newRule("missing-fixture", Block, "Each fixture is a regular file below the standards folder, and is not empty.",
		func(p *pass, c fixtureCase) {
			if c.text == "" {
				p.report(p.at("fixture"), "is %.200q, but must be the relative path of a non-empty regular file in standards/", c.Fixture)
			}
		}),
	newRule("fixture-not-bound-to-rule", Block, "Each fixture contains the id of its row.",
		func(p *pass, c fixtureCase) {
			if c.text != "" && !mentions(c.text, c.rule) {
				p.report(p.at("fixture"), "is %q, which does not contain %s; name it there in a comment", c.Fixture, c.rule)
			}
		}),
	newRule("fixture-reused", Block, "Each fixture is used by only one case.",
		func(p *pass, c fixtureCase) {
			if c.samePath != "" {
				p.report(p.at("fixture"), "is %q, which %s uses too; give each case its own", c.Fixture, c.samePath)
			}
		}),
	newRule("fixture-not-distinct", Block, "No two fixtures have the same content.",
		func(p *pass, c fixtureCase) {
			if c.samePath == "" && c.sameContent != "" {
				p.report(p.at("fixture"), "is %q, a copy of the fixture of %s; make it show its own case", c.Fixture, c.sameContent)
			}
		}),
}

// mentions reports whether text contains the id as a whole word.
func mentions(text, id string) bool {
	joins := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	parts := strings.Split(text, id)
	for i := 1; i < len(parts); i++ {
		if !joins(utf8.DecodeLastRuneInString(parts[i-1])) && !joins(utf8.DecodeRuneInString(parts[i])) {
			return true
		}
	}
	return false
}

func (a *auditor) checkStandards() {
	file := a.records.Standards
	if a.records.Fixtures == nil {
		return
	}
	missingCatalog.apply(a, locationOf(file), file)
	if file.Valid() == nil {
		return
	}
	rows, ids, paths, contents := map[string]int{}, idSet{}, idSet{}, idSet{}
	for i, row := range file.Record.Rules {
		at := locationOf(file).at("rules[%d]", i)
		rows[row.ID]++
		duplicateRule.apply(a, at.at("id"), control{id: row.ID, first: ids.add(row.ID, at.at("id")).field})
		missingSource.apply(a, at, row)
		if row.Source != nil && *row.Source != (rules.Source{}) {
			applyAll(a, sourceRules, at.at("source"), *row.Source)
		}
		applyAll(a, rowRules, at, row)
		for j, given := range row.Cases {
			at, c := at.at("cases[%d]", j), fixtureCase{Case: given, rule: row.ID, text: a.records.Fixtures[given.Path()].Text}
			if c.text != "" {
				c.samePath, c.sameContent = paths.add(given.Path(), at).field, contents.add(c.text, at).field
			}
			applyAll(a, caseRules, at, c)
		}
	}
	clear(ids)
	for i, id := range file.Record.Controls {
		at := locationOf(file).at("controls[%d]", i)
		applyAll(a, []rule[control]{missingRuleCase, duplicateRule}, at, control{id, rows[id], ids.add(id, at).field})
	}
}
