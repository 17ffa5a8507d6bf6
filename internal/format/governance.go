package format

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/rules"
)

// Register is the format of reviewers.yaml.
var Register = &Format{Name: "reviewers", Doc: "reviewers.yaml: who may sign off what, and with which keys.", Handwritten: true, Schema: object(
	optional("format", between(1, 1), "The version of this format."),
	field("reviewers", list(object(
		field("id", someText, "The address that they commit with. Someone may have several rows."),
		optional("name", anyText, ""),
		field("scopes", list(closedGlob, 0), "Globs of scope ids."),
		field("keys", list(publicKey, 0), ""),
		field("since", instant, ""),
		optional("until", instant, "A bare date means the end of that UTC day."),
		optional("maintainer", boolean, "Whether they may close a finding of a rule under waivers.never."),
	), 0), ""),
)}

// Checklist is the format of the head of checklists/NAME.md.
var Checklist = &Format{Name: "checklist", Handwritten: true, Schema: openObject(optional("version", anyText.orNull(), ""))}

// ChangeSubmission is the format of changes/.
var ChangeSubmission = act("change", "A change as its author hands it in.", "CH- in a change's first package, and else CP-", anyone, slices.Concat([]Field{
	optional("change", recordID, "The id of the change's first package, in a later one."),
	optional("branch", someText, ""),
	optional("base", someText, "What it is for, if not the default branch."),
	field("claims", list(someText, 0).nonEmpty(), "What its author says that it does."),
	optional("raised", object(dimensions()...), "The dimensions that its author raised."),
}, survey())...)

// ChangeReview is the format of change-reviews/.
var ChangeReview = act("change-review", "A verdict on one snapshot of a change.", "CV-", anyone,
	field("change", recordID, ""),
	field("snapshot", digest, "The snapshot that the reviewer saw."),
	field("verdict", oneOf(rules.ReviewVerdicts()...), ""),
	optional("early", boolean, "A review of the approach, which is never the final approval."),
	optional("lenses", list(someText, 0), ""),
	optional("findings", remarks, ""),
	optional("unverified", list(someText, 0), "What the reviewer could not check."),
	optional("survey", object(survey()...), "That snapshot, if no earlier record has it."),
	optional("signature", someText, signatureDoc),
)

// ChangeDecision is the format of change-decisions/.
var ChangeDecision = act("change-decision", "Where a change goes after its breaker tripped.", "CD-", anyone,
	field("change", recordID, ""),
	field("route", oneOf(rules.Routes()...), ""),
	field("note", someText, ""),
)

// Signoff is the format of signoffs/.
var Signoff = act("signoff", "A person's signed word on a scope's files.", "SO-", aPerson,
	field("scope_id", scopeID, ""),
	field("verdict", oneOf(rules.Approve, rules.AskForCorrection), ""),
	optional("checklist", object(field("name", someText, ""), optional("version", someText, ""), field("sha256", digest, "Of its text.")), ""),
	optional("findings", remarks, ""),
	optional("renews", recordID, "The reviewer's sign-off before this."),
	field("files", keyed(objectID), "Git's id of each file's content, by path."),
	field("signature", anyText, signatureDoc),
)

// Draw is the format of samples/.
var Draw = act("sample", "A random sample of the fixes that workers verified.", "SD-", anyone,
	field("seed", between(0, rules.MaxSeed), ""),
	field("rate", Schema{Type: Number, Max: 1}, "The share of each stratum that is drawn."),
	field("min", count(0, 0), "The least that is drawn from a stratum."),
	field("days", count(0, 0), "How far back it reaches."),
	field("strata", list(object(
		field("name", someText, "The verifier."),
		field("population", list(someText, 0), "The ids of the verifications that it was drawn from."),
		field("drawn", list(someText, 0), ""),
		optional("doubled_by", list(recordID, 0), "The critical judgements that doubled it."),
	), 0), ""),
)

// SampleJudgement is the format of sample-judgements/.
var SampleJudgement = act("sample-judgement", "A person's judgement of a worker's verification.", "SJ-", aPerson,
	field("fingerprint", fingerprint, ""),
	field("verification", someText, "Its id in the ledger."),
	field("verifier", someText, ""),
	optional("draw", recordID, "The draw that took it. Without one it counts in no rate."),
	field("defect", oneOf(rules.Defects()...), ""),
	optional("note", someText, ""),
	optional("spends", list(someText, 0), "After a major or critical defect, the fix's verifications so far."),
)

// Resume is the format of sample-resumes/.
var Resume = act("sample-resume", "A person's decision to trust a suspended worker again.", "SU-", aPerson,
	field("verifier", someText, ""),
)

// Incident is the format of incidents/.
var Incident = act("incident", "Something that went wrong although the checks passed.", "IN-", anyone,
	field("scope_id", scopeID, ""),
	field("level", oneOf(rules.S1, rules.S2, rules.S3), ""),
	field("note", someText, ""),
)

// Postmortem is the format of incident-closures/.
var Postmortem = act("incident-closure", "What closes an incident.", "IC-", aPerson,
	field("incident", recordID, ""),
	field("cause", someText, "Why the checks passed."),
	optional("guard", someText, "The caught mutant or the standard that guards against it now."),
	optional("no_guard", someText, "Why nothing does. It counts as a gap."),
)

const signatureDoc = `What "ssh-keygen -Y sign -n rota" makes of the digest of the record without its id and this.`

var (
	anyone  = oneOf(rules.Person, rules.Worker)
	aPerson = oneOf(rules.Person)

	objectID  = matching(`^[0-9a-f]{40,64}$`, "the id of a git object")
	treeEntry = matching(`^[0-7]{6} [0-9a-f]{40,64}$`, "a git mode and the id of an object")
	publicKey = Schema{Type: String, Pattern: &Pattern{`^\s*[a-z0-9@.-]+\s+AAAA`, rules.IsPublicKey, "an SSH public key: the whole line of a .pub file"}}
	// A malformed glob would match nothing, and so silently ask for nothing.
	closedGlob = Schema{Type: String, NonEmpty: true, Pattern: &Pattern{`.`, doublestar.ValidatePattern, "a glob, with its brackets and braces closed"}}

	remarks = list(object(
		field("severity", severity, ""), optional("path", someText, ""), optional("line", count(0, 0), ""), field("text", anyText, ""),
	), 0)

	riskRules = list(object(append([]Field{
		field("files", closedGlob, "The rule applies to a change to any of these."),
		optional("trigger", oneOf(rules.RiskTriggers()...), "It makes the change high risk."),
		optional("lenses", list(someText, 0), "What an approval must have looked for."),
	}, dimensions()...)...), 0).orNull()
	waivers = object(
		optional("max_days", between(1, 36500), "The longest that wont_fix and false_positive may hold."),
		optional("never", list(closedGlob, 0), "Globs of the rules that cannot be wont_fix, and that only a maintainer closes."),
	).orNull()
)

func act(name, doc, prefix string, role Schema, fields ...Field) *Format {
	return &Format{Name: name, Doc: doc, Schema: object(append([]Field{
		field("id", recordID, prefix+", then the first 10 digits of the digest of the rest, less any signature."),
		field("at", instant, ""),
		optional("turn", count(0, 0), "It orders the records of one second."),
		field("by", someText, ""),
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
		field("files", list(object(field("path", someText, ""), optional("old", treeEntry, ""), optional("new", treeEntry, "")), 0), "All that changed since the merge base."),
		field("scopes", list(scopeID, 0), "Those that it touches."),
		field("risk", object(
			field("profile", oneOf(rules.MicroRisk, rules.StandardRisk, rules.HighRisk), ""),
			field("dimensions", object(dimensions()...), ""),
			field("triggers", list(oneOf(rules.RiskTriggers()...), 0), ""),
			field("lenses", list(someText, 0), ""),
			field("reasons", list(someText, 0), ""),
		), ""),
		field("result", object(
			field("checks_run", list(checkName, 0), ""),
			field("checks_not_run", list(object(field("check", checkName, ""), field("reason", someText, "")), 0), ""),
			field("findings", remarks, "Those that the change adds."),
		), "What the self-review found."),
	}
}
