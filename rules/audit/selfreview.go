package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

var neverSelfApproved = newRule("never-self-approved", Block,
	"A self-review does not approve the change, and names who reviews it next.",
	func(p *pass, review *rules.SelfReview) {
		if review.SelfApproval {
			p.report(p.at("self_approval"), "is true, but nobody approves their own change; hand it to someone else")
		}
		if blank(review.HandedTo) {
			p.report(p.at("handed_to"), "is missing; say who reviews the change next")
		}
	})

var ownFindingsRecorded = newRule("own-findings-recorded", Block,
	"When a check fails on an author's own change, the self-review records what was found.",
	func(p *pass, review *rules.SelfReview) {
		i := slices.IndexFunc(review.ChecksRun, func(c rules.OwnCheck) bool { return c.Result == rules.Fail })
		if i >= 0 && len(review.OwnFindings) == 0 {
			p.report(p.at("own_findings"), "is empty, but %q failed; record what it found, even if the change fixes it",
				review.ChecksRun[i].Check)
		}
	})

var scopesRecompute = newRule("scopes-recompute", Warn,
	"Matching a self-review's changed_paths against the current catalog gives its scopes_touched.",
	func(p *pass, review *rules.SelfReview) {
		got, want := review.ScopesTouched, p.History.catalog.Touched(p.History.config, review.ChangedPaths)
		if !sameSet(got, want) {
			p.report(p.at("scopes_touched"),
				"is %s, but the current catalog gives %s; make sure that their checks ran on the change", quoted(got), quoted(want))
		}
	})
