package format

import (
	"math"

	"github.com/rota/rota/rules"
)

// Standards is the format of standards/cases.yaml. It allows much that the audit
// blocks, because those faults have rules of their own.
var Standards = &Format{Name: "standards", Doc: "standards/cases.yaml: each control, with its source and its fixtures.", Handwritten: true, Schema: object(
	optional("format", between(1, 1), "The version of this format."),
	optional("controls", list(text(80), 0), "The id of every control."),
	optional("rules", list(object(
		field("id", text(80), "The control."),
		optional("check", looseText, "The check that enforces it."),
		optional("finding", looseText, "The rule that the check reports; default any."),
		optional("at", looseText, "The path at which its fixtures are tried."),
		guards,
		optional("source", object(
			optional("name", looseText, ""),
			optional("url", looseText, "HTTPS, on a host that source_hosts in rota.yaml lists."),
			optional("version", looseText, ""),
			optional("date", looseText, "Such as 2026-03-09."),
			optional("status", looseText, "Must be current."),
		), "The published text that it comes from."),
		optional("cases", list(object(
			optional("kind", looseText, "positive or negative."),
			optional("expect", looseText, "pass for a positive case, and fail for a negative one."),
			optional("assert", looseText, "What the fixture shows."),
			optional("fixture", looseText, "A file below standards/ that contains the control's id."),
		), 0), "At least one of each kind."),
	), 0), "One row for each control."),
)}

// Features is the format of features.yaml.
var Features = &Format{Name: "features", Doc: "features.yaml: each feature, with its checks, mutants and baselines.", Handwritten: true, Schema: object(
	optional("format", between(1, 1), "The version of this format."),
	field("features", list(object(
		field("id", text(80), ""),
		field("sources", list(someText, 0).nonEmpty(), "Globs of its files."),
		optional("access", looseText, "How a person reaches it."),
		optional("build", looseText, "A check that fails when it does not compile."),
		optional("checks", list(checkName, 0), "The checks of rota.yaml that show that it works."),
		optional("mutants", list(object(
			field("id", text(80), ""),
			field("patch", someText, "A unified diff, by its path in the workspace."),
			control, guards,
		), 0), "Faults that the checks must catch."),
		baselines,
	), 0), ""),
	optional("triage", list(triage, 0), "Known symptoms. The first that a failure shows decides."),
)}

// Proof is the format of proofs/.
var Proof = &Format{Name: "proof", Doc: "One full run of the fixtures and the mutants.", Schema: object(
	field("proof_id", recordID, "PF-, then the digest of the other fields, cut to 10 digits."),
	field("number", count(1, 0), "One more than the previous proof's."),
	optional("previous", recordID, "The proof that the ratchets compared it with."),
	field("at", instant, ""),
	field("by", someText, ""),
	field("role", oneOf(rules.Worker, rules.Person), ""),
	field("target_version", text(120), ""),
	field("log_ref", pin, "The entries whose findings it counted."),
	field("unrepeatable_checks", list(someText, 0), "The checks whose fixed findings want a guard."),
	field("standards", list(object(
		field("id", someText, ""),
		optional("check", someText, ""),
		guards,
		field("trials", list(object(
			field("scope_id", scopeID, ""),
			field("kind", oneOf(rules.Positive, rules.Negative), ""),
			field("fixture", someText, ""),
			field("at", someText, "Where it was put."),
			field("result", result, "fail if the check reported the row's finding."),
			evidenceLine,
		), 0), ""),
	), 0), ""),
	field("features", list(object(
		field("id", someText, ""),
		field("checks", list(someText, 0), ""),
		optional("blunt", boolean, "With no build, an exit check cannot tell a compile error from a catch."),
		field("verdict", oneOf(rules.Passed, rules.Failed, rules.Flaky, rules.Skipped), ""),
		optional("cause", cause, ""),
		evidenceLine,
		field("attempts", list(attempt, 0), "With no mutant: one, and perhaps a rerun."),
		field("mutants", list(object(
			field("id", someText, ""),
			control, guards,
			field("verdict", oneOf(rules.Caught, rules.Survived, rules.Broken), ""),
			field("attempt", attempt, ""),
		), 0), ""),
		baselines,
		optional("numbers", keyed(anyNumber), "From the RESULT lines."),
	), 0), ""),
	field("gaps", list(object(
		field("kind", oneOf(rules.NoCheck, rules.NoMutant, rules.MutantNotCaught, rules.FindingUnguarded, rules.IncidentUnguarded), ""),
		optional("feature", someText, ""),
		optional("name", someText, "The id of the mutant or the finding."),
	), 0), ""),
	optional("loosened", someText, "A person's reason for letting a ratchet slip."),
)}

var (
	looseText    = anyText.orNull()
	anyNumber    = Schema{Type: Number, Min: -math.MaxFloat64, Max: math.MaxFloat64}
	cause        = oneOf(rules.CauseCheck, rules.CauseEnvironment, rules.CauseProduct)
	guards       = optional("guards", list(someText, 0), "The findings that it keeps from coming back, by id or fingerprint.")
	control      = optional("control", boolean, "A fault so plain that only a blind check misses it.")
	evidenceLine = optional("evidence", someText, "A line that a check printed.")

	baselines = optional("baselines", keyed(object(
		optional("max", anyNumber, ""),
		optional("min", anyNumber, ""),
		optional("margin", Schema{Type: Number, Max: 1}, "The share of a bound by which noise may pass it."),
		optional("condition", looseText, "Under which the bounds were set."),
	)), "By the key of a RESULT line.")
	triage = object(
		field("symptom", matching(`\S`, "some text"), "Text in a line of a failing check's output."),
		field("cause", cause, ""),
		field("action", oneOf(rules.Rerun, rules.Skip), ""),
	)
	attempt = object(
		field("ending", oneOf(rules.Clean, rules.Found, rules.NotTried, rules.NotApplied, rules.NotBuilt, rules.CouldNotRun, rules.ToolMissing), ""),
		optional("checks", list(someText, 0), "Those that ended it so."),
		evidenceLine,
		optional("triage", triage, "The row whose symptom it showed."),
	)
)
