package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

const csvColumns = "id status open severity title rule path line check scope owner first_listed last_listed last_run fingerprint page"

// CSV writes every finding, in the order that runs first listed them.
func CSV(out *bytes.Buffer, h *audit.History) error {
	w := csv.NewWriter(out)
	_ = w.Write(strings.Fields(csvColumns)) // w keeps its first error, for w.Error.
	for _, f := range h.Findings() {
		now := status.Of(h, f)
		last := f.Last()
		line := ""
		if last.Details.Line > 0 {
			line = strconv.Itoa(last.Details.Line)
		}
		row := []string{
			f.ID, words.Status(now), strconv.FormatBool(now.Open()), string(last.Details.Severity), last.Details.Title,
			last.Details.Rule, last.Details.Path, line, last.Check, f.Scope.ID, h.Config().Scopes[f.Scope.ID].Owner,
			words.Date(f.Steps[0].Review.ReviewedAt.UTC()), words.Date(last.Review.ReviewedAt.UTC()), last.Review.RunID,
			f.Fingerprint, permalink.Under(h.Config().BaseURL, permalink.Finding(f.ID)),
		}
		for i, cell := range row {
			first, _ := utf8.DecodeRuneInString(cell)
			if !unicode.IsLetter(first) && !unicode.IsDigit(first) || strings.ContainsAny(cell, ";\t\r\n") {
				row[i] = formula.ReplaceAllString(cell, "$1'$2")
			}
		}
		_ = w.Write(row)
	}
	w.Flush()
	return w.Error()
}

// formula matches what a spreadsheet could read as the start of a formula: at the
// start of a cell, or after a semicolon, tab or line break, where it may split the
// cell. An apostrophe in front keeps it as text.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[-=+@＝＋－＠])`)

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
	driver := &run.Tool.Driver
	driver.Name = "rota"
	listed := map[string]bool{}
	for _, f := range h.Findings() {
		now := status.Of(h, f)
		if !now.Open() {
			continue
		}
		result := resultOf(h, f, now)
		if !listed[result.RuleID] {
			driver.Rules = append(driver.Rules, sarifRule{result.RuleID})
			listed[result.RuleID] = true
		}
		run.Results = append(run.Results, result)
	}
	return writeJSON(out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func resultOf(h *audit.History, f *audit.Finding, now status.Status) sarifResult {
	owner := h.Config().Scopes[f.Scope.ID].Owner
	last, details := f.Last(), f.Last().Details
	result := sarifResult{
		RuleID: cmp.Or(details.Rule, last.Check, "finding"), Kind: "fail", Level: levels[details.Severity],
		Properties: sarifProperties{words.Status(now), details.Severity, f.Scope.ID, owner, last.Check, last.Review.RunID},
	}
	if now.State != status.Present {
		// SARIF's "open" means too little is known to decide, and takes no level.
		result.Kind, result.Level = "open", "none"
	}
	result.Message.Text = literal(words.Title(last))
	result.Fingerprints.ID = f.ID
	if base := h.Config().BaseURL; base != "" {
		result.Page = permalink.Under(base, permalink.Finding(f.ID))
	}
	if details.Path != "" {
		var at sarifLocation
		at.Physical.Artifact.URI = (&url.URL{Path: details.Path}).String()
		at.Physical.Region.StartLine = details.Line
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
