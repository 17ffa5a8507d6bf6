package permalink

// The pages of a workspace that has records of people's judgement.
const (
	Changes   = "changes.html"
	Reviewers = "reviewers.html"
	Waivers   = "waivers.html"
	Quality   = "quality.html"
	Incidents = "incidents.html"
)

// Change returns the page of a change.
func Change(id string) string { return "changes/" + id + ".html" }

// Checklist returns the page of a checklist.
func Checklist(name string) string { return "checklists/" + slug(name) + ".html" }

// SignoffBadge returns the badge of a scope's sign-off, less its ending.
func SignoffBadge(id string) string { return "badges/signoffs/" + slug(id) }
