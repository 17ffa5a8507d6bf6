package secret

import (
	"regexp"
	"strings"
)

const hiddenString = `"…"`

// quoted matches a string in quotes, also one that the end of a title cuts off. An apostrophe neither starts nor ends one.
var quoted = regexp.MustCompile(`(?s)"(?:\\.|.)*?(?:"|$)|(?:\B|\b(?i:[bfru]{1,2}))'(?:\\.|.)*?(?:'\B|$)|“.*?(?:”|$)|‘.*?(?:’\B|$)`)

// HideStrings returns a title without what it has in quotes. It is for the other findings of a file
// with a secret: a tool that suggests how to rewrite a statement quotes all of it, whichever line it reports.
func HideStrings(title string) string {
	if !strings.ContainsAny(title, `"'“‘`) {
		return title
	}
	return quoted.ReplaceAllLiteralString(title, hiddenString)
}

// HasHiddenString reports whether a title may have come from [HideStrings].
func HasHiddenString(title string) bool { return strings.Contains(title, hiddenString) }
