package rules

import (
	"fmt"
	"slices"
)

// A RiskLevel rates a change on one dimension of risk. The empty level means low.
type RiskLevel string

// The risk levels.
const (
	Low    RiskLevel = "low"
	Medium RiskLevel = "medium"
	High   RiskLevel = "high"
)

// RiskLevels returns the levels, lowest first.
//
// Deprecated: For rota's own use.
func RiskLevels() []RiskLevel { return []RiskLevel{Low, Medium, High} }

// Dimensions holds a risk level for each kind of risk.
type Dimensions struct {
	BlastRadius   RiskLevel `json:"blast_radius,omitzero"`
	Concurrency   RiskLevel `json:"concurrency,omitzero"`
	SecurityData  RiskLevel `json:"security_data,omitzero"`
	Boundary      RiskLevel `json:"boundary,omitzero"`
	Novelty       RiskLevel `json:"novelty,omitzero"`
	Observability RiskLevel `json:"observability,omitzero"`
}

// DimensionNames returns the names of the dimensions.
//
// Deprecated: For rota's own use.
func DimensionNames() []string {
	return []string{"blast_radius", "concurrency", "security_data", "boundary", "novelty", "observability"}
}

// Of returns the level of one of the [DimensionNames].
//
// Deprecated: For rota's own use.
func (d *Dimensions) Of(name string) *RiskLevel {
	levels := [...]*RiskLevel{&d.BlastRadius, &d.Concurrency, &d.SecurityData, &d.Boundary, &d.Novelty, &d.Observability}
	return levels[slices.Index(DimensionNames(), name)]
}

// Raise raises a dimension to a level. It never lowers one.
//
// Deprecated: For rota's own use.
func (d *Dimensions) Raise(name string, to RiskLevel) {
	if level := d.Of(name); slices.Index(RiskLevels(), to) > slices.Index(RiskLevels(), *level) {
		*level = to
	}
}

func (d Dimensions) any(level RiskLevel) bool {
	return slices.ContainsFunc(DimensionNames(), func(name string) bool { return *d.Of(name) == level })
}

// A RiskTrigger is a kind of change that is high risk, however small.
type RiskTrigger string

// RiskTriggers returns every trigger.
//
// Deprecated: For rota's own use.
func RiskTriggers() []RiskTrigger {
	return []RiskTrigger{
		"auth_trust", "destructive_migration", "concurrency_ownership", "public_compatibility",
		"native_os", "unstable_service", "live_only_proof",
	}
}

// A RiskRule says how risky it is to change some files.
type RiskRule struct {
	Files   string      `json:"files"`
	Trigger RiskTrigger `json:"trigger,omitzero"`
	Lenses  []string    `json:"lenses,omitempty"`
	Dimensions
}

// A Profile is how much review a change needs.
type Profile string

// The profiles.
const (
	MicroRisk    Profile = "micro"
	StandardRisk Profile = "standard"
	HighRisk     Profile = "high"
)

// Risk is the result of applying the risk rules to a change.
type Risk struct {
	Profile    Profile       `json:"profile"`
	Dimensions Dimensions    `json:"dimensions"`
	Triggers   []RiskTrigger `json:"triggers"`
	Lenses     []string      `json:"lenses"`
	Reasons    []string      `json:"reasons"`
}

// WantProfile computes the profile of a change that touches this many scopes.
//
// Deprecated: For rota's own use.
func (r Risk) WantProfile(scopes int) Profile {
	switch {
	case len(r.Triggers) > 0 || r.Dimensions.any(High):
		return HighRisk
	case scopes > 1 || r.Dimensions.any(Medium):
		return StandardRisk
	}
	return MicroRisk
}

// ChangeImpact is what a change touches.
//
// Deprecated: For rota's own use.
type ChangeImpact struct {
	Paths  []string
	Scopes []string
	Policy []string // the files that it edits among rota.yaml, the catalog and reviewers.yaml
}

// Risk applies the rules to a change. The raised dimensions are those that someone set by hand.
func (impact ChangeImpact) Risk(rules []RiskRule, raised Dimensions) Risk {
	var r Risk
	for _, name := range DimensionNames() {
		r.Dimensions.Raise(name, Low)
	}
	for _, rule := range rules {
		if i := slices.IndexFunc(impact.Paths, func(path string) bool { return Selects(rule.Files, path) }); i >= 0 {
			r.apply(rule, impact.Paths[i]+" matches "+rule.Files)
		}
	}
	for _, file := range impact.Policy {
		r.apply(RiskRule{Dimensions: Dimensions{SecurityData: High}}, file+" says how changes are reviewed")
	}
	r.apply(RiskRule{Dimensions: raised}, "raised by hand")
	if len(impact.Scopes) > 1 {
		r.Reasons = append(r.Reasons, fmt.Sprintf("it touches %d scopes", len(impact.Scopes)))
	}
	r.Triggers, r.Lenses = sortedSet(r.Triggers), sortedSet(r.Lenses)
	r.Profile = r.WantProfile(len(impact.Scopes))
	return r
}

func (r *Risk) apply(rule RiskRule, cause string) {
	because := func(effect string) { r.Reasons = append(r.Reasons, cause+": "+effect) }
	if rule.Trigger != "" {
		r.Triggers = append(r.Triggers, rule.Trigger)
		because("trigger " + string(rule.Trigger))
	}
	for _, name := range DimensionNames() {
		if level := *rule.Of(name); level == Medium || level == High {
			r.Dimensions.Raise(name, level)
			because(name + " is " + string(level))
		}
	}
	for _, lens := range rule.Lenses {
		r.Lenses = append(r.Lenses, lens)
		because("lens " + lens)
	}
}

func sortedSet[T ~string](list []T) []T { return slices.Compact(slices.Sorted(slices.Values(list))) }
