package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// Waivers limits the decisions that close a finding without a fix. A nil Waivers
// limits none.
type Waivers struct {
	MaxDays int      `json:"max_days,omitzero"`
	Never   []string `json:"never,omitempty"` // globs of rules
}

// forbids reports whether a rule is under waivers.never.
func (w *Waivers) forbids(rule string) bool {
	// A rule is not a path, so a star also matches its slashes.
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	return w != nil && rule != "" && slices.ContainsFunc(w.Never, func(glob string) bool {
		return glob == rule || doublestar.MatchUnvalidated(flat(glob), flat(rule))
	})
}

// NeedExpiry reports whether wont_fix and false_positive must have an until.
//
// Deprecated: For rota's own use.
func (w *Waivers) NeedExpiry() bool { return w != nil && w.MaxDays > 0 }

// Refuses says why a decision on a finding of this rule is not allowed, or returns "".
//
// Deprecated: For rota's own use.
func (w *Waivers) Refuses(decision *Line, rule string, register *Register) (refusal Refusal, why string) {
	at := decision.At.UTC()
	switch {
	case w.forbids(rule) && decision.Reason == WontFix:
		return NotWaivable, fmt.Sprintf("rota.yaml lists %s under waivers.never, so it cannot be closed as wont_fix; fix it", rule)
	case w.forbids(rule) && !register.Maintainer(decision.By, at):
		const format = "rota.yaml lists %s under waivers.never, and %q is not a maintainer in reviewers.yaml; ask a maintainer to close it"
		return NotWaivable, fmt.Sprintf(format, rule, decision.By)
	case !w.NeedExpiry() || decision.Reason == Duplicate:
	case decision.Until.IsZero() || Days(at, decision.Until.End()) > w.MaxDays:
		const format = "rota.yaml allows a waiver of %d days at most; close it with an --until no later than %s"
		return WaiverTooLong, fmt.Sprintf(format, w.MaxDays, at.AddDate(0, 0, w.MaxDays).Format(time.DateOnly))
	}
	return "", ""
}
