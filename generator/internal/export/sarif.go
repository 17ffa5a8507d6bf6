package export

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// The parts of SARIF 2.1.0 that rota writes. They include all that GitHub's code scanning requires.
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
		Automation struct {
			ID string `json:"id"`
		} `json:"automationDetails,omitzero"`
		Results []*sarifResult `json:"results"`
	}
	sarifRule struct {
		ID    string    `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
		URL   string    `json:"helpUri,omitempty"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       string          `json:"ruleId"`
		Kind         string          `json:"kind"`
		Level        string          `json:"level"`
		Message      sarifText       `json:"message"`
		Locations    []sarifLocation `json:"locations"`
		Fingerprints struct {
			ID     string `json:"rotaFinding/v1"`
			GitHub string `json:"primaryLocationLineHash"` // the only one that GitHub reads
		} `json:"partialFingerprints"`
		Page       string          `json:"hostedViewerUri,omitempty"`
		Properties sarifProperties `json:"properties"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
		Message sarifText `json:"message,omitzero"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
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

// GitHub rejects a file that has a run with more results.
const maxResults = 25_000

// resultBytes is room for a usual result in the file.
const resultBytes = 1200

var levels = map[rules.Severity]string{rules.P0: "error", rules.P1: "error", rules.P2: "warning", rules.P3: "note", "": "warning"}

// Paths say where things are. The first two are from the top of the repository.
type Paths struct {
	Folder  string // at which the paths of findings start
	Catalog string // the file that stands in for a finding that has none
	BaseURL string // where the site is published; may be ""
}

// SARIF writes the findings that nothing has closed. One that is gone stays in,
// or whoever reads the file would take it for fixed.
func SARIF(out *bytes.Buffer, h *audit.History, paths Paths) error {
	var results []*sarifResult
	for _, f := range h.Findings() {
		if now := status.Of(h, f); now.Open() {
			results = append(results, resultOf(h, f, now, paths))
		}
	}
	out.Grow(len(results) * resultBytes) // Growing step by step would allocate about four times the file's size.
	return writeJSON(out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", runsOf(results, h.RuleText)})
}

// ruleTexts is [audit.History.RuleText].
type ruleTexts func(check, rule string) rules.RuleText

// runsOf returns one run, if that can hold the results. Otherwise it divides them by the last
// hex digit of their ids, so that each stays in its run from one upload to the next.
func runsOf(results []*sarifResult, textOf ruleTexts) (runs []sarifRun) {
	if len(results) <= maxResults {
		return []sarifRun{runOf(results, textOf)}
	}
	byDigit := map[string][]*sarifResult{}
	for _, result := range results {
		digit := result.Fingerprints.ID[len(result.Fingerprints.ID)-1:]
		byDigit[digit] = append(byDigit[digit], result)
	}
	for _, digit := range slices.Sorted(maps.Keys(byDigit)) {
		run := runOf(byDigit[digit], textOf)
		run.Automation.ID = "rota/" + digit + "/" // The runs of one upload need different categories.
		runs = append(runs, run)
	}
	return runs
}

func runOf(results []*sarifResult, textOf ruleTexts) sarifRun {
	run := sarifRun{Results: results}
	driver := &run.Tool.Driver
	driver.Name = "rota"
	listed := map[string]bool{}
	for _, result := range results {
		if !listed[result.RuleID] {
			check := result.Properties.Check
			driver.Rules = append(driver.Rules, ruleOf(result.RuleID, check).with(textOf(check, result.RuleID)))
			listed[result.RuleID] = true
		}
	}
	return run
}

// with returns a rule with all that its check has said of it. A description is never given as Markdown, so that it stays text.
func (r sarifRule) with(text rules.RuleText) sarifRule {
	if text.Summary != "" {
		r.Short, r.Full = literal(text.Summary), literal(text.Summary)
	}
	if text.Description != "" {
		r.Help = literal(text.Description)
	}
	r.URL = text.URL
	return r
}

// messageOf returns all that is on record of what is wrong, and of how to fix it.
func messageOf(step *audit.Step) string {
	d := step.Details
	message := cmp.Or(d.Message, words.Title(step))
	if d.Description != "" {
		message += "\n\n" + d.Description
	}
	if d.Suggestion != "" {
		message += "\n\nSuggestion: " + d.Suggestion
	}
	return message
}

// ruleOf describes a rule by its id and its check, for lack of more. A
// finding's title would not do: it is about one place, and would change as findings are fixed.
func ruleOf(id, check string) sarifRule {
	name := phrase.Clip(id, 200) // A description may have 1,024 characters, with its escapes.
	short, source := name, "a review"
	if check != "" {
		source = "the check " + check
	}
	if check != "" && check != id {
		short += " (" + check + ")"
	}
	return sarifRule{
		ID:    id,
		Short: literal(short),
		Full:  literal(name + ", as reported by " + source + ". A finding stays open until a fix is verified or a person closes it."),
		Help: literal("Look up " + name + " in the documentation of " + source + ". After a fix, use rota run --settle on the scope. " +
			"If no fix is needed, use rota close."),
	}
}

func resultOf(h *audit.History, f *audit.Finding, now status.Status, paths Paths) *sarifResult {
	owner := h.Config().Scopes[f.Scope.ID].Owner
	last, details := f.Last(), f.Last().Details
	result := &sarifResult{
		RuleID: cmp.Or(details.Rule, last.Check, "finding"), Kind: "fail", Level: levels[details.Severity],
		Message: literal(messageOf(last)), Locations: []sarifLocation{locationOf(f, paths)},
		Properties: sarifProperties{words.Status(now), details.Severity, f.Scope.ID, owner, last.Check, last.Review.RunID},
	}
	if now.State != status.Present {
		// SARIF's "open" means too little is known to decide, and takes no level.
		result.Kind, result.Level = "open", "none"
	}
	result.Fingerprints.ID = f.ID
	result.Fingerprints.GitHub = strings.TrimPrefix(f.ID, "F-") + ":1"
	if paths.BaseURL != "" {
		result.Page = permalink.Under(paths.BaseURL, permalink.Finding(f.ID))
	}
	return result
}

// locationOf puts a finding with no file in the repository on the catalog. GitHub would not
// show it otherwise, and would open a new alert if the path changed from run to run.
func locationOf(f *audit.Finding, paths Paths) (at sarifLocation) {
	details := f.Last().Details
	own := path.Clean(strings.ReplaceAll(details.Path, `\`, "/"))
	file, line := path.Join(paths.Folder, own), max(details.Line, 1)
	if own == "." || path.IsAbs(own) || strings.Contains(details.Path, "://") || !fs.ValidPath(file) {
		file, line = paths.Catalog, 1
		at.Message = literal("This finding has no file. It is in the scope " + f.Scope.ID + ".")
	}
	at.Physical.Artifact.URI = (&url.URL{Path: file}).String()
	at.Physical.Region = sarifRegion{line, 1, line, 1} // Columns are not recorded, so this is the start of the line.
	return at
}

var (
	noPlaceholders = strings.NewReplacer("{", "{{", "}", "}}")
	noLinks        = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

// literal escapes what SARIF would read in a message as a placeholder or a link.
func literal(text string) sarifText {
	if strings.Contains(text, "](") {
		text = noLinks.Replace(text)
	}
	return sarifText{noPlaceholders.Replace(text)}
}
