package format

import "github.com/rota/rota/rules"

// Catalog is the format of catalog and of pins/.
var Catalog = &Format{Name: "catalog", Doc: "The reviewed project, divided into scopes.", Handwritten: true, Schema: object(
	field("catalog_id", recordID, ""),
	field("target", text(200), "What is reviewed. It titles the site unless rota.yaml does."),
	field("version", text(120), "Your own label for this version of the catalog."),
	optional("nested", boolean, `A scope takes its files from the one around it, and the selector "." takes the rest.`),
	field("scopes", list(object(
		field("scope_id", scopeID, "Unique in the catalog."),
		field("kind", oneOf(rules.RepoPath, rules.SitePage, rules.VideoSegment, rules.DocsPage), ""),
		field("selector", text(200), "A glob of files, or words that identify a page or a video segment."),
		field("checks", list(catalogCheck, 10).nonEmpty(), "The checks that each run of the scope must list."),
		field("max_interval_days", between(1, 365), "The scope is overdue after this many days."),
		field("churn", object(
			field("measure", text(120), `Such as "changed lines".`),
			field("cap", Schema{Type: Number, Min: 0.001, Max: 1e6}, "The churn that adds a full point to the scope's score."),
		), ""),
	), 60).nonEmpty(), ""),
)}

// The rule not-run-listed-apart would refuse every run of a check with a reserved name.
var catalogCheck = Schema{Type: String, NonEmpty: true, MaxLength: 120, Reserved: []string{"not_run", "skipped", "unknown"}}

// Schedule is the format of schedule.
var Schedule = &Format{Name: "schedule", Doc: "A proposal of how often to review.", Handwritten: true, Schema: object(
	field("schedule_id", recordID, ""),
	field("catalog_ref", pin, "The catalog that the schedule was proposed for."),
	field("activation", oneOf(rules.NotActivated), "A schedule never activates itself."),
	field("activation_path", text(400), "What will run it, once it is approved."),
	field("cadence", object(
		field("every", matching(`^P0*[1-9][0-9]{0,3}[DW]$`, "days or weeks, such as P3D or P1W"), "The length of a window."),
		field("at_utc", matching(`^([01][0-9]|2[0-3]):[0-5][0-9]$`, "a time of day such as 06:00"), "When a window opens."),
	), ""),
	field("scopes_per_window", count(1, 10), "How many scopes a pick takes."),
	field("per_window", object(
		field("max_runtime_seconds", between(60, 86400), ""),
		field("max_model_calls", count(0, 1e5).orNull(), ""),
		field("max_outstanding", count(1, 10), ""),
	), "The budget of one window."),
	field("enqueues", list(verb, 1).nonEmpty(), "The action that a window starts."),
	field("start", instant.orNull(), ""),
	field("stop", instant.orNull(), ""),
	field("approval_needed", always(true), ""),
	field("missed_windows", text(200), "What happens to a missed window."),
	field("enqueue_identity", text(200), "What identifies the work of one window."),
)}

// Approval is the format of approvals/.
var Approval = &Format{Name: "approval", Doc: "A person's decision on the schedule.", Handwritten: true, Schema: object(
	field("approval_id", recordID, ""),
	field("plan_ref", nonEmptyText, `What was decided on. "schedule DIGEST catalog DIGEST" ties it to those versions.`),
	field("decision", oneOf(rules.Approved, rules.ApprovedWithChanges, rules.Declined), ""),
	field("scope", list(scopeID, 0), "The ids of the scopes that it allows."),
	field("allowance", anyText, "The budget of a window, in words."),
	field("changes", list(nonEmptyText, 0), "The conditions of the approval."),
	field("decided_by_role", nonEmptyText, ""),
	field("decided_at", instant, ""),
	field("expires", instant, "A bare date means the end of that UTC day."),
)}
