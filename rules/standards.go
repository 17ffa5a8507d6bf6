package rules

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// Standards is standards/cases.yaml: each review rule (a control), with its source and
// its fixtures. Its format is loose, so that the audit can say what a row is missing.
type Standards struct {
	Format   int        `json:"format,omitzero"`
	Controls []string   `json:"controls"`
	Rules    []Standard `json:"rules"`
}

// A Standard is the row of one control.
type Standard struct {
	ID      string   `json:"id"`
	Check   string   `json:"check,omitzero"`   // that enforces it
	Finding string   `json:"finding,omitzero"` // the rule that the check reports; "" for any
	At      string   `json:"at,omitzero"`      // where its fixtures are tried
	Guards  []string `json:"guards,omitzero"`  // findings, by id or fingerprint
	Source  *Source  `json:"source,omitzero"`
	Cases   []Case   `json:"cases"`
}

// Reports says whether a finding of this rule is the one that the row expects.
// As in rota.yaml, the part after the rule's last dot also matches.
//
// Deprecated: For rota's own use.
func (s Standard) Reports(rule string) bool {
	return s.Finding == "" || rule == s.Finding || strings.HasSuffix(rule, "."+s.Finding)
}

// A Source is the published text that a control comes from.
type Source struct {
	Name    string `json:"name,omitzero"`
	URL     string `json:"url,omitzero"`
	Version string `json:"version,omitzero"`
	Date    string `json:"date,omitzero"`
	Status  string `json:"status,omitzero"`
}

// Allowed reports whether the source is served over HTTPS by one of the hosts, not a subdomain.
//
// Deprecated: For rota's own use.
func (s Source) Allowed(hosts []string) bool {
	address, err := url.Parse(s.URL)
	return err == nil && address.Scheme == "https" && address.User == nil && address.Host != "" &&
		slices.ContainsFunc(hosts, func(host string) bool { return strings.EqualFold(host, address.Host) })
}

// A Case is a fixture, and the result that the check should give.
type Case struct {
	Kind    CaseKind `json:"kind,omitzero"`
	Expect  Result   `json:"expect,omitzero"`
	Assert  string   `json:"assert,omitzero"`
	Fixture string   `json:"fixture,omitzero"`
}

// Path returns the fixture's path below standards/, in normal form.
func (c Case) Path() string { return path.Clean(strings.ReplaceAll(c.Fixture, `\`, "/")) }

// CaseKind says whether a fixture follows a control or breaks it.
type CaseKind string

// The kinds of case.
const (
	Positive CaseKind = "positive" // follows the control
	Negative CaseKind = "negative" // breaks it
)

// Expects returns the result that a working check gives a fixture of this kind, or "".
//
// Deprecated: For rota's own use.
func (k CaseKind) Expects() Result { return map[CaseKind]Result{Positive: Pass, Negative: Fail}[k] }

// A Fixture is an example file below standards/, on which a check is tried.
type Fixture struct {
	Content []byte
	Text    string // the content, with its encoding and line ends normalised
}

// A Trial is one fixture, tried in one scope.
type Trial struct {
	Scope    string   `json:"scope_id"`
	Kind     CaseKind `json:"kind"`
	Fixture  string   `json:"fixture"`
	At       string   `json:"at"`     // where it was put
	Result   Result   `json:"result"` // fail if the check reported the row's finding
	Evidence string   `json:"evidence,omitzero"`
}

// Holds reports whether the check did as the case expects.
func (t Trial) Holds() bool { return t.Result == t.Kind.Expects() }

// A StandardProof is the result of trying a standard's check on its fixtures.
type StandardProof struct {
	ID     string   `json:"id"`
	Check  string   `json:"check,omitzero"`
	Guards []string `json:"guards,omitzero"`
	Trials []Trial  `json:"trials"`
}

// Holds reports whether the fixtures were tried, and all came out as expected.
func (s StandardProof) Holds() bool {
	return len(s.Trials) > 0 && !slices.ContainsFunc(s.Trials, func(t Trial) bool { return !t.Holds() })
}
