package format

import "github.com/rota/rota/rules"

// Ledger is the format of one line of ledger.jsonl or ledger/.
var Ledger = &Format{Name: "ledger", Doc: "One line of the ledger: a fix, a verification, a decision or its withdrawal.", Schema: object(
	field("id", nonEmptyText, "FX-, VF-, DC- or WD-, then the first 10 digits of the digest of the other fields."),
	field("type", oneOf(rules.Fix, rules.Verification, rules.Decision, rules.Withdrawal), ""),
	field("fingerprint", fingerprint, ""),
	field("at", instant, ""),
	field("by", nonEmptyText, ""),
	only(rules.Fix, field("ref", nonEmptyText, "The commit, or a description of the fix.")),
	only(rules.Verification, field("fix", nonEmptyText, "The id of the fix that was verified.")),
	only(rules.Verification, field("role", oneOf(rules.Worker, rules.Person), "")),
	only(rules.Verification, optional("level", between(1, 5),
		"How far the verifier got: asserted, pointed at a line, traced, ran code, reproduced in the running product.")),
	only(rules.Decision, field("reason", oneOf(rules.WontFix, rules.Duplicate, rules.FalsePositive, rules.RuleRetired), "")),
	only(rules.Withdrawal, only(rules.Decision, field("note", nonEmptyText, ""))),
	only(rules.Decision, optional("until", instant, "The finding is open again after this. A bare date means the end of that UTC day.")),
	only(rules.Withdrawal, field("decision", nonEmptyText, "The id of the decision that is withdrawn.")),
).taggedBy("type")}
