package audit

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rota/rota/rules"
)

// A located value is a part of a file, with its location.
type located[T any] struct {
	at    location
	value T
}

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
	file                  *rules.Fixture // nil if it is missing
	samePath, sameContent string
}

var missingCatalog = newRule("missing-catalog", Block, "If there is a standards folder, its cases.yaml lists at least one control.",
	func(p *pass, f rules.File[rules.Standards]) {
		switch {
		case !f.Present():
			p.report(location{file: "standards/cases.yaml", line: 1}, "is missing; write it, or remove the standards folder")
		case f.Valid() != nil && len(f.Record.Controls) == 0:
			p.report(locationOf(f).at("controls"), "lists nothing; name the controls, or remove the standards folder")
		}
	})

var missingRuleCase = newRule("missing-rule-case", Block, "Each control has a row under rules.",
	func(p *pass, c located[control]) {
		if c.value.rows == 0 {
			p.report(c.at, "is %q, which has no row under rules; add one", c.value.id)
		}
	})

var duplicateRule = newRule("duplicate-rule", Block, "No control is listed twice, or has two rows.",
	func(p *pass, c located[control]) {
		if c.value.first != "" {
			p.report(c.at, "is %q, the same as %s; keep one", c.value.id, c.value.first)
		}
	})

var missingSource = newRule("missing-source", Block, "Each row names its source.",
	func(p *pass, row located[rules.Standard]) {
		if source := row.value.Source; source == nil || blank(source.Name) {
			p.report(row.at.at("source"), "is missing; give the name, url, version, date and status of the text that %s comes from",
				row.value.ID)
		}
	})

func sourceGives(id, field, advice string, text func(rules.Source) string) rule[located[rules.Source]] {
	return newRule(id, Block, "Each source gives its "+field+".",
		func(p *pass, source located[rules.Source]) {
			if blank(text(source.value)) {
				p.report(source.at.at("%s", field), "is missing; %s", advice)
			}
		})
}

var sourceRules = []rule[located[rules.Source]]{
	sourceGives("missing-version", "version", "say which edition was read", func(s rules.Source) string { return s.Version }),
	sourceGives("missing-source-url", "url", "say where it is published", func(s rules.Source) string { return s.URL }),
	newRule("missing-source-date", Block, "Each source gives its date.",
		func(p *pass, source located[rules.Source]) {
			if _, err := rules.ParseTime(source.value.Date); err != nil {
				p.report(source.at.at("date"), "is %.40q; give the day of that edition, such as 2026-03-09", source.value.Date)
			}
		}),
	newRule("withdrawn-source", Block, "Each source has the status current.",
		func(p *pass, source located[rules.Source]) {
			if source.value.Status != "current" {
				p.report(source.at.at("status"), "is %.40q, not current; cite the current edition", source.value.Status)
			}
		}),
	newRule("source-url-not-allowlisted", Block,
		"Each source is at an HTTPS address, on a host that source_hosts in rota.yaml lists exactly.",
		func(p *pass, source located[rules.Source]) {
			switch config := p.records.Config; {
			case blank(source.value.URL), config.Present() && config.Valid() == nil:
				p.decide(notApplied)
			case !config.Present() || !source.value.Allowed(config.Record.SourceHosts):
				p.report(source.at.at("url"), "is %.200q; it must start with https://, on a host that source_hosts in rota.yaml lists",
					source.value.URL)
			}
		}),
}

func hasCase(kind rules.CaseKind, does string) rule[located[rules.Standard]] {
	return newRule("missing-"+string(kind)+"-case", Block, "Each row has a "+string(kind)+" case: a fixture that "+does+" the control.",
		func(p *pass, row located[rules.Standard]) {
			if !slices.ContainsFunc(row.value.Cases, func(c rules.Case) bool { return c.Kind == kind }) {
				p.report(row.at.at("cases"), "has no %s case; add a fixture that %s %s", kind, does, row.value.ID)
			}
		})
}

var rowRules = []rule[located[rules.Standard]]{hasCase(rules.Positive, "follows"), hasCase(rules.Negative, "breaks")}

var caseRules = []rule[located[fixtureCase]]{
	newRule("bad-case-kind", Block, "Each case is positive or negative.",
		func(p *pass, c located[fixtureCase]) {
			if c.value.Kind.Expects() == "" {
				p.report(c.at.at("kind"), "is %.40q, but must be positive or negative", c.value.Kind)
			}
		}),
	newRule("verdict-mismatch", Block, "A positive case expects pass, and a negative one fail.",
		func(p *pass, c located[fixtureCase]) {
			if want := c.value.Kind.Expects(); want != "" && c.value.Expect != want {
				p.report(c.at.at("expect"), "is %.40q, but a %s case expects %s", c.value.Expect, c.value.Kind, want)
			}
		}),
	newRule("missing-assert", Block, "Each case says what it shows.",
		func(p *pass, c located[fixtureCase]) {
			if blank(c.value.Assert) {
				p.report(c.at.at("assert"), "is missing; say in a line what the fixture shows")
			}
		}),
	newRule("missing-fixture", Block, "Each fixture is a regular file below the standards folder, and is not empty.",
		func(p *pass, c located[fixtureCase]) {
			if c.value.file == nil {
				p.report(c.at.at("fixture"), "is %.200q, but must be the relative path of a non-empty regular file in standards/",
					c.value.Fixture)
			}
		}),
	newRule("fixture-not-bound-to-rule", Block, "Each fixture contains the id of its row.",
		func(p *pass, c located[fixtureCase]) {
			if c.value.file != nil && !mentions(c.value.file.Text, c.value.rule) {
				p.report(c.at.at("fixture"), "is %q, which does not contain %s; name it there in a comment", c.value.Fixture, c.value.rule)
			}
		}),
	newRule("fixture-reused", Block, "Each fixture is used by only one case.",
		func(p *pass, c located[fixtureCase]) {
			if c.value.samePath != "" {
				p.report(c.at.at("fixture"), "is %q, which %s uses too; give each case its own", c.value.Fixture, c.value.samePath)
			}
		}),
	newRule("fixture-not-distinct", Block, "No two fixtures have the same content.",
		func(p *pass, c located[fixtureCase]) {
			if c.value.samePath == "" && c.value.sameContent != "" {
				p.report(c.at.at("fixture"), "is %q, a copy of the fixture of %s; make it show its own case",
					c.value.Fixture, c.value.sameContent)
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

func standardsRules() []Rule {
	first := []Rule{missingCatalog.Rule, missingRuleCase.Rule, duplicateRule.Rule, missingSource.Rule}
	return slices.Concat(first, describeAll(sourceRules), describeAll(rowRules), describeAll(caseRules))
}

// firstUses remembers the field that first had each value.
type firstUses map[string]string

// claim returns the field that had the value before, or "".
func (f firstUses) claim(value string, at location) string {
	first := f[value]
	if first == "" {
		f[value] = at.field
	}
	return first
}

func (a *auditor) checkStandards() {
	file := a.records.Standards
	if a.records.Fixtures == nil {
		return
	}
	missingCatalog.apply(a, file)
	if file.Valid() == nil {
		return
	}
	rows, ids, paths, contents := map[string]int{}, firstUses{}, firstUses{}, firstUses{}
	for i, standard := range file.Record.Rules {
		row := located[rules.Standard]{locationOf(file).at("rules[%d]", i), standard}
		rows[standard.ID]++
		idAt := row.at.at("id")
		duplicateRule.apply(a, located[control]{idAt, control{id: standard.ID, first: ids.claim(standard.ID, idAt)}})
		missingSource.apply(a, row)
		if standard.Source != nil && *standard.Source != (rules.Source{}) {
			applyAll(a, sourceRules, located[rules.Source]{row.at.at("source"), *standard.Source})
		}
		applyAll(a, rowRules, row)
		for j, given := range standard.Cases {
			at, c := row.at.at("cases[%d]", j), fixtureCase{Case: given, rule: standard.ID}
			if fixture := a.records.Fixtures[given.Path()]; fixture.Text != "" {
				c.file = &fixture
				c.samePath, c.sameContent = paths.claim(given.Path(), at), contents.claim(fixture.Text, at)
			}
			applyAll(a, caseRules, located[fixtureCase]{at, c})
		}
	}
	clear(ids)
	for i, id := range file.Record.Controls {
		at := locationOf(file).at("controls[%d]", i)
		c := located[control]{at, control{id, rows[id], ids.claim(id, at)}}
		missingRuleCase.apply(a, c)
		duplicateRule.apply(a, c)
	}
}
