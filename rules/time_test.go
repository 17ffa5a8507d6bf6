package rules_test

import (
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/rules"
)

func at(text string) rules.Time {
	t, err := rules.ParseTime(text)
	if err != nil {
		panic(err)
	}
	return t
}

func TestParseTime(t *testing.T) {
	for text, want := range map[string]string{
		"2026-03-09T14:30:15Z":             "2026-03-09T14:30:15Z",
		"2026-03-09T14:30Z":                "2026-03-09T14:30:00Z",
		"2026-03-09 14:30+02:00":           "2026-03-09T12:30:00Z",
		"2026-03-09t23:30:00-05:00":        "2026-03-10T04:30:00Z",
		"2026-03-09T14:30:15.250000+00:00": "2026-03-09T14:30:15.25Z",
		"2026-03-09":                       "2026-03-09T00:00:00Z",
	} {
		if got := at(text); got.UTC().Format(time.RFC3339Nano) != want || got.String() != text {
			t.Errorf("%s reads as %v and is spelled %s; want %s", text, got.UTC(), got, want)
		}
	}
}

func TestParseTimeNamesTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"2026-03-09T14:30":       "no time zone",
		"2026-03-09 14:30:15":    "no time zone",
		"2026-02-30":             "not a valid time",
		"2026-03-09T4:30:00Z":    "not a valid time",
		"2026-03-09T14:30:15,5Z": "not a valid time",
		"09/03/2026":             "not a valid time",
		"ɐɐɐɐɐ":                  "not a valid time",
		"":                       "not a valid time",
	} {
		if _, err := rules.ParseTime(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}

func TestDaysAreCalendarDaysInUTC(t *testing.T) {
	for _, c := range []struct {
		from, to string
		want     int
	}{
		{"2026-03-09T23:59Z", "2026-03-10T00:01Z", 1},
		{"2026-03-09T00:00Z", "2026-03-09T23:59Z", 0},
		{"2026-03-09T12:00Z", "2026-03-10T01:00+02:00", 0},
		{"2024-02-28", "2024-03-01", 2},
		{"1969-12-31T12:00Z", "1970-01-01T06:00Z", 1},
		{"0001-01-01", "9999-12-31", 3652058},
		{"2026-03-10", "2026-03-09", -1},
	} {
		if got := rules.Days(at(c.from).UTC(), at(c.to).UTC()); got != c.want {
			t.Errorf("Days(%s, %s) = %d, want %d", c.from, c.to, got, c.want)
		}
	}
}
