package audit

import (
	"slices"
	"strings"

	"github.com/rota/rota/rules"
)

type runFile = rules.File[rules.Run]

// The loop checks are the pack's rules for a single run. They see as much of it as
// could be read, so they apply even if the run breaks its schema.
var loopChecks = []rule[runFile]{
	newRule("scope-pinned", Block, "A run pins the catalog that defined its scope, by digest.",
		func(p *pass, f runFile) {
			if !rules.IsDigest(f.Record.Catalog.SHA256) {
				p.report(p.at("scope_ref.value_sha256"), "is not a digest; give the SHA-256 of the catalog that the run used")
			}
		}),
	newRule("version-recorded", Block, "A run says exactly which version it reviewed.",
		func(p *pass, f runFile) {
			p.require(true, "target_version", f.Record.TargetVersion, "say which commit or build was reviewed")
		}),
	newRule("schedule-approved", Block, "A scheduled run names an approval.",
		func(p *pass, f runFile) {
			scheduled := f.Record.Trigger == rules.Scheduled
			p.require(scheduled, "approval_ref", f.Record.ApprovalRef, "a scheduled run must name its approval")
		}),
	newRule("manual-requested", Block, "A manual run says who asked for it.",
		func(p *pass, f runFile) {
			p.require(f.Record.Trigger == rules.Manual, "requested_by", f.Record.RequestedBy, "a manual run must say who asked for it")
		}),
	newRule("previous-run-named", Block, "A scope's later runs name the run that they are compared with.",
		func(p *pass, f runFile) {
			later := !f.Record.FirstRun && !hasFault(f, "first_run")
			p.require(later, "previous_run_ref", orEmpty(f.Record.PreviousRunRef), "a later run must name the previous one")
		}),
	newRule("first-run-only-new", Block, "A first run carries no finding from an earlier run.",
		func(p *pass, f runFile) {
			if !f.Record.FirstRun {
				p.decide(notApplied)
			} else if f.Record.Carried != 0 || hasFault(f, "carried") {
				p.report(p.at("carried"), "must be 0 in a first run; a run that carries findings must name the previous one")
			}
		}),
	newRule("checks-listed", Block, "At least one check ran, and each that did has a result and the digest of its output.",
		func(p *pass, f runFile) {
			if len(f.Record.ChecksRun) == 0 {
				p.report(p.at("checks_run"), "lists no check; a run in which nothing ran is not a review")
			}
			for i, c := range f.Record.ChecksRun {
				p.requireInItem("checks_run", i, "check", c.Check)
				p.requireInItem("checks_run", i, "result", string(c.Result))
				p.requireInItem("checks_run", i, "output_sha256", c.OutputSHA256)
			}
		}),
	newRule("not-run-listed-apart", Block, "No check in checks_run has the value not_run, skipped or unknown.",
		func(p *pass, f runFile) {
			texts := mapped(f.Record.ChecksRun, func(c rules.CheckRun) []string {
				return []string{c.Check, string(c.Result), c.OutputSHA256}
			})
			p.forbid(f, "checks_run", texts, []string{"not_run", "skipped", "unknown"}, "move a check that did not run to checks_not_run")
		}),
	newRule("not-run-explained", Block, "Each check that did not run has a reason.",
		func(p *pass, f runFile) {
			p.requireList(f, "checks_not_run", f.Record.ChecksNotRun == nil)
			for i, c := range f.Record.ChecksNotRun {
				p.requireInItem("checks_not_run", i, "check", c.Check)
				p.requireInItem("checks_not_run", i, "reason", c.Reason)
			}
		}),
	eachRowHas("new-recorded", rules.New, "Each new finding is recorded.", "finding_ref"),
	eachRowHas("fixed-verified", rules.Fixed, "Each fixed finding has a fix, a verification and a verifier.",
		"fix_ref", "verification_ref", "verified_by"),
	newRule("verifier-not-fixer", Block, "No fixed finding was verified by whoever fixed it.",
		func(p *pass, f runFile) {
			texts := mapped(f.Record.Diff.Fixed, func(r rules.Row) []string {
				return []string{r.Fingerprint, r.FixRef, r.VerificationRef, string(r.VerifiedBy)}
			})
			p.forbid(f, "diff.fixed", texts, []string{"fixer", "same_worker", "self"}, "have someone else verify the fix")
		}),
	eachRowHas("unverified-gets-verification", rules.GoneUnverified, "Each unverified fix is named, and has a follow-up.",
		"fix_ref", "proposed_verb"),
	eachRowHas("unexplained-gets-reproduce", rules.GoneUnexplained, "Each finding gone with no fix has a follow-up.", "proposed_verb"),
	eachRowHas("not-checked-stays-open", rules.NotChecked, "Each finding that was not checked names its check.", "check"),
	eachRowHas("reopened-names-closure", rules.Reopened, "Each reopened finding names what had closed it, and has a follow-up.",
		"closed_ref", "proposed_verb"),
}

func eachRowHas(id string, class rules.Class, doc string, fields ...string) rule[runFile] {
	list := "diff." + string(class)
	fields = append([]string{"fingerprint"}, fields...)
	return newRule(id, Block, doc, func(p *pass, f runFile) {
		rows := *f.Record.List(class)
		p.requireList(f, list, rows == nil)
		for i := range rows {
			for _, value := range fieldsOf(&rows[i]) {
				if slices.Contains(fields, value.field) {
					p.requireInItem(list, i, value.field, value.text)
				}
			}
		}
	})
}

// A fieldValue is the name and the text of a field.
type fieldValue struct{ field, text string }

func fieldsOf(r *rules.Row) [9]fieldValue {
	return [...]fieldValue{
		{"fingerprint", r.Fingerprint}, {"finding_ref", r.FindingRef}, {"fix_ref", r.FixRef},
		{"verification_ref", r.VerificationRef}, {"verified_by", string(r.VerifiedBy)}, {"check", r.Check},
		{"closed_ref", r.ClosedRef}, {"decision_ref", r.DecisionRef}, {"proposed_verb", r.ProposedVerb},
	}
}

func (p *pass) require(applies bool, field, text, why string) {
	if !applies {
		p.decide(notApplied)
	} else if blank(text) {
		p.report(p.at("%s", field), "is missing; %s", why)
	}
}

func (p *pass) requireInItem(list string, i int, field, text string) {
	if blank(text) {
		p.report(p.at("%s[%d].%s", list, i, field), "is missing; every item of %s needs one", list)
	}
}

// requireList reports a list that could not be read. An empty list is allowed.
func (p *pass) requireList(f runFile, list string, isNil bool) {
	if isNil && (hasFault(f, list) || strings.HasPrefix(list, "diff.") && hasFault(f, "diff")) {
		p.report(p.at("%s", list), "is not a list; write [] if there is nothing in it")
	}
}

// forbid looks for words in every string below a list: in the texts of each item, and in
// the values that could not be read.
func (p *pass) forbid(f runFile, list string, items [][]string, words []string, advice string) {
	for i, texts := range items {
		for _, text := range texts {
			if slices.Contains(words, text) {
				p.report(p.at("%s[%d]", list, i), "says %q; %s", text, advice)
			}
		}
	}
	for _, fault := range f.Faults {
		for _, text := range fault.Strays {
			if below := fault.Field == list || strings.HasPrefix(fault.Field, list+"["); below && slices.Contains(words, text) {
				p.report(location{f.Path, fault.Line, fault.Field}, "says %q; %s", text, advice)
			}
		}
	}
}

func hasFault(file runFile, field string) bool {
	return slices.ContainsFunc(file.Faults, func(f rules.Fault) bool { return f.Field == field })
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
