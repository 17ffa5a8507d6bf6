package report

import (
	"cmp"
	"errors"
	"strings"
)

// parseCodeClimate reads the list that GitLab calls a code quality report.
func parseCodeClimate(text []byte) (Report, error) {
	var issues []struct {
		Check       string    `json:"check_name"`
		Description string    `json:"description"`
		Severity    string    `json:"severity"`
		Fingerprint looseText `json:"fingerprint"`
		Content     loose[struct {
			Body string `json:"body"` // Markdown
		}] `json:"content"`
		Location struct {
			Path  string `json:"path"`
			Lines struct {
				Begin int `json:"begin"`
			} `json:"lines"`
			Positions struct {
				Begin struct {
					Line int `json:"line"`
				} `json:"begin"`
			} `json:"positions"`
		} `json:"location"`
	}
	if err := decodeJSON(text, &issues); err != nil {
		return Report{}, err
	}
	if issues == nil {
		return Report{}, errors.New("it must be a list")
	}
	// The content explains the rule, unless it differs from one of the rule's issues to the next.
	bodies, varies := map[string]string{}, map[string]bool{}
	for _, issue := range issues {
		earlier, repeated := bodies[issue.Check]
		bodies[issue.Check] = issue.Content.value.Body
		varies[issue.Check] = varies[issue.Check] || repeated && earlier != bodies[issue.Check]
	}
	var report Report
	for _, issue := range issues {
		if issue.Description == "" && issue.Check == "" {
			return Report{}, errors.New("an issue has no description and no check_name")
		}
		where := issue.Location
		finding := Finding{
			Title:    strings.TrimPrefix(issue.Description, issue.Check+": "),
			Rule:     issue.Check,
			Places:   at(where.Path, cmp.Or(where.Lines.Begin, where.Positions.Begin.Line)),
			Severity: severity(issue.Severity),

			ToolFingerprint: string(issue.Fingerprint),
		}
		if body := issue.Content.value.Body; body != "" && varies[issue.Check] {
			finding.Message = finding.Title + "\n\n" + body
		}
		report.Findings = append(report.Findings, finding)
	}
	for check, body := range bodies {
		if !varies[check] {
			report.describeRule(check, ruleText("", body, ""))
		}
	}
	return report, nil
}
