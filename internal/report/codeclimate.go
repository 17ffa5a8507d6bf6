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
		Location    struct {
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
	var report Report
	for _, issue := range issues {
		if issue.Description == "" && issue.Check == "" {
			return Report{}, errors.New("an issue has no description and no check_name")
		}
		where := issue.Location
		report.Findings = append(report.Findings, Finding{
			Title:    strings.TrimPrefix(issue.Description, issue.Check+": "),
			Rule:     issue.Check,
			Places:   at(where.Path, cmp.Or(where.Lines.Begin, where.Positions.Begin.Line)),
			Severity: severity(issue.Severity),

			ToolFingerprint: string(issue.Fingerprint),
		})
	}
	return report, nil
}
