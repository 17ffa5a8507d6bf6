package rules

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
