package escape

import (
	"net/url"
	"strings"
	"unicode"
)

// WebLink returns an absolute https or http address, with its scheme in lower case. For anything else it returns "".
func WebLink(address string) string {
	unprintable := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) || r == unicode.ReplacementChar }
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || u.User != nil {
		return ""
	} else if strings.ContainsFunc(address, unprintable) {
		return ""
	}
	return u.Scheme + address[len(u.Scheme):]
}
