package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type featuresPage struct {
	Summary                                    string
	Proof                                      proofLine
	Features, Gaps, Mutants, Baselines, Proofs table
	Charts                                     [][]*chart.Figure // in rows
}

type featureRow struct {
	ID, Access      string
	Sources, Checks []string
	Result          tag
	Why             string
	NoBuild         bool
	Commit          link
	Caught          string
	Gaps            int
}

type mutantRow struct {
	Feature, ID string
	Control     bool
	Result      tag
	Why         string
	Guards      links
}

var (
	verdictTags = map[rules.FeatureVerdict]tag{
		"": notTriedTag, rules.Passed: {"pass", "Passes"}, rules.Failed: {"fail", "Fails"},
		rules.Flaky: {"partial", "Flaky"}, rules.Skipped: {"not_run", "Skipped"},
	}
	mutantTags = map[rules.MutantVerdict]tag{
		rules.Caught: {"pass", "Caught"}, rules.Survived: {"fail", "Survived"}, rules.Broken: {"warn", "Broken"},
	}
)

func hasFeatures(h *audit.History) bool { return h.Features() != nil || h.LastProof() != nil }

// ShowsProofs reports whether a workspace has features, standards or proofs.
func ShowsProofs(h *audit.History) bool { return hasFeatures(h) || h.Standards() != nil }

func (p *page) addFeatures() {
	now := p.proof
	defined := cmp.Or(p.h.Features(), new(rules.Features)).Features
	var features []featureRow
	var mutants []mutantRow
	for i, f := range now.Features {
		features = append(features, p.featureRow(defined[i], f))
		for _, m := range f.Mutants {
			mutants = append(mutants, p.mutantRow(f.ID, m))
		}
	}
	passed := passedFeatures(now)
	page := featuresPage{
		Summary: fmt.Sprintf("%d of %s passed the last proof, and there %s %s.",
			passed, phrase.Count(len(features), "feature"), phrase.Either(len(now.Gaps), "is", "are"), phrase.Count(len(now.Gaps), "gap")),
		Proof: p.proofLine(p.h.LastProof()),
		Features: paginate(p, listing[featureRow]{
			name: "features", size: fewRows, title: "Features", empty: "features.yaml lists none.", items: features, ordered: true,
			facets: func(row featureRow) facets { return facets{state: row.Result.Text} },
		}),
		Gaps: paginate(p, listing[rules.Gap]{
			name: "proof-gaps", size: fewRows, title: "Gaps", empty: "There are none.", items: now.Gaps, ordered: true, row: p.proofGapRow,
		}),
		Mutants:   plainTable(p, "mutants", "Mutants", "No feature has a mutant.", fewRows, mutants),
		Baselines: p.baselines(),
		Proofs:    p.proofs(),
	}
	if len(now.Features) == 0 {
		page.Summary = "No feature is listed. The proofs leave " + phrase.Count(len(now.Gaps), "gap") + "."
	}
	p.charts = len(p.h.Proofs()) > 0
	p.add("features", func() any {
		page.Charts = slices.Collect(slices.Chunk(p.proofCharts(), 2))
		return page
	})
}

func passedFeatures(proof *rules.Proof) int {
	return count(proof.Features, func(f rules.FeatureProof) bool { return f.Verdict == rules.Passed })
}

func (p *page) featureRow(defined rules.Feature, f rules.FeatureProof) featureRow {
	row := featureRow{
		ID: f.ID, Access: defined.Access, Sources: defined.Sources, Checks: f.Checks,
		Result: verdictTags[f.Verdict], NoBuild: f.Blunt && len(f.Mutants) > 0, Gaps: len(f.Gaps()),
	}
	if f.Verdict != "" {
		row.Commit = p.proofLine(p.h.LastProof()).Commit
	}
	if f.Cause != "" {
		row.Why = "Cause: " + string(f.Cause) + ". " + f.Evidence
	}
	caught := count(f.Mutants, func(m rules.MutantProof) bool { return m.Verdict == rules.Caught })
	row.Caught = fmt.Sprintf("%d of %d", caught, len(f.Mutants))
	return row
}

func (p *page) mutantRow(feature string, m rules.MutantProof) mutantRow {
	row := mutantRow{Feature: feature, ID: m.ID, Control: m.Control, Result: mutantTags[m.Verdict], Why: m.Attempt.Evidence}
	row.Guards = firstLinks(5, m.Guards, p.guardLink)
	if m.Attempt.Ending == rules.NotTried {
		row.Result = notTriedTag
	} else if m.Control && m.Verdict == rules.Survived {
		row.Why = "The check missed even this obvious fault."
	}
	return row
}

// guardLink leads to the finding that an id or a fingerprint names, if a run lists it.
func (p *page) guardLink(name string) link {
	if occurrences := p.findings[name]; occurrences != nil {
		return p.findingLink(occurrences[0].Last())
	}
	return p.titledLink(name)
}

// gapColours reuses the colours of finding classes, because no page shows both.
var gapColours = map[rules.GapKind]string{
	rules.NoCheck: "fail", rules.NoMutant: "partial", rules.MutantNotCaught: "warn", rules.FindingUnguarded: "gone_unverified",
}

func gapTag(kind rules.GapKind) tag {
	return tag{cmp.Or(gapColours[kind], "reopened"), words.Name(kind)}
}

func (p *page) proofGapRow(gap rules.Gap) any {
	row := gapRow{Kind: gapTag(gap.Kind), Subject: link{Text: gap.Feature}}
	switch gap.Kind {
	case rules.NoCheck:
		row.Detail = "Name a check that tests it."
	case rules.NoMutant:
		row.Detail = "Add a patch that breaks it."
	case rules.IncidentUnguarded:
		row.Subject = p.link(permalink.Incidents, gap.Name)
		row.Detail = "Add a mutant or a standard, and close the incident again with --guard."
	case rules.MutantNotCaught:
		row.Subject.Text, row.Detail = gap.Feature+"/"+gap.Name, "Add a test that catches it, or fix its patch. Then save a proof."
	default:
		row.Subject, row.Detail = p.guardLink(gap.Name), "List "+gap.Name+" under the guards of a mutant or a standard."
	}
	return row
}
