package format

import "github.com/rota/rota/rules"

// Log is the format of log.
var Log = &Format{Name: "log", Doc: "Every run in order, and the resulting coverage.", Schema: object(
	field("log_id", recordID, ""),
	field("catalog_ref", pin, "The catalog that coverage was computed from."),
	field("as_of", instant, "The time that coverage was computed for."),
	field("entries", list(object(
		field("run_id", recordID, ""),
		field("scope_id", scopeID, ""),
		field("reviewed_at", instant, ""),
		field("target_version", text(120), ""),
		field("trigger", trigger, ""),
		field("counts", counts(), "The length of each list of the run's diff."),
	), 2000), "Only ever appended to."),
	field("coverage", object(
		field("scopes_total", count(1, 1000), ""),
		field("reviewed_within_interval", count(0, 1000), ""),
		field("never_reviewed", list(scopeID, 1000), "In catalog order."),
		field("overdue", list(scopeID, 1000), "In catalog order."),
	), ""),
	field("open_findings", count(0, 1e5), "The sum of all counts except fixed, in each scope's last entry."),
)}

func counts() Schema {
	var fields []Field
	for _, class := range rules.Classes() {
		fields = append(fields, field(string(class), count(0, 1e6), ""))
	}
	return object(fields...)
}

// Pick is the format of picks/.
var Pick = &Format{Name: "pick", Doc: "One window's ranking, and the scopes taken from it.", Schema: object(
	field("pick_id", recordID, ""),
	field("catalog_ref", pin, ""),
	field("log_ref", pin, "The entries that it was ranked from."),
	field("as_of", instant, ""),
	field("scopes_per_window", count(1, 10), ""),
	field("candidates", list(object(
		field("scope_id", scopeID, ""),
		field("last_reviewed", instant.orNull(), ""),
		field("days_since", count(0, 1e5).orNull(), ""),
		field("churn", amount(1e8), "Since the last review, in the scope's measure."),
		field("open_high", count(0, 1000), "Open P0 and P1 findings."),
		field("overdue", boolean, ""),
		field("urgent", boolean, ""),
		field("score", amount(1e4).orNull(), "Null if never reviewed; may be null if urgent."),
		field("rank", count(1, 60), ""),
	), 60).nonEmpty(), "Every scope of the catalog."),
	field("picked", list(scopeID, 10), ""),
)}
