package rules

import (
	"path"
	"slices"
	"strings"
)

// Features is features.yaml: what the product does, and which checks show that it works.
type Features struct {
	Format   int       `json:"format,omitzero"`
	Features []Feature `json:"features"`
	Triage   []Triage  `json:"triage,omitzero"`
}

// A Feature is one thing that the product does.
type Feature struct {
	ID        string              `json:"id"`
	Sources   []string            `json:"sources"`
	Access    string              `json:"access,omitzero"` // how a person reaches it
	Build     string              `json:"build,omitzero"`  // this and the next are checks of rota.yaml
	Checks    []string            `json:"checks,omitzero"`
	Mutants   []Mutant            `json:"mutants,omitzero"`
	Baselines map[string]Baseline `json:"baselines,omitzero"` // by the key of a RESULT line
}

// Holds reports whether a file is among the feature's sources.
//
// Deprecated: For rota's own use.
func (f Feature) Holds(file string) bool {
	return slices.ContainsFunc(f.Sources, func(glob string) bool { return Selects(glob, file) })
}

// A Mutant is a deliberate bug, as a patch, that a feature's checks should catch.
type Mutant struct {
	ID      string   `json:"id"`
	Patch   string   `json:"patch"`            // relative to the workspace
	Control bool     `json:"control,omitzero"` // so obvious that any working check catches it
	Guards  []string `json:"guards,omitzero"`  // findings, by id or fingerprint
}

// A Triage row says what a known symptom means, and what to do about it.
type Triage struct {
	Symptom string `json:"symptom"`
	Cause   Cause  `json:"cause"`
	Action  Action `json:"action"`
}

// Cause says what caused a failure.
type Cause string

// The causes of a failure.
const (
	CauseCheck       Cause = "check"
	CauseEnvironment Cause = "environment"
	CauseProduct     Cause = "product"
)

// Action is what triage does about a symptom.
type Action string

// The actions of triage.
const (
	Rerun Action = "rerun" // once
	Skip  Action = "skip"
)

// Diagnose returns the first triage row whose symptom is in a line of the output,
// ignoring case, and that line. The row is nil if none matches.
//
// Deprecated: For rota's own use.
func (f *Features) Diagnose(output string) (row *Triage, line string) {
	for i, row := range f.Triage {
		symptom := strings.ToLower(strings.TrimSpace(row.Symptom))
		for line := range strings.Lines(output) {
			if strings.Contains(strings.ToLower(line), symptom) {
				return &f.Triage[i], strings.TrimSpace(line)
			}
		}
	}
	return nil, ""
}

// Affected returns the features that a change may have broken, given all the files. A changed
// file of no feature affects the features with a source in its folder, or else all of them.
//
// Deprecated: For rota's own use.
func (f *Features) Affected(changed, files []string) []Feature {
	inFolder := map[string][]string{}
	for _, file := range slices.Concat(files, changed) {
		inFolder[path.Dir(file)] = append(inFolder[path.Dir(file)], file)
	}
	hit := map[string]bool{}
	mark := func(files ...string) (marked bool) {
		for _, feature := range f.Features {
			if slices.ContainsFunc(files, feature.Holds) {
				hit[feature.ID], marked = true, true
			}
		}
		return marked
	}
	for _, file := range changed {
		if !mark(file) && !mark(inFolder[path.Dir(file)]...) {
			return f.Features
		}
	}
	return slices.DeleteFunc(slices.Clone(f.Features), func(feature Feature) bool { return !hit[feature.ID] })
}
