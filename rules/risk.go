package rules

import (
	"fmt"
	"slices"
)

// A RiskLevel is how far a change goes along one dimension of risk. The empty Grade is low.
type RiskLevel string

// The grades.
const (
	Low    RiskLevel = "low"
	Medium RiskLevel = "medium"
	High   RiskLevel = "high"
)

// RiskLevels returns the grades, from the lowest.
func RiskLevels() []RiskLevel { return []RiskLevel{Low, Medium, High} }

// Dimensions grade a change, or say what a rule makes of one.
type Dimensions struct {
	BlastRadius   RiskLevel `json:"blast_radius,omitzero"`
	Concurrency   RiskLevel `json:"concurrency,omitzero"`
	SecurityData  RiskLevel `json:"security_data,omitzero"`
	Boundary      RiskLevel `json:"boundary,omitzero"`
	Novelty       RiskLevel `json:"novelty,omitzero"`
	Observability RiskLevel `json:"observability,omitzero"`
}

// DimensionNames returns the names of the dimensions.
func DimensionNames() []string {
	return []string{"blast_radius", "concurrency", "security_data", "boundary", "novelty", "observability"}
}

// Of returns the grade of one of the [DimensionNames].
func (d *Dimensions) Of(name string) *RiskLevel {
	grades := [...]*RiskLevel{&d.BlastRadius, &d.Concurrency, &d.SecurityData, &d.Boundary, &d.Novelty, &d.Observability}
	return grades[slices.Index(DimensionNames(), name)]
}

// Raise lifts a dimension to a grade. It never lowers one.
func (d *Dimensions) Raise(name string, to RiskLevel) {
	if grade := d.Of(name); slices.Index(RiskLevels(), to) > slices.Index(RiskLevels(), *grade) {
		*grade = to
	}
}

func (d Dimensions) any(grade RiskLevel) bool {
	return slices.ContainsFunc(DimensionNames(), func(name string) bool { return *d.Of(name) == grade })
}

// A RiskTrigger is a kind of change that is high risk, however small.
type RiskTrigger string

// RiskTriggers returns every trigger.
func RiskTriggers() []RiskTrigger {
	return []RiskTrigger{"auth_trust", "destructive_migration", "concurrency_ownership", "public_compatibility", "native_os", "unstable_service", "live_only_proof"}
}

// A RiskRule says what it means to change some files.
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

// Risk is what the rules make of a change.
type Risk struct {
	Profile    Profile       `json:"profile"`
	Dimensions Dimensions    `json:"dimensions"`
	Triggers   []RiskTrigger `json:"triggers"`
	Lenses     []string      `json:"lenses"`
	Reasons    []string      `json:"reasons"`
}

// WantProfile returns the profile that follows for a change to so many scopes.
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
type ChangeImpact struct {
	Paths  []string
	Scopes []string
	Policy []string // the files that it edits among rota.yaml, the catalog and the register
}

// Risk applies the rules to a change. Someone may have raised its dimensions.
func (reach ChangeImpact) Risk(rules []RiskRule, raised Dimensions) Risk {
	var r Risk
	for _, name := range DimensionNames() {
		r.Dimensions.Raise(name, Low)
	}
	for _, rule := range rules {
		if i := slices.IndexFunc(reach.Paths, func(path string) bool { return Selects(rule.Files, path) }); i >= 0 {
			r.apply(rule, reach.Paths[i]+" matches "+rule.Files)
		}
	}
	for _, file := range reach.Policy {
		r.apply(RiskRule{Dimensions: Dimensions{SecurityData: High}}, file+" says how changes are reviewed")
	}
	r.apply(RiskRule{Dimensions: raised}, "raised by hand")
	if len(reach.Scopes) > 1 {
		r.Reasons = append(r.Reasons, fmt.Sprintf("it touches %d scopes", len(reach.Scopes)))
	}
	r.Triggers, r.Lenses, r.Profile = sortedSet(r.Triggers), sortedSet(r.Lenses), r.WantProfile(len(reach.Scopes))
	return r
}

func (r *Risk) apply(rule RiskRule, cause string) {
	because := func(effect string) { r.Reasons = append(r.Reasons, cause+": "+effect) }
	if rule.Trigger != "" {
		r.Triggers = append(r.Triggers, rule.Trigger)
		because("trigger " + string(rule.Trigger))
	}
	for _, name := range DimensionNames() {
		if grade := *rule.Of(name); grade == Medium || grade == High {
			r.Dimensions.Raise(name, grade)
			because(name + " is " + string(grade))
		}
	}
	for _, lens := range rule.Lenses {
		r.Lenses = append(r.Lenses, lens)
		because("lens " + lens)
	}
}

func sortedSet[T ~string](list []T) []T { return slices.Compact(slices.Sorted(slices.Values(list))) }
