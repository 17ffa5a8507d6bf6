package escape

import "testing"

func TestOnlyWebAddressesAreLinks(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{
		"https://example.org/a?b#c": "https://example.org/a?b#c", "HTTP://example.org": "http://example.org",
		"javascript:alert(1)": "", " https://example.org": "", "data:text/html,x": "", "file:///etc": "", "//example.org": "",
		"https:example.org": "", "https:///a": "", "https://good.example@bad.example": "", "https://example.org/a b": "",
		"https://example.org/\n": "", "https://example.org/\u202e": "", "rules/a.html": "", "": "",
	} {
		if got := WebLink(address); got != want {
			t.Errorf("%q gives %q", address, got)
		}
	}
}
