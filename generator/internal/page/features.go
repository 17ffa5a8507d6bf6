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
	Blunt           bool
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

type proofGapRow struct {
	Kind    tag
	Subject link
	Remedy  string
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

// Proves reports whether a workspace has anything to show of its checks' worth.
func Proves(h *audit.History) bool { return hasFeatures(h) || hasStandards(h) }

func (s *site) addFeatures() {
	p := s.page(permalink.Features, permalink.Features, "Features")
	now, defined := s.proof, cmp.Or(s.h.Features(), new(rules.Features)).Features
	var features []featureRow
	var mutants []mutantRow
	passing := 0
	for i, f := range now.Features {
		features = append(features, p.featureRow(defined[i], f))
		for _, m := range f.Mutants {
			mutants = append(mutants, p.mutantRow(f.ID, m))
		}
		if f.Verdict == rules.Passed {
			passing++
		}
	}
	page := featuresPage{
		Summary: fmt.Sprintf("%d of %s passed the last proof, and there %s %s.",
			passing, phrase.Count(len(features), "feature"), phrase.Either(len(now.Gaps), "is", "are"), phrase.Count(len(now.Gaps), "gap")),
		Proof: p.proofLine(),
		Features: paginate(p, listing[featureRow]{
			name: "features", size: fewRows, title: "Features", empty: "features.yaml lists none.", items: features, first: inOrder[featureRow], row: asIs[featureRow],
			facets: func(row featureRow) facets { return facets{state: row.Result.Text} },
		}),
		Gaps: paginate(p, listing[rules.Gap]{
			name: "proof-gaps", size: fewRows, title: "Gaps", empty: "There is no gap.", items: now.Gaps, first: inOrder[rules.Gap],
			row: func(gap rules.Gap) any { return p.proofGapRow(gap) },
		}),
		Mutants: paginate(p, listing[mutantRow]{
			name: "mutants", size: fewRows, title: "Mutants", empty: "No feature has one.", items: mutants, first: inOrder[mutantRow], row: asIs[mutantRow],
		}),
		Baselines: p.baselines(now),
		Proofs:    p.proofs(),
	}
	if len(now.Features) == 0 {
		page.Summary = "No feature is listed. The proofs leave " + phrase.Count(len(now.Gaps), "gap") + "."
	}
	p.charts = len(s.h.Proofs()) > 0
	p.add("features", func() (any, error) {
		figures, err := s.proofCharts(now)
		page.Charts = slices.Collect(slices.Chunk(figures, 2))
		return page, err
	})
}

func (p *page) featureRow(defined rules.Feature, f rules.FeatureProof) featureRow {
	row := featureRow{
		ID: f.ID, Access: defined.Access, Sources: defined.Sources, Checks: f.Checks,
		Result: verdictTags[f.Verdict], Blunt: f.Blunt && len(f.Mutants) > 0, Gaps: len(f.Gaps()),
	}
	if f.Verdict != "" {
		row.Commit = p.proofLine().Commit
	}
	if f.Cause != "" {
		row.Why = "Cause: " + string(f.Cause) + ". " + f.Evidence
	}
	missed := slices.DeleteFunc(slices.Clone(f.Mutants), func(m rules.MutantProof) bool { return m.Verdict == rules.Caught })
	row.Caught = fmt.Sprintf("%d of %d", len(f.Mutants)-len(missed), len(f.Mutants))
	return row
}

func (p *page) mutantRow(feature string, m rules.MutantProof) mutantRow {
	row := mutantRow{Feature: feature, ID: m.ID, Control: m.Control, Result: mutantTags[m.Verdict], Why: m.Attempt.Evidence, Guards: firstLinks(5, m.Guards, p.guardLink)}
	if m.Attempt.Ending == rules.NotTried {
		row.Result = notTriedTag
	} else if m.Control && m.Verdict == rules.Survived {
		row.Why = "The check cannot see this."
	}
	return row
}

// guardLink leads to the finding that an id or a fingerprint names, if a run lists it.
func (p *page) guardLink(name string) link {
	for _, id := range []string{name, rules.FindingID(name)} {
		if lives := p.findings[id]; lives != nil {
			return p.findingLink(lives[0].Last())
		}
	}
	return link{Text: name}
}

// gapTag borrows its colours, since no page has both these and a finding's classes.
func gapTag(kind rules.GapKind) tag {
	colours := map[rules.GapKind]string{rules.NoCheck: "fail", rules.NoMutant: "partial", rules.MutantNotCaught: "warn", rules.FindingUnguarded: "gone_unverified", rules.IncidentUnguarded: "reopened"}
	return tag{cmp.Or(colours[kind], "reopened"), words.Name(kind)}
}

func (p *page) proofGapRow(gap rules.Gap) proofGapRow {
	row := proofGapRow{Kind: gapTag(gap.Kind), Subject: link{Text: gap.Feature}}
	switch gap.Kind {
	case rules.NoCheck:
		row.Remedy = "Name a check that exercises it."
	case rules.NoMutant:
		row.Remedy = "Add a patch that breaks it."
	case rules.IncidentUnguarded:
		row.Subject, row.Remedy = p.link(permalink.Incidents, gap.Name), "Add a mutant or a standard, and close the incident again with --guard."
	case rules.MutantNotCaught:
		row.Subject.Text, row.Remedy = gap.Feature+"/"+gap.Name, "Add a test that sees it, or mend its patch, and save a proof."
	default:
		row.Subject, row.Remedy = p.guardLink(gap.Name), "List "+gap.Name+" under the guards of a mutant or a standard."
	}
	return row
}
