package report

import (
	"bytes"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/rules"
)

var _ = define("eslint", parseESLint)

// The rules of the messages that ESLint gives none.
const (
	eslintParseError      = "parse-error"
	eslintUnusedDirective = "unused-directive"
	eslintOther           = "eslint"
)

type (
	eslintReport struct {
		Results  []eslintFile `json:"results"`
		Metadata struct {
			Rules map[string]loose[eslintRule] `json:"rulesMeta"`
		} `json:"metadata"`
		Runs jsontext.Value `json:"runs"`
	}
	eslintFile struct {
		Path       string          `json:"filePath"`
		Messages   []eslintMessage `json:"messages"`
		Suppressed []eslintMessage `json:"suppressedMessages"` // by a comment, or by eslint-suppressions.json
	}
	eslintMessage struct {
		Rule     string `json:"ruleId"`
		Text     string `json:"message"`
		Line     int    `json:"line"`
		Severity int    `json:"severity"` // 1 for a warning, 2 for an error
		Fatal    bool   `json:"fatal"`
	}
	eslintRule struct {
		Type looseText `json:"type"`
		Docs struct {
			Description looseText `json:"description"`
			URL         looseText `json:"url"`
		} `json:"docs"`
	}
)

// parseESLint reads what the formatters json and json-with-metadata write.
func parseESLint(text []byte) (Report, error) {
	var given eslintReport
	var into any = &given
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
		into = &given.Results
	}
	switch err := decodeJSON(text, into); {
	case err != nil:
		return Report{}, err
	case given.Runs != nil: // A workspace may have replaced the preset's command when the preset still read SARIF.
		return parseSARIF(text)
	case given.Results == nil:
		return Report{}, errors.New("it has no list of results")
	}
	var report Report
	for _, file := range given.Results {
		if file.Path == "" {
			return Report{}, errors.New("a result has no filePath")
		}
		report.Findings = append(report.Findings, given.findings(file.Path, file.Messages)...)
		report.Suppressed = append(report.Suppressed, given.findings(file.Path, file.Suppressed)...)
	}
	for id, rule := range given.Metadata.Rules {
		report.describeRule(id, rules.RuleText{Summary: string(rule.value.Docs.Description), URL: string(rule.value.Docs.URL)})
	}
	return report, nil
}

func (r eslintReport) findings(path string, messages []eslintMessage) (findings []Finding) {
	for _, m := range messages {
		f := Finding{Title: m.Text, Rule: m.Rule, Places: at(path, m.Line), Severity: rules.P2}
		switch {
		case m.Fatal:
			f.Rule = eslintParseError
		case m.Rule != "":
		case strings.HasPrefix(m.Text, "File ignored "): // It says this only of a file that it was given by name.
			continue
		case strings.HasPrefix(m.Text, "Unused "):
			f.Rule = eslintUnusedDirective
		default:
			f.Rule = eslintOther
		}
		if m.Severity == 1 || r.Metadata.Rules[m.Rule].value.Type == "layout" {
			f.Severity = rules.P3
		}
		findings = append(findings, f)
	}
	return findings
}
