package format

// SelfReview is the format of self-reviews/.
var SelfReview = &Format{Name: "self-review", Doc: "A worker's review of its own change.", Schema: object(
	field("self_review_id", recordID, ""),
	field("change", text(200), "The branch, commit or patch."),
	field("changed_paths", list(text(200), 200).nonEmpty(), ""),
	field("scopes_touched", list(scopeID, 60), "The scopes whose selectors match those paths."),
	field("checks_run", list(object(
		field("check", checkName, ""),
		field("result", result, ""),
		field("output_ref", reference, ""),
	), 20), ""),
	checksNotRun,
	field("own_findings", rows(40, findingRef, field("fixed_in_change", boolean, "")), "Every problem found, fixed or not."),
	field("handed_to", text(120), "Who reviews the change next."),
	field("self_approval", always(false), ""),
)}

// CoverageReview is the format of coverage-reviews/.
var CoverageReview = &Format{Name: "coverage-review", Doc: "What the reviews missed in a window of dates.", Schema: object(
	field("review_id", recordID, ""),
	field("log_ref", pin, "The entries that it read."),
	field("window", object(field("from", date, ""), field("to", date, "")), "Both dates are included."),
	field("never_reviewed", list(scopeID, 1000), ""),
	field("overdue_twice", list(scopeID, 1000), "Scopes that were urgent at some time in the window."),
	field("checks_never_failing", list(checkName, 200), ""),
	field("checks_often_not_run", list(object(
		field("check", checkName, ""),
		field("not_run", count(0, 1e6), ""),
		field("runs", count(0, 1e6), ""),
	), 200), "Checks that could not run at least twice, and in at least half of their runs."),
	field("recurring", rows(200, field("reopened", count(1, 1000), "")), "Findings that were reopened."),
	field("proposals", list(object(field("what", text(300), ""), field("verb", verb, "")), 10), ""),
)}
