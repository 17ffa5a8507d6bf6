package git

import (
	"strings"
	"testing"
)

func TestAnAddressLosesItsCredentials(t *testing.T) {
	for address, want := range map[string]string{ //nolint:gosec // The passwords are invented.
		"https://user:s3cret@example.org/a.git":        "https://example.org/a.git",
		"https://s3cret@example.org/a.git":             "https://example.org/a.git",
		"HTTPS://user:s3cret/an@d?x@example.org/a.git": "HTTPS://example.org/a.git",
		"https://user:s3%63ret@example.org:8443/a":     "https://example.org:8443/a",
		"https://example.org/a.git?token=s3cret":       "https://example.org/a.git",
		"helper::https://s3cret@example.org/a.git":     "helper::https://example.org/a.git",
		"ssh://git:s3cret@example.org/a.git":           "ssh://git@example.org/a.git",
		"git:s3cret@example.org:a.git":                 "git@example.org:a.git",
		"git@example.org:acme/a.git":                   "git@example.org:acme/a.git",
		"example.org:a.git":                            "example.org:a.git",
		"file:///srv/@acme/a.git":                      "file:///srv/@acme/a.git",
		"../@acme/a:b":                                 "../@acme/a:b",
	} {
		if got := WithoutCredentials(address); got != want {
			t.Errorf("%s gives %s, want %s", address, got, want)
		}
		if !strings.Contains(address, "s3") {
			continue
		}
		message := HideCredentials("cannot use '"+address+"/', nor port s3cret, nor 'https://other:t0ken@example.org/b'", address)
		if strings.Contains(message, "s3") || strings.Contains(message, "t0ken") || !strings.Contains(message, "https://example.org/b") {
			t.Errorf("%s gives the message %s", address, message)
		}
	}
}
