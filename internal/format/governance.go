package format

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/rules"
)

// Register is the format of reviewers.yaml.
var Register = &Format{Name: "reviewers", Doc: "reviewers.yaml: who may sign off, and their keys.", Handwritten: true, Schema: object(
	optional("format", between(1, 1), "The version of this format."),
	field("reviewers", list(object(
		field("id", nonEmptyText, "The email address in their commits. A person may have several rows."),
		optional("name", anyText, ""),
		field("scopes", list(closedGlob, 0), "Globs of scope ids."),
		field("keys", list(publicKey, 0), ""),
		field("since", instant, ""),
		optional("until", instant, "A bare date means the end of that UTC day."),
		optional("maintainer", boolean, "Whether they may close a finding of a rule under waivers.never."),
	), 0), ""),
)}

// Checklist is the format of the front matter of checklists/NAME.md.
var Checklist = &Format{Name: "checklist", Handwritten: true, Schema: openObject(optional("version", anyText.orNull(), ""))}

// ChangeSubmission is the format of changes/.
var ChangeSubmission = headerFormat("change", "A change as its author submits it.", submissionPrefix, anyone, slices.Concat([]Field{
	optional("change", recordID, "The id of the change's first submission. The first has none."),
	optional("branch", nonEmptyText, ""),
	optional("base", nonEmptyText, "The target branch, if not the default branch."),
	field("claims", list(nonEmptyText, 0).nonEmpty(), "What its author says that it does."),
	optional("raised", object(dimensions()...), "The dimensions that its author raised."),
}, survey())...)

// ChangeReview is the format of change-reviews/.
var ChangeReview = headerFormat("change-review", "A verdict on one snapshot of a change.", "CV-", anyone,
	field("change", recordID, ""),
	field("snapshot", digest, "The snapshot that the reviewer saw."),
	field("verdict", oneOf(rules.ReviewVerdicts()...), ""),
	optional("early", boolean, "A review of the approach, which is never the final approval."),
	optional("lenses", list(nonEmptyText, 0), "What the reviewer looked for."),
	optional("findings", reviewFindings, ""),
	optional("unverified", list(nonEmptyText, 0), "What the reviewer could not check."),
	optional("survey", object(survey()...), "The details of that snapshot, if no earlier record has them."),
	optional("signature", nonEmptyText, signatureDoc),
)

// ChangeDecision is the format of change-decisions/.
var ChangeDecision = headerFormat("change-decision", "What happens next to a change that was sent back twice.", "CD-", anyone,
	field("change", recordID, ""),
	field("route", oneOf(rules.Routes()...), ""),
	field("note", nonEmptyText, ""),
)

// Signoff is the format of signoffs/.
var Signoff = headerFormat("signoff", "A person's signed verdict on a scope's files.", "SO-", aPerson,
	field("scope_id", scopeID, ""),
	field("verdict", oneOf(rules.Approve, rules.AskForCorrection), ""),
	optional("checklist", object(
		field("name", nonEmptyText, ""), optional("version", nonEmptyText, ""), field("sha256", digest, "The digest of its text."),
	), ""),
	optional("findings", reviewFindings, ""),
	optional("renews", recordID, "The reviewer's previous sign-off."),
	field("files", keyed(objectID), "Git's id of each file's content, by path."),
	field("signature", anyText, signatureDoc),
)

// Draw is the format of samples/.
var Draw = headerFormat("sample", "A random sample of the fixes that workers verified.", "SD-", anyone,
	field("seed", between(0, rules.MaxSeed), ""),
	field("rate", Schema{Type: Number, Max: 1}, "The fraction of each stratum that is drawn."),
	field("min", count(0, 0), "The smallest number to draw from a stratum."),
	field("days", count(0, 0), "How many days back it looks."),
	field("strata", list(object(
		field("name", nonEmptyText, "The verifier."),
		field("population", list(nonEmptyText, 0), "The ids of the verifications that it was drawn from."),
		field("drawn", list(nonEmptyText, 0), ""),
		optional("doubled_by", list(recordID, 0), "The critical judgements that doubled it."),
	), 0), ""),
)

// SampleJudgement is the format of sample-judgements/.
var SampleJudgement = headerFormat("sample-judgement", "A person's judgement of a worker's verification.", "SJ-", aPerson,
	field("fingerprint", fingerprint, ""),
	field("verification", nonEmptyText, "Its id in the ledger."),
	field("verifier", nonEmptyText, ""),
	optional("draw", recordID, "The draw that took it. Without one, it is left out of the defect rates."),
	field("defect", oneOf(rules.Defects()...), ""),
	optional("note", nonEmptyText, ""),
	optional("spends", list(nonEmptyText, 0), "The verifications that a major or critical defect invalidates."),
)

// Resume is the format of sample-resumes/.
var Resume = headerFormat("sample-resume", "A person's decision to trust a suspended worker again.", "SU-", aPerson,
	field("verifier", nonEmptyText, ""),
)

// Incident is the format of incidents/.
var Incident = headerFormat("incident", "Something that went wrong although the checks passed.", "IN-", anyone,
	field("scope_id", scopeID, ""),
	field("level", oneOf(rules.S1, rules.S2, rules.S3), ""),
	field("note", nonEmptyText, ""),
)

// Postmortem is the format of incident-closures/.
var Postmortem = headerFormat("incident-closure", "What closes an incident.", "IC-", aPerson,
	field("incident", recordID, ""),
	field("cause", nonEmptyText, "Why the checks passed."),
	optional("guard", nonEmptyText, "The caught mutant or the standard that guards against it now."),
	optional("no_guard", nonEmptyText, "Why there is no guard. It counts as a gap."),
)

const (
	signatureDoc     = `The output of "ssh-keygen -Y sign -n rota" for the digest of the record without its id and signature.`
	submissionPrefix = "CH- in a change's first submission and CP- in later ones"
)

var (
	anyone  = oneOf(rules.Person, rules.Worker)
	aPerson = oneOf(rules.Person)

	objectID  = matching(`^[0-9a-f]{40,64}$`, "the id of a git object")
	treeEntry = matching(`^[0-7]{6} [0-9a-f]{40,64}$`, "a git mode and the id of an object")
	publicKey = checked(`^\s*[a-z0-9@.-]+\s+AAAA`, rules.IsPublicKey, "an SSH public key: the whole line of a .pub file")
	// A malformed glob would match nothing, which would silently turn its rule off.
	closedGlob = checked(`.`, doublestar.ValidatePattern, "a glob, with its brackets and braces closed").nonEmpty()

	reviewFindings = list(object(
		field("severity", severity, ""), optional("path", nonEmptyText, ""), optional("line", count(0, 0), ""), field("text", anyText, ""),
	), 0)

	riskRules = list(object(append([]Field{
		field("files", closedGlob, "The rule applies to a change to any of these."),
		optional("trigger", oneOf(rules.RiskTriggers()...), "It makes the change high risk."),
		optional("lenses", list(nonEmptyText, 0), "What an approval must have looked for."),
	}, dimensions()...)...), 0).orNull()
	waivers = object(
		optional("max_days", between(1, 36500), "The longest that wont_fix and false_positive may last."),
		optional("never", list(closedGlob, 0), "Globs of the rules that cannot be wont_fix, and that only a maintainer closes."),
	).orNull()
)

func headerFormat(name, doc, prefix string, role Schema, fields ...Field) *Format {
	return &Format{Name: name, Doc: doc, Schema: object(append([]Field{
		field("id", recordID, prefix+", then the first 10 digits of the digest of the other fields, except a signature."),
		field("at", instant, ""),
		optional("turn", count(0, 0), "Orders the records made in the same second."),
		field("by", nonEmptyText, ""),
		field("role", role, ""),
	}, fields...)...)}
}

func dimensions() (fields []Field) {
	for _, name := range rules.DimensionNames() {
		fields = append(fields, optional(name, oneOf(rules.RiskLevels()...), ""))
	}
	return fields
}

func survey() []Field {
	return []Field{
		field("snapshot", digest, "The digest of its files."),
		field("files", list(object(
			field("path", nonEmptyText, ""), optional("old", treeEntry, ""), optional("new", treeEntry, ""),
		), 0), "The files that changed since the merge base."),
		field("scopes", list(scopeID, 0), "The scopes that it touches."),
		field("risk", object(
			field("profile", oneOf(rules.MicroRisk, rules.StandardRisk, rules.HighRisk), ""),
			field("dimensions", object(dimensions()...), ""),
			field("triggers", list(oneOf(rules.RiskTriggers()...), 0), ""),
			field("lenses", list(nonEmptyText, 0), ""),
			field("reasons", list(nonEmptyText, 0), ""),
		), ""),
		field("result", object(
			field("checks_run", list(checkName, 0), ""),
			field("checks_not_run", list(object(field("check", checkName, ""), field("reason", nonEmptyText, "")), 0), ""),
			field("findings", reviewFindings, "The findings that the change adds."),
		), "What the self-review found."),
	}
}
