package track

import (
	"strings"
	"testing"
)

func TestWhichTitlesAreTheSame(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("word ", 50)
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{"took 1.25s", "took 1m3.5s", true},
		{"took 12 ms", "took 9 ms", true},
		{"<Pool at 0x7f3a10>", "<Pool at 0x7f9b20>", true},
		{"dial 127.0.0.1:40123", "dial 127.0.0.1:39001", true},
		{"no /tmp/abc/x", "no /tmp/def/x", true},
		{"at 2027-03-01T10:00:00Z", "at 2027-03-02T11:30:05Z", true},
		{"after 5s " + long + "and…", "after 15s " + long + "an…", true},
		{"assert 3 == 4", "assert 3 == 5", false},
		{"Line too long (130 > 120)", "Line too long (125 > 120)", false},
		{"requests 2.1.0 is unsafe", "requests 2.2.0 is unsafe", false},
		{"one " + long + "…", "two " + long + "…", false},
	} {
		if SameTitle(test.a, test.b) != test.same {
			t.Errorf("%q and %q: want %t", test.a, test.b, test.same)
		}
	}
}

func TestWhichMessagesAreTheSame(t *testing.T) {
	t.Parallel()
	if !SameMessage("a failed 3 times\nb failed", "b failed\na failed 12 times") || SameMessage("a failed", "a failed\nb failed") {
		t.Error("only the order and the numbers may differ")
	}
}
