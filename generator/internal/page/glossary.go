package page

import (
	"cmp"
	"html/template"
	"slices"
	"strings"
)

// A glossary is the address of the guide, which defines each term of the site.
type glossary string

var toAnchor = strings.NewReplacer(" ", "-", ",", "", "'", "")

// stableAnchors keeps links into the guide working. It maps the anchor that a term
// or a heading would get from its text to the anchor that it was published with.
var stableAnchors = map[string]string{
	"does-not-count":          "earns-nothing",
	"invalidated":             "spent",
	"never-failed-but-proven": "quiet-and-proven",
	"never-failed-not-proven": "only-quiet",
	"signed-off":              "reviewed",
	"sign-offs-and-waivers":   "what-people-vouch-for",
	"sampling-and-incidents":  "when-the-machines-are-wrong",
}

// meaning returns the address of a term's definition.
func (g glossary) meaning(term string) string {
	anchor := toAnchor.Replace(strings.ToLower(term))
	return string(g) + "#" + cmp.Or(stableAnchors[anchor], anchor)
}

// term links a term to its meaning. It shows the term, unless it is given another text.
func (g glossary) term(term string, shown ...string) template.HTML {
	text := cmp.Or(strings.Join(shown, " "), term)
	href := template.HTMLEscapeString(g.meaning(term))
	//nolint:gosec // Both parts are escaped.
	return template.HTML(`<a class=term href="` + href + `">` + template.HTMLEscapeString(text) + `</a>`)
}

// termOfWord maps a word in a sentence to the term that defines it.
var termOfWord = map[string]string{
	"scope": "scope", "scopes": "scope", "interval": "interval", "intervals": "interval", "window": "window", "windows": "window",
	"schedule": "schedule", "approval": "approval", "catalog": "catalog", "pick": "pick", "rotation": "pick", "churn": "churn",
	"score": "score", "fresh": "fresh", "overdue": "overdue", "urgent": "urgent", "partial": "partial", "baseline": "baseline",
	"unproven": "unproven", "open": "open", "present": "present", "unconfirmed": "gone, unconfirmed", "checked": "not checked",
	"fixed": "fixed", "reopened": "reopened", "verified": "verification", "verification": "verification", "decision": "decision",
	"settling": "settling", "audit": "audit", "check": "check", "severity": "severity", "fingerprint": "fingerprint",
	"selector": "selector", "trigger": "trigger", "cadence": "window", "scheduled": "schedule", "replayed": "replayed",
}

// explain links the first mention of each term in a sentence.
func (g glossary) explain(sentence string) template.HTML {
	var html strings.Builder
	html.Grow(4 * len(sentence))
	linked := make([]string, 0, 8)
	written, at := 0, 0
	for token := range strings.SplitAfterSeq(sentence, " ") {
		word := strings.TrimRightFunc(token, endsWord)
		if term := termOfWord[strings.ToLower(word)]; term != "" && !slices.Contains(linked, term) {
			html.WriteString(template.HTMLEscapeString(sentence[written:at]))
			html.WriteString(string(g.term(term, word)))
			linked, written = append(linked, term), at+len(word)
		}
		at += len(token)
	}
	html.WriteString(template.HTMLEscapeString(sentence[written:]))
	return template.HTML(html.String()) //nolint:gosec // It is escaped.
}

func endsWord(r rune) bool { return r == ' ' || r == '.' || r == ',' || r == ':' || r == ';' }
