package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// Config is rota.yaml. Every field is optional.
type Config struct {
	Format  int                    `json:"format,omitzero"`
	Title   string                 `json:"title,omitzero"`
	RepoURL string                 `json:"repo_url,omitzero"`
	BaseURL string                 `json:"base_url,omitzero"`
	Checks  map[string]CheckConfig `json:"checks,omitzero"`
	Scopes  map[string]ScopeConfig `json:"scopes,omitzero"`

	SourceHosts []string `json:"source_hosts,omitzero"` // that a standard may cite

	Risk    []RiskRule `json:"risk,omitzero"`
	Waivers *Waivers   `json:"waivers,omitzero"`

	Snippets  bool             `json:"snippets,omitzero"`  // a finding's page shows its code
	Deadlines map[Severity]int `json:"deadlines,omitzero"` // the days after which an open finding is late
}

// ScopeConfig is what rota.yaml adds to a scope of the catalog.
type ScopeConfig struct {
	Owner string `json:"owner,omitzero"`
	Files string `json:"files,omitzero"` // for a scope whose selector is not a glob
}

// CheckConfig says how a check is run and how its report is read. A nil or
// empty field was not given.
type CheckConfig struct {
	Use          string              `json:"use,omitzero"`
	Run          []string            `json:"run,omitzero"`
	Files        string              `json:"files,omitzero"`
	Format       string              `json:"format,omitzero"`
	Stream       string              `json:"stream,omitzero"`
	Version      []string            `json:"version,omitzero"`
	Config       []string            `json:"config,omitzero"`
	ExitCodes    []int               `json:"exit_codes,omitzero"`
	BrokenRules  []string            `json:"broken_rules,omitzero"`
	BrokenOutput []string            `json:"broken_output,omitzero"`
	ExpectOutput []string            `json:"expect_output,omitzero"`
	NoTestsOK    *bool               `json:"no_tests_ok,omitzero"`
	Setup        []string            `json:"setup,omitzero"`
	Timeout      string              `json:"timeout,omitzero"`
	Severity     map[string]Severity `json:"severity,omitzero"`
	Repeatable   *bool               `json:"repeatable,omitzero"`

	PathsFrom          string   `json:"paths_from,omitzero"`
	IgnoreSuppressions []string `json:"ignore_suppressions,omitzero"`
	Secret             bool     `json:"secret,omitzero"`
	SecretRules        []string `json:"secret_rules,omitzero"`
	PerFile            *bool    `json:"per_file,omitzero"`
	Args               []string `json:"args,omitzero"`
	Dir                string   `json:"dir,omitzero"`
	Env                []string `json:"env,omitzero"`
	Exclude            []string `json:"exclude,omitzero"` // selectors of files that it does not read
}

// Selector returns the glob of a scope's files. It is "" for a page or a video
// segment that has no files in rota.yaml.
func (c Config) Selector(scope Scope) string {
	if files := c.Scopes[scope.ID].Files; files != "" {
		return files
	}
	if scope.Kind == SitePage || scope.Kind == VideoSegment {
		return ""
	}
	return scope.Selector
}

// Waivers limits the decisions that close a finding without a fix. A nil Waivers
// limits none.
type Waivers struct {
	MaxDays int      `json:"max_days,omitzero"`
	Never   []string `json:"never,omitempty"` // globs of rules
}

// forbids reports whether a rule is under waivers.never.
func (w *Waivers) forbids(rule string) bool {
	// A rule is not a path, so a star also matches its slashes.
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	return w != nil && rule != "" && slices.ContainsFunc(w.Never, func(glob string) bool {
		return glob == rule || doublestar.MatchUnvalidated(flat(glob), flat(rule))
	})
}

// NeedExpiry reports whether wont_fix and false_positive must have an until.
//
// Deprecated: For rota's own use.
func (w *Waivers) NeedExpiry() bool { return w != nil && w.MaxDays > 0 }

// Refuses says why a decision on a finding of this rule is not allowed, or returns "".
//
// Deprecated: For rota's own use.
func (w *Waivers) Refuses(decision *Line, rule string, register *Register) (refusal Refusal, why string) {
	at := decision.At.UTC()
	switch {
	case w.forbids(rule) && decision.Reason == WontFix:
		return NotWaivable, fmt.Sprintf("rota.yaml lists %s under waivers.never, so it cannot be closed as wont_fix; fix it", rule)
	case w.forbids(rule) && !register.Maintainer(decision.By, at):
		const format = "rota.yaml lists %s under waivers.never, and %q is not a maintainer in reviewers.yaml; ask a maintainer to close it"
		return NotWaivable, fmt.Sprintf(format, rule, decision.By)
	case !w.NeedExpiry() || decision.Reason == Duplicate || decision.Reason == RuleRetired:
	case decision.Until.IsZero() || Days(at, decision.Until.End()) > w.MaxDays:
		const format = "rota.yaml allows a waiver of %d days at most; close it with an --until no later than %s"
		return WaiverTooLong, fmt.Sprintf(format, w.MaxDays, at.AddDate(0, 0, w.MaxDays).Format(time.DateOnly))
	}
	return "", ""
}
