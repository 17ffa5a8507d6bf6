// Package words is the site's vocabulary, so that pages, charts and the feed
// call each thing by one name.
package words

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// SiteTitle is rota.yaml's title, or else the catalog's target.
func SiteTitle(h *audit.History) string { return cmp.Or(h.Config().Title, h.Catalog().Target) }

var classes = map[rules.Class]string{
	rules.New:             "New",
	rules.Reopened:        "Reopened",
	rules.StillOpen:       "Still open",
	rules.GoneUnverified:  "Gone, unverified",
	rules.GoneUnexplained: "Gone, unexplained",
	rules.NotChecked:      "Not checked",
	rules.Fixed:           "Fixed",
	rules.DecidedSeen:     "Decided, still seen",
	rules.DecidedUnseen:   "Decided, not seen",
}

// Class names a class of finding.
func Class(c rules.Class) string { return classes[c] }

// Name turns a value of the records, such as never_reviewed, into a label.
func Name[T ~string](value T) string {
	if string(value) == string(rules.WontFix) {
		return "Won't fix"
	}
	text := strings.ReplaceAll(string(value), "_", " ")
	return strings.ToUpper(text[:min(1, len(text))]) + text[min(1, len(text)):]
}

// Date writes a UTC date.
func Date(t time.Time) string {
	// Of all layouts, only this one has a fast path in package time.
	date, _, _ := strings.Cut(t.UTC().Format(time.RFC3339), "T")
	return date
}

// Minute writes a UTC time to the minute.
func Minute(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") + " UTC" }

// Ago writes a number of days in the past.
func Ago(days int) string {
	if days == 0 {
		return "today"
	}
	return phrase.Count(days, "day") + " ago"
}

// In writes a number of days to come.
func In(days int) string {
	if days == 0 {
		return "today"
	}
	return "in " + phrase.Count(days, "day")
}

// Every writes a cadence.
func Every(days int) string {
	n, unit := days, "day"
	if days%7 == 0 {
		n, unit = days/7, "week"
	}
	return "every " + phrase.Either(n, unit, phrase.Count(n, unit))
}

// Open writes a count of open findings in its three parts.
func Open(o rules.Open) string {
	if o.Total() == 0 {
		return "0 open"
	}
	return fmt.Sprintf("%d open: %d present, %d gone and unconfirmed, %d not checked",
		o.Total(), o.Present, o.GoneUnconfirmed, o.NotChecked)
}

// Title is what was known of a finding at a step, or else its fingerprint.
func Title(step *audit.Step) string { return cmp.Or(step.Details.Title, step.Finding.Fingerprint) }

// Status names a finding's status: by its class, unless that would mislead.
func Status(s status.Status) string {
	return cmp.Or(statuses[s.State], Class(s.Class))
}

var statuses = map[status.State]string{
	status.Untraced: "Untraced", status.Lapsed: "Decision lapsed",
	status.Overturned: "Verification overturned", status.FixedUnproven: "Fixed, unproven",
}
