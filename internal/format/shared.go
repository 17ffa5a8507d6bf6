package format

import "github.com/rota/rota/rules"

const datePattern = `[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])`

// The schemas that several formats share.
var (
	recordID = matching(`^[A-Za-z0-9][A-Za-z0-9._-]{0,40}$`,
		"at most 41 letters, digits, dots, hyphens and underscores, starting with a letter or a digit")
	digest  = checked(`^[0-9a-f]{64}$`, rules.IsDigest, "a SHA-256 digest: 64 lowercase hex digits")
	date    = matching(`^`+datePattern+`$`, "a date such as 2026-03-09")
	instant = Schema{Type: String, Pattern: &Pattern{
		Expr: `^` + datePattern + `([Tt ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\.[0-9]+)?)?([Zz]|[+-][0-9]{2}:[0-9]{2}))?$`,
	}}

	boolean      = Schema{Type: Boolean}
	anyText      = Schema{Type: String}
	nonEmptyText = text(0)
	scopeID      = text(80)
	checkName    = text(120)
	verb         = text(120)
	reference    = text(200)
	fingerprint  = text(160)
	trigger      = oneOf(rules.Scheduled, rules.Manual)
	result       = oneOf(rules.Pass, rules.Fail)
	severity     = oneOf(rules.P0, rules.P1, rules.P2, rules.P3)

	pin = object(
		field("store", text(64), `Who keeps the pinned record; "rota" for this workspace.`),
		field("key", text(256), "Its name in that store."),
		field("version", between(1, 1e9), "Its version. For the log, one more than the number of entries."),
		field("value_sha256", digest, "The SHA-256 of its RFC 8785 form."),
	)
	checksNotRun = field("checks_not_run", list(object(
		field("check", checkName, ""),
		field("reason", text(300), ""),
	), 20), "The checks that did not run, and why.")
)
