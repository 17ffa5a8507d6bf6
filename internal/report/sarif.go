package report

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/rules"
)

// The parts of SARIF 2.1.0 that rota reads. An index is a pointer, because an
// absent one does not mean the first.
type (
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name            string      `json:"name"`
				Version         string      `json:"version"`
				SemanticVersion string      `json:"semanticVersion"`
				Rules           []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation        `json:"invocations"`
		Bases       map[string]sarifArtifact `json:"originalUriBaseIds"`
		Artifacts   []struct {
			Location sarifArtifact `json:"location"`
		} `json:"artifacts"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID       string                  `json:"id"`
		Messages map[string]sarifMessage `json:"messageStrings"`
		Default  struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
		Properties struct {
			Score jsontext.Value `json:"security-severity"` // CVSS, in quotes or not
		} `json:"properties"`
	}
	sarifInvocation struct {
		Successful    *bool         `json:"executionSuccessful"`
		Execution     []sarifResult `json:"toolExecutionNotifications"`
		Configuration []sarifResult `json:"toolConfigurationNotifications"`
	}
	sarifResult struct {
		RuleID    string `json:"ruleId"`
		RuleIndex *int   `json:"ruleIndex"`
		Rule      struct {
			ID string `json:"id"`
		} `json:"rule"`
		Kind      string       `json:"kind"`
		Level     string       `json:"level"`
		Baseline  string       `json:"baselineState"`
		Message   sarifMessage `json:"message"`
		Locations []struct {
			Physical struct {
				Artifact sarifArtifact `json:"artifactLocation"`
				Region   struct {
					StartLine int `json:"startLine"`
				} `json:"region"`
			} `json:"physicalLocation"`
		} `json:"locations"`
		Suppressions []sarifSuppression `json:"suppressions"`
	}
	sarifSuppression struct {
		Status string `json:"status"`
	}
	sarifMessage struct {
		Text      string   `json:"text"`
		ID        string   `json:"id"`
		Arguments []string `json:"arguments"`
	}
	sarifArtifact struct {
		URI   string `json:"uri"`
		Base  string `json:"uriBaseId"`
		Index *int   `json:"index"`
	}
)

func parseSARIF(text []byte) (Report, error) {
	var log struct {
		Runs []sarifRun `json:"runs"`
	}
	if err := decodeJSON(text, &log); err != nil {
		return Report{}, err
	}
	if len(log.Runs) == 0 {
		return Report{}, errors.New("it has no runs")
	}
	var report Report
	for _, run := range log.Runs {
		driver := run.Tool.Driver
		if version := cmp.Or(driver.Version, driver.SemanticVersion); version != "" {
			report.Version = cmp.Or(report.Version, strings.TrimSpace(driver.Name+" "+version))
		}
		report.Failure = cmp.Or(report.Failure, run.failure())
		byID := map[string]sarifRule{}
		for _, rule := range driver.Rules {
			byID[rule.ID] = rule
		}
		for _, result := range run.Results {
			if !result.isFinding() {
				continue
			}
			id := cmp.Or(result.RuleID, result.Rule.ID, element(driver.Rules, result.RuleIndex).ID)
			report.Findings = append(report.Findings, Finding{
				Title:    result.Message.text(byID[id]),
				Rule:     id,
				Places:   run.places(result),
				Severity: byID[id].severity(result.Level),
			})
		}
	}
	return report, nil
}

func (run sarifRun) failure() string {
	successful := false
	for _, invocation := range run.Invocations {
		for _, note := range slices.Concat(invocation.Execution, invocation.Configuration) {
			if note.Level != "error" {
				continue
			}
			if places := run.places(note); places != nil {
				return places[0].Path + ": " + note.Message.Text
			}
			return cmp.Or(note.Message.Text, "the report says that the tool had an error")
		}
		if invocation.Successful != nil {
			successful = *invocation.Successful
			if !successful {
				return "the report says that the run was not successful"
			}
		}
	}
	// SARIF leaves results out when a tool could not start, but staticcheck also
	// does so when it finds nothing.
	if run.Results == nil && !successful {
		return "the report has no list of results"
	}
	return ""
}

func (r sarifResult) isFinding() bool {
	switch r.Kind {
	case "pass", "notApplicable", "informational":
		return false
	}
	notAccepted := func(s sarifSuppression) bool { return s.Status == "underReview" || s.Status == "rejected" }
	return r.Baseline != "absent" && (len(r.Suppressions) == 0 || slices.ContainsFunc(r.Suppressions, notAccepted))
}

// places reads a result's URI as percent-encoded, and then as the plain path
// that some tools write there.
func (run sarifRun) places(r sarifResult) []Place {
	if len(r.Locations) == 0 {
		return nil
	}
	location := r.Locations[0].Physical
	artifact := location.Artifact
	if artifact.URI == "" {
		artifact = element(run.Artifacts, artifact.Index).Location
	}
	uri := artifact.URI
	if uri == "" {
		return nil
	}
	const maxBases = 8 // bases can form a loop
	for range maxBases {
		artifact = run.Bases[artifact.Base]
		if artifact.URI == "" || strings.HasPrefix(uri, "/") || strings.Contains(uri, ":/") {
			break
		}
		uri = strings.TrimSuffix(artifact.URI, "/") + "/" + uri
	}
	uri = strings.TrimPrefix(strings.TrimPrefix(uri, "file://"), "file:")
	places := at(uri, location.Region.StartLine)
	if path, err := url.PathUnescape(uri); err == nil && path != uri {
		return append(at(path, location.Region.StartLine), places...)
	}
	return places
}

func (m sarifMessage) text(rule sarifRule) string {
	text := cmp.Or(m.Text, rule.Messages[m.ID].Text)
	if len(m.Arguments) == 0 {
		return text
	}
	pairs := []string{"{{", "{", "}}", "}"}
	for i, argument := range m.Arguments {
		pairs = append(pairs, "{"+strconv.Itoa(i)+"}", argument)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func (rule sarifRule) severity(level string) rules.Severity {
	const high = 7 // on the CVSS scale
	if score, _ := strconv.ParseFloat(strings.Trim(string(rule.Properties.Score), `"`), 64); score >= high {
		return rules.P1
	}
	return severity(cmp.Or(level, rule.Default.Level))
}

func element[T any](list []T, index *int) (none T) {
	if index == nil || *index < 0 || *index >= len(list) {
		return none
	}
	return list[*index]
}
