package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type featuresPage struct {
	Summary                                    sentence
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
	Caught          sentence
	Gaps            number
	verdict         rules.FeatureVerdict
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
		rules.Flaky: {"partial", "Flaky feature"}, rules.Skipped: {"not_run", "Skipped"},
	}
	mutantTags = map[rules.MutantVerdict]tag{
		rules.Caught: {"pass", "Caught"}, rules.Survived: {"fail", "Survived"}, rules.Broken: {"warn", "Broken mutant"},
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
	baselines := p.baselineRows()
	page := featuresPage{
		Summary: p.featuresSummary(baselines), Proof: p.proofLine(p.h.LastProof()),
		Features: paginate(p, listing[featureRow]{
			name: "features", size: fewRows, title: "Features", empty: "features.yaml lists none.", items: features,
			compare: func(a, b featureRow) int {
				return slices.Index(worstFirst, a.verdict) - slices.Index(worstFirst, b.verdict)
			},
			facets: func(row featureRow) facets { return facets{state: verdictFilter(row.verdict)} },
		}),
		Gaps: paginate(p, listing[rules.Gap]{
			name: "proof-gaps", size: fewRows, title: "Gaps", empty: "There are none.", items: now.Gaps, ordered: true, row: p.proofGapRow,
			facets: func(gap rules.Gap) facets { return facets{feature: gap.Feature} },
		}),
		Mutants: paginate(p, listing[mutantRow]{
			name: "mutants", size: fewRows, title: "Mutants", empty: "No feature has a mutant.", items: mutants, compare: caughtLast,
			facets: func(row mutantRow) facets { return facets{state: row.Result.Text, feature: row.Feature} },
		}),
		Baselines: paginate(p, listing[baselineRow]{
			name: "baselines", title: "Baselines", size: fewRows, items: baselines, ordered: true, omitEmpty: true,
			facets: func(row baselineRow) facets { return facets{state: row.Result.Text} },
		}),
		Proofs: p.proofs(),
	}
	p.charts = len(p.h.Proofs()) > 0
	p.add("features", func() any {
		page.Charts = slices.Collect(slices.Chunk(p.proofCharts(), 2))
		return page
	})
}

var worstFirst = []rules.FeatureVerdict{rules.Failed, rules.Flaky, rules.Skipped, "", rules.Passed}

// verdictFilter returns a feature's value for the "state" filter, which is in people's links.
func verdictFilter(verdict rules.FeatureVerdict) string {
	return strings.TrimSuffix(verdictTags[verdict].Text, " feature")
}

func caughtLast(a, b mutantRow) int {
	order := []tag{mutantTags[rules.Survived], mutantTags[rules.Broken], notTriedTag, mutantTags[rules.Caught]}
	return slices.Index(order, a.Result) - slices.Index(order, b.Result)
}

func (p *page) featuresSummary(baselines []baselineRow) sentence {
	features := p.proof.Features
	with := func(verdict rules.FeatureVerdict) number {
		n := count(features, func(f rules.FeatureProof) bool { return f.Verdict == verdict })
		return p.rowsOf(p.path, query{"state": {verdictFilter(verdict)}}, n)
	}
	all := p.rowsOf(p.path, nil, len(features)).of("feature")
	summary := say(with(rules.Passed), " of ", all, " passed the last proof")
	if len(features) == 0 {
		summary = say("No feature is listed")
	} else if p.h.LastProof() == nil {
		summary = say("No proof is saved of the ", all)
	}
	for _, other := range []struct {
		verdict   rules.FeatureVerdict
		one, many string
	}{
		{rules.Failed, " failed", " failed"}, {rules.Flaky, " needed a second try", " needed a second try"},
		{rules.Skipped, " was skipped", " were skipped"}, {"", " was not tried", " were not tried"},
	} {
		if n := with(other.verdict); n.N > 0 && p.h.LastProof() != nil {
			summary = say(summary, ", ", n, phrase.Either(n.N, other.one, other.many))
		}
	}
	if n := count(baselines, func(row baselineRow) bool { return row.Result == missedTag }); n > 0 {
		missed := p.rowsIn(p.path, "baselines", "baselines", query{"state": {missedTag.Text}}, n)
		summary = say(summary, ". ", missed, phrase.Either(n, " measurement missed its bound", " measurements missed their bounds"))
	}
	gaps := p.rowsIn(p.path, "proof-gaps", "gaps", nil, len(p.proof.Gaps))
	if gaps.N == 0 {
		return say(summary, ". There is no gap.")
	}
	return say(summary, ". There ", phrase.Either(gaps.N, "is ", "are "), gaps.of("gap"), ", where something could break unnoticed.")
}

func passedFeatures(proof *rules.Proof) int {
	return count(proof.Features, func(f rules.FeatureProof) bool { return f.Verdict == rules.Passed })
}

func (p *page) featureRow(defined rules.Feature, f rules.FeatureProof) featureRow {
	own := query{"feature": {f.ID}}
	row := featureRow{
		ID: f.ID, Access: defined.Access, Sources: defined.Sources, Checks: f.Checks, verdict: f.Verdict, Result: verdictTags[f.Verdict],
		NoBuild: f.Blunt && len(f.Mutants) > 0, Gaps: p.rowsIn(p.path, "proof-gaps", "gaps", own, len(f.Gaps())), Caught: say("None"),
	}
	if f.Verdict != "" {
		row.Commit = p.proofLine(p.h.LastProof()).Commit
	}
	switch {
	case len(f.Checks) == 0:
		row.Why = "It has no check."
	case f.Cause != "":
		row.Why = "Cause: " + string(f.Cause) + ". " + f.Evidence
	case f.Verdict == rules.Passed && len(f.Mutants) == 0:
		row.Result.Key, row.Why = "none", "It has no mutant, so nothing shows that its checks would notice a bug."
	}
	if len(f.Mutants) > 0 {
		n := count(f.Mutants, func(m rules.MutantProof) bool { return m.Verdict == rules.Caught })
		caught := p.rowsIn(p.path, "mutants", "mutants", own.and("state", mutantTags[rules.Caught].Text), n)
		row.Caught = say(caught, " of ", p.rowsIn(p.path, "mutants", "mutants", own, len(f.Mutants)))
	}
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
		row.Subject = p.incidentLink(gap.Name, gap.Name)
		row.Detail = "Add a mutant or a standard, and close the incident again with --guard."
	case rules.MutantNotCaught:
		row.Subject.Text, row.Detail = gap.Feature+"/"+gap.Name, "Add a test that catches it, or fix its patch. Then save a proof."
	default:
		row.Subject, row.Detail = p.guardLink(gap.Name), "List "+gap.Name+" under the guards of a mutant or a standard."
	}
	return row
}
