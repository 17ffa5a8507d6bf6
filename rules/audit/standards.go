package audit

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rota/rota/rules"
)

// A placed value is a part of standards/cases.yaml, and where it is.
type placed[T any] struct {
	at    spot
	value T
}

// A control is an id, with the rows and the other controls that repeat it.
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

var missingCatalog = rule[rules.File[rules.Standards]]{
	Rule{"missing-catalog", Block, "Where there is a standards folder, its cases.yaml lists at least one control."},
	func(p *pass, f rules.File[rules.Standards]) {
		switch {
		case !f.Present():
			p.report(spot{file: "standards/cases.yaml", line: 1}, "is missing; write it, or remove the standards folder")
		case f.Valid() != nil && len(f.Record.Controls) == 0:
			p.report(spotOf(f).at("controls"), "lists nothing; name the controls, or remove the standards folder")
		}
	},
}

var missingRuleCase = rule[placed[control]]{
	Rule{"missing-rule-case", Block, "Each control has a row under rules."},
	func(p *pass, c placed[control]) {
		if c.value.rows == 0 {
			p.report(c.at, "is %q, which has no row under rules; add one", c.value.id)
		}
	},
}

var duplicateRule = rule[placed[control]]{
	Rule{"duplicate-rule", Block, "No control is listed twice, or has two rows."},
	func(p *pass, c placed[control]) {
		if c.value.first != "" {
			p.report(c.at, "is %q, as %s is; keep one", c.value.id, c.value.first)
		}
	},
}

var missingSource = rule[placed[rules.Standard]]{
	Rule{"missing-source", Block, "Each row names its source."},
	func(p *pass, row placed[rules.Standard]) {
		if source := row.value.Source; source == nil || blank(source.Name) {
			p.report(row.at.at("source"), "names nothing; give the name, url, version, date and status of the text that %s comes from", row.value.ID)
		}
	},
}

func sourceGives(id, field, advice string, text func(rules.Source) string) rule[placed[rules.Source]] {
	return rule[placed[rules.Source]]{
		Rule{id, Block, "Each source gives its " + field + "."},
		func(p *pass, source placed[rules.Source]) {
			if blank(text(source.value)) {
				p.report(source.at.at("%s", field), "is not given; %s", advice)
			}
		},
	}
}

var sourceRules = []rule[placed[rules.Source]]{
	sourceGives("missing-version", "version", "say which edition was read", func(s rules.Source) string { return s.Version }),
	sourceGives("missing-source-url", "url", "say where it is published", func(s rules.Source) string { return s.URL }),
	{
		Rule{"missing-source-date", Block, "Each source gives its date."},
		func(p *pass, source placed[rules.Source]) {
			if _, err := rules.ParseTime(source.value.Date); err != nil {
				p.report(source.at.at("date"), "is %.40q; give the day of that edition, such as 2026-03-09", source.value.Date)
			}
		},
	},
	{
		Rule{"withdrawn-source", Block, "Each source has the status current."},
		func(p *pass, source placed[rules.Source]) {
			if source.value.Status != "current" {
				p.report(source.at.at("status"), "is %.40q, not current; cite the edition that is in force", source.value.Status)
			}
		},
	},
	{
		Rule{"source-url-not-allowlisted", Block, "Each source is at an HTTPS address, on a host that source_hosts in rota.yaml lists exactly."},
		func(p *pass, source placed[rules.Source]) {
			switch config := p.records.Config; {
			case blank(source.value.URL), config.Present() && config.Valid() == nil:
				p.decide(notApplied)
			case !config.Present() || !source.value.Allowed(config.Record.SourceHosts):
				p.report(source.at.at("url"), "is %.200q; it must start with https://, on a host that source_hosts in rota.yaml lists", source.value.URL)
			}
		},
	},
}

func hasCase(kind rules.CaseKind, does string) rule[placed[rules.Standard]] {
	return rule[placed[rules.Standard]]{
		Rule{"missing-" + string(kind) + "-case", Block, "Each row has a " + string(kind) + " case: a fixture that " + does + " the control."},
		func(p *pass, row placed[rules.Standard]) {
			if !slices.ContainsFunc(row.value.Cases, func(c rules.Case) bool { return c.Kind == kind }) {
				p.report(row.at.at("cases"), "has no %s case; add a fixture that %s %s", kind, does, row.value.ID)
			}
		},
	}
}

var rowRules = []rule[placed[rules.Standard]]{hasCase(rules.Positive, "keeps to"), hasCase(rules.Negative, "breaks")}

var caseRules = []rule[placed[fixtureCase]]{
	{
		Rule{"bad-case-kind", Block, "Each case is positive or negative."},
		func(p *pass, c placed[fixtureCase]) {
			if c.value.Kind.Expects() == "" {
				p.report(c.at.at("kind"), "is %.40q, but must be positive or negative", c.value.Kind)
			}
		},
	},
	{
		Rule{"verdict-mismatch", Block, "A positive case expects pass, and a negative one fail."},
		func(p *pass, c placed[fixtureCase]) {
			if want := c.value.Kind.Expects(); want != "" && c.value.Expect != want {
				p.report(c.at.at("expect"), "is %.40q, but a %s case expects %s", c.value.Expect, c.value.Kind, want)
			}
		},
	},
	{
		Rule{"missing-assert", Block, "Each case says what it shows."},
		func(p *pass, c placed[fixtureCase]) {
			if blank(c.value.Assert) {
				p.report(c.at.at("assert"), "is not given; say in a line what the fixture shows")
			}
		},
	},
	{
		Rule{"missing-fixture", Block, "Each fixture is a regular file below the standards folder, and is not empty."},
		func(p *pass, c placed[fixtureCase]) {
			if c.value.file == nil {
				p.report(c.at.at("fixture"), "is %.200q, but must be the path, from standards/, of a regular file below it that is not empty", c.value.Fixture)
			}
		},
	},
	{
		Rule{"fixture-not-bound-to-rule", Block, "Each fixture contains the id of its row."},
		func(p *pass, c placed[fixtureCase]) {
			if c.value.file != nil && !mentions(c.value.file.Text, c.value.rule) {
				p.report(c.at.at("fixture"), "is %q, which does not contain %s; name it there in a comment", c.value.Fixture, c.value.rule)
			}
		},
	},
	{
		Rule{"fixture-reused", Block, "Each fixture serves one case."},
		func(p *pass, c placed[fixtureCase]) {
			if c.value.samePath != "" {
				p.report(c.at.at("fixture"), "is %q, which %s uses too; give each case its own", c.value.Fixture, c.value.samePath)
			}
		},
	},
	{
		Rule{"fixture-not-distinct", Block, "No two fixtures have the same content."},
		func(p *pass, c placed[fixtureCase]) {
			if c.value.samePath == "" && c.value.sameContent != "" {
				p.report(c.at.at("fixture"), "is %q, a copy of the fixture of %s; make it show its own case", c.value.Fixture, c.value.sameContent)
			}
		},
	},
}

// mentions reports whether text has the id, and not just a longer one.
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

func standardsManual() []Rule {
	return slices.Concat([]Rule{missingCatalog.Rule, missingRuleCase.Rule, duplicateRule.Rule, missingSource.Rule}, manual(sourceRules), manual(rowRules), manual(caseRules))
}

// firsts remembers the field that first had each value.
type firsts map[string]string

// claim returns the field that had the value before, or "".
func (f firsts) claim(value string, at spot) string {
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
	rows, ids, paths, contents := map[string]int{}, firsts{}, firsts{}, firsts{}
	for i, standard := range file.Record.Rules {
		row := placed[rules.Standard]{spotOf(file).at("rules[%d]", i), standard}
		rows[standard.ID]++
		duplicateRule.apply(a, placed[control]{row.at.at("id"), control{id: standard.ID, first: ids.claim(standard.ID, row.at.at("id"))}})
		if missingSource.apply(a, row); standard.Source != nil && *standard.Source != (rules.Source{}) {
			applyAll(a, sourceRules, placed[rules.Source]{row.at.at("source"), *standard.Source})
		}
		applyAll(a, rowRules, row)
		for j, given := range standard.Cases {
			at, c := row.at.at("cases[%d]", j), fixtureCase{Case: given, rule: standard.ID}
			if fixture := a.records.Fixtures[given.Path()]; fixture.Text != "" {
				c.file, c.samePath, c.sameContent = &fixture, paths.claim(given.Path(), at), contents.claim(fixture.Text, at)
			}
			applyAll(a, caseRules, placed[fixtureCase]{at, c})
		}
	}
	clear(ids)
	for i, id := range file.Record.Controls {
		at := spotOf(file).at("controls[%d]", i)
		c := placed[control]{at, control{id, rows[id], ids.claim(id, at)}}
		missingRuleCase.apply(a, c)
		duplicateRule.apply(a, c)
	}
}
