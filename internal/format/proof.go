package format

import (
	"math"

	"github.com/rota/rota/rules"
)

// Standards is the format of standards/cases.yaml. It allows much that the audit
// blocks, because those faults have rules of their own.
var Standards = &Format{Name: "standards", Doc: "standards/cases.yaml: controls and their fixtures.", Handwritten: true, Schema: object(
	optional("format", between(1, 1), "The version of this format."),
	optional("controls", list(text(80), 0), "The id of every control."),
	optional("rules", list(object(
		field("id", text(80), "The control."),
		optional("check", textOrNull, "The check that enforces it."),
		optional("finding", textOrNull, "The rule that the check reports; default any."),
		optional("at", textOrNull, "The path at which its fixtures are tried."),
		guards,
		optional("source", object(
			optional("name", textOrNull, ""),
			optional("url", textOrNull, "HTTPS, on a host that source_hosts in rota.yaml lists."),
			optional("version", textOrNull, ""),
			optional("date", textOrNull, "Such as 2026-03-09."),
			optional("status", textOrNull, "Must be current."),
		), "The published text that it comes from."),
		optional("cases", list(object(
			optional("kind", textOrNull, "positive or negative."),
			optional("expect", textOrNull, "pass for a positive case, and fail for a negative one."),
			optional("assert", textOrNull, "What the fixture shows."),
			optional("fixture", textOrNull, "A file below standards/ that contains the control's id."),
		), 0), "At least one of each kind."),
	), 0), "One row for each control."),
)}

// Features is the format of features.yaml.
var Features = &Format{Name: "features", Doc: "features.yaml: features, checks and mutants.", Handwritten: true, Schema: object(
	optional("format", between(1, 1), "The version of this format."),
	field("features", list(object(
		field("id", text(80), ""),
		field("sources", list(nonEmptyText, 0).nonEmpty(), "Globs of its files."),
		optional("access", textOrNull, "How a person reaches it."),
		optional("build", textOrNull, "A check that fails when it does not compile."),
		optional("checks", list(checkName, 0), "The checks of rota.yaml that show that it works."),
		optional("mutants", list(object(
			field("id", text(80), ""),
			field("patch", nonEmptyText, "A unified diff, by its path in the workspace."),
			control, guards,
		), 0), "Deliberate bugs that the checks must catch."),
		baselines,
	), 0), ""),
	optional("triage", list(triage, 0), "Known symptoms. The first one that matches a failure is used."),
)}

// Proof is the format of proofs/.
var Proof = &Format{Name: "proof", Doc: "One full run of the fixtures and the mutants.", Schema: object(
	field("proof_id", recordID, "PF-, then the first 10 digits of the digest of the other fields."),
	field("number", count(1, 0), "One more than the previous proof's."),
	optional("previous", recordID, "The proof that the ratchets compared it with."),
	field("at", instant, ""),
	field("by", nonEmptyText, ""),
	field("role", oneOf(rules.Worker, rules.Person), ""),
	field("target_version", text(120), ""),
	field("log_ref", pin, "The entries whose findings it counted."),
	field("unrepeatable_checks", list(nonEmptyText, 0), "The checks whose fixed findings need a guard."),
	field("standards", list(object(
		field("id", nonEmptyText, ""),
		optional("check", nonEmptyText, ""),
		guards,
		field("trials", list(object(
			field("scope_id", scopeID, ""),
			field("kind", oneOf(rules.Positive, rules.Negative), ""),
			field("fixture", nonEmptyText, ""),
			field("at", nonEmptyText, "Where it was put."),
			field("result", result, "fail if the check reported the row's finding."),
			evidenceLine,
		), 0), ""),
	), 0), ""),
	field("features", list(object(
		field("id", nonEmptyText, ""),
		field("checks", list(nonEmptyText, 0), ""),
		optional("blunt", boolean, "There is no build step, so a compile error looks like a caught mutant."),
		field("verdict", oneOf(rules.Passed, rules.Failed, rules.Flaky, rules.Skipped), ""),
		optional("cause", cause, ""),
		evidenceLine,
		field("attempts", list(attempt, 0), "With no mutant: one, and perhaps a rerun."),
		field("mutants", list(object(
			field("id", nonEmptyText, ""),
			control, guards,
			field("verdict", oneOf(rules.Caught, rules.Survived, rules.Broken), ""),
			field("attempt", attempt, ""),
		), 0), ""),
		baselines,
		optional("numbers", keyed(anyNumber), "From the RESULT lines."),
	), 0), ""),
	field("gaps", list(object(
		field("kind", oneOf(rules.NoCheck, rules.NoMutant, rules.MutantNotCaught, rules.FindingUnguarded, rules.IncidentUnguarded), ""),
		optional("feature", nonEmptyText, ""),
		optional("name", nonEmptyText, "The id of the mutant or the finding."),
	), 0), ""),
	optional("loosened", nonEmptyText, "A person's reason for violating a ratchet."),
)}

var (
	textOrNull   = anyText.orNull()
	anyNumber    = Schema{Type: Number, Min: -math.MaxFloat64, Max: math.MaxFloat64}
	cause        = oneOf(rules.CauseCheck, rules.CauseEnvironment, rules.CauseProduct)
	guards       = optional("guards", list(nonEmptyText, 0), "The findings that it keeps from coming back, by id or fingerprint.")
	control      = optional("control", boolean, "A mutant so obvious that any working check catches it.")
	evidenceLine = optional("evidence", nonEmptyText, "A line that a check printed.")

	baselines = optional("baselines", keyed(object(
		optional("max", anyNumber, ""),
		optional("min", anyNumber, ""),
		optional("margin", Schema{Type: Number, Max: 1}, "The allowed noise, as a fraction of the bound."),
		optional("condition", textOrNull, "How the bounds were measured."),
	)), "By the key of a RESULT line.")
	triage = object(
		field("symptom", matching(`\S`, "some text"), "Text in a line of a failing check's output."),
		field("cause", cause, ""),
		field("action", oneOf(rules.Rerun, rules.Skip), ""),
	)
	attempt = object(
		field("ending", oneOf(
			rules.Clean, rules.Found, rules.NotTried, rules.NotApplied, rules.NotBuilt, rules.CouldNotRun, rules.ToolMissing,
		), ""),
		optional("checks", list(nonEmptyText, 0), "The checks that caused this ending."),
		evidenceLine,
		optional("triage", triage, "The row that matched the output."),
	)
)
