package git

import "testing"

func TestWebAddress(t *testing.T) {
	for remote, want := range map[string]string{ //nolint:gosec // Invented passwords, to be dropped.
		"https://example.org/team/app.git":               "https://example.org/team/app",
		"https://user:secret@example.org:8443/team/app/": "https://example.org:8443/team/app",
		"https://secret@example.org/app.git?token=s#s":   "https://example.org/app",
		"https://user:se@cret@example.org/app":           "https://example.org/app",
		"https://user:12/cret@example.org/app":           "",
		"https://user:se/cret@example.org/app":           "",
		"http://example.org/my app":                      "http://example.org/my%20app",
		"git@example.org:team/sub/app.git":               "https://example.org/team/sub/app",
		"ssh://git:secret@example.org:2222/team/app.git": "https://example.org/team/app",
		"work:team/app":    "",
		`C:\repos\app`:     "",
		"/srv/git/app.git": "",
		"file:///srv/app":  "",
		"":                 "",
	} {
		if got := webAddress(remote); got != want {
			t.Errorf("%s: got %q, want %q", remote, got, want)
		}
	}
}
