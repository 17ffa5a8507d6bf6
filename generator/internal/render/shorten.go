package render

import "regexp"

var (
	// In HTML, the next cell, item or section ends each of these, as does the end of its parent.
	optionalEndTag = regexp.MustCompile(`</(?:td|th|thead|tbody|li|dt|dd)>\n?`)
	// Only these attributes lose their quotes, so that programs can still search pages for id="…" and href="…".
	oneWordAttribute = regexp.MustCompile(` (class|rel|role|scope|tabindex)="([\w-]+)"([ >])`)
)

// shorten removes from a template's text what HTML does not need. Browsers build the same
// elements from it, and a template stays easy to read.
func shorten(text string) string {
	text = optionalEndTag.ReplaceAllString(text, "")
	for oneWordAttribute.MatchString(text) { // Two in a row share a space, so they take a pass each.
		text = oneWordAttribute.ReplaceAllString(text, " $1=$2$3")
	}
	return text
}
