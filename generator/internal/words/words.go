// Package words is the site's vocabulary, so that pages, charts and the feed
// call each thing by one name.
package words

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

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

// Count writes a number with its noun, which takes an s in the plural.
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + Either(n, noun, noun+"s") }

// Either chooses between a singular and a plural.
func Either(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Date writes a UTC date.
func Date(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// Minute writes a UTC time to the minute.
func Minute(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") + " UTC" }

// Ago writes a number of days in the past.
func Ago(days int) string {
	if days == 0 {
		return "today"
	}
	return Count(days, "day") + " ago"
}

// Every writes a cadence.
func Every(days int) string {
	n, unit := days, "day"
	if days%7 == 0 {
		n, unit = days/7, "week"
	}
	return "every " + Either(n, unit, Count(n, unit))
}

// Open writes a count of open findings in its three parts.
func Open(o rules.Open) string {
	if o.Total() == 0 {
		return "0 open"
	}
	return fmt.Sprintf("%d open: %d present, %d gone and unconfirmed, %d not checked", o.Total(), o.Present, o.GoneUnconfirmed, o.NotChecked)
}

// Verdict sums up a run in a sentence or three.
func Verdict(r *audit.Review) string {
	verdict := fmt.Sprintf("%d new, %d reopened, %d fixed.", r.Counts.New, r.Counts.Reopened, r.Counts.Fixed)
	if r.Baseline() {
		verdict = "The scope's baseline: " + Count(r.Counts.New, "finding") + "."
	}
	verdict += " It leaves " + Open(r.Counts.Open()) + "."
	if r.Partial() {
		verdict += " The review was partial."
	}
	return verdict
}
