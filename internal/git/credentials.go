package git

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// addressParts matches the scheme, the user and password, the host and path, and the query. People leave
// characters such as / and @ unescaped in a password, so it goes on to the last @.
var addressParts = regexp.MustCompile(`(?s)^([^:/@]+(?:::[^:/@]+)?://)?(?:(.*)@)?([^?#]*)(.*)$`)

// credentialsOf returns the parts of an address that may be secret, and the address without them.
func credentialsOf(address string) (secrets []string, plain string) {
	if IsLocal(address) || strings.HasPrefix(address, "file://") {
		return nil, address
	}
	parts := addressParts.FindStringSubmatch(address)
	scheme, user, place, query := parts[1], parts[2], parts[3], parts[4]
	if scheme == "" || strings.Contains(scheme, "ssh") { // There the user's name is no secret, as it can be for HTTP.
		name, password, _ := strings.Cut(user, ":")
		return []string{password}, scheme + strings.TrimPrefix(name+"@", "@") + place + query
	}
	return []string{user, query}, scheme + place
}

// IsLocal reports whether git takes an address for a path: it has no colon before its first slash, unless after a drive's letter.
func IsLocal(address string) bool {
	start, _, _ := strings.Cut(address, "/")
	return !strings.Contains(start, ":") || filepath.VolumeName(address) != ""
}

// WithoutCredentials returns an address with no password or token.
func WithoutCredentials(address string) string {
	_, plain := credentialsOf(address)
	return plain
}

var userInAddress = regexp.MustCompile(`(https?://)[^\s'"]*@`)

// HideCredentials removes an address's credentials from a message, and also the user of any web address in it,
// which git's settings may have put there.
func HideCredentials(message, address string) string {
	secrets, plain := credentialsOf(address)
	message = userInAddress.ReplaceAllString(strings.ReplaceAll(message, address, plain), "$1")
	// Git quotes pieces of an address that it cannot parse, and may decode them first.
	var pieces []string
	for _, secret := range secrets {
		decoded, _ := url.PathUnescape(secret) // If it is not escaped properly, git does not decode it either.
		for _, form := range []string{secret, decoded} {
			parts := strings.FieldsFunc(form, func(r rune) bool { return strings.ContainsRune(":/@?#&=", r) })
			pieces = append(append(pieces, form), parts...)
		}
	}
	slices.SortFunc(pieces, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	const shortest = 4 // A shorter piece is a part of too many ordinary words.
	for _, piece := range pieces {
		if len(piece) >= shortest {
			message = strings.ReplaceAll(message, piece, "***")
		}
	}
	return message
}
