package export

import (
	"bytes"
	"cmp"
	"net/url"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// The parts of SARIF 2.1.0 that rota writes.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID string `json:"id"`
	}
	sarifResult struct {
		RuleID  string `json:"ruleId"`
		Kind    string `json:"kind"`
		Level   string `json:"level"`
		Message struct {
			Text string `json:"text"`
		} `json:"message"`
		Locations    []sarifLocation `json:"locations,omitempty"`
		Fingerprints struct {
			ID string `json:"rotaFinding/v1"`
		} `json:"partialFingerprints"`
		Page       string          `json:"hostedViewerUri,omitempty"`
		Properties sarifProperties `json:"properties"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
	sarifProperties struct {
		Status   string         `json:"status"`
		Severity rules.Severity `json:"severity,omitempty"`
		Scope    string         `json:"scope"`
		Owner    string         `json:"owner,omitempty"`
		Check    string         `json:"check,omitempty"`
		Run      string         `json:"run"`
	}
)

var levels = map[rules.Severity]string{rules.P0: "error", rules.P1: "error", rules.P2: "warning", rules.P3: "note", "": "warning"}

// SARIF writes the findings that nothing has closed. One that is gone stays in,
// or whoever reads the file would take it for fixed.
func SARIF(out *bytes.Buffer, h *audit.History) error {
	var run sarifRun
	driver, listed := &run.Tool.Driver, map[string]bool{}
	driver.Name = "rota"
	for _, f := range h.Findings() {
		if !status.Of(h, f).Open() {
			continue
		}
		result := resultOf(h, f)
		if !listed[result.RuleID] {
			driver.Rules, listed[result.RuleID] = append(driver.Rules, sarifRule{result.RuleID}), true
		}
		run.Results = append(run.Results, result)
	}
	return writeJSON(out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func resultOf(h *audit.History, f *audit.Finding) sarifResult {
	last, details := f.Last(), f.Last().Details
	result := sarifResult{
		RuleID: cmp.Or(details.Rule, last.Check, "finding"), Kind: "fail", Level: levels[details.Severity],
		Properties: sarifProperties{words.Status(status.Of(h, f)), details.Severity, f.Scope.ID, h.Config().Scopes[f.Scope.ID].Owner, last.Check, last.Review.RunID},
	}
	if status.Of(h, f).State != status.Present {
		// SARIF's "open" means too little is known to decide, and takes no level.
		result.Kind, result.Level = "open", "none"
	}
	result.Message.Text, result.Fingerprints.ID = literal(words.Title(last)), f.ID
	if base := h.Config().BaseURL; base != "" {
		result.Page = permalink.Under(base, permalink.Finding(f.ID))
	}
	if details.Path != "" {
		var at sarifLocation
		at.Physical.Artifact.URI, at.Physical.Region.StartLine = (&url.URL{Path: details.Path}).String(), details.Line
		result.Locations = []sarifLocation{at}
	}
	return result
}

var (
	noPlaceholders = strings.NewReplacer("{", "{{", "}", "}}")
	noLinks        = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

// literal escapes what SARIF would read in a message as a placeholder or a link.
func literal(text string) string {
	if strings.Contains(text, "](") {
		text = noLinks.Replace(text)
	}
	return noPlaceholders.Replace(text)
}
