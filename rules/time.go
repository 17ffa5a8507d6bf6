package rules

import (
	"fmt"
	"strings"
	"time"
)

// A Time is an instant and the text that its record has for it. The text is kept
// because digests are computed from it.
type Time struct {
	instant time.Time
	text    string
}

// At returns t in UTC, to the second, formatted as rota writes times.
func At(t time.Time) Time {
	t = t.UTC().Truncate(time.Second)
	return Time{t, t.Format(time.RFC3339)}
}

// ParseTime reads RFC 3339, with the seconds optional and T or a space in the
// middle, or a bare date, which is the start of that UTC day.
func ParseTime(text string) (Time, error) {
	const date, minutes = len(time.DateOnly), len("2006-01-02T15:04")
	full := strings.ToUpper(text)
	switch {
	case len(full) == date:
		full += "T00:00:00Z"
	case len(full) >= minutes && full[minutes-3] == ':' && !strings.Contains(full, ","):
		if full[date] == ' ' {
			full = full[:date] + "T" + full[date+1:]
		}
		if !strings.HasPrefix(full[minutes:], ":") {
			full = full[:minutes] + ":00" + full[minutes:]
		}
	default:
		return Time{}, invalidTime(text)
	}
	if t, err := time.Parse(time.RFC3339, full); err == nil {
		return Time{t.UTC(), text}, nil
	}
	if _, err := time.Parse(time.RFC3339, full+"Z"); err == nil {
		return Time{}, fmt.Errorf("%q has no time zone; add Z for UTC, or an offset such as +02:00", text)
	}
	return Time{}, invalidTime(text)
}

func invalidTime(text string) error {
	return fmt.Errorf("%.40q is not a valid time; write it as 2026-03-09T14:30Z, or as the date 2026-03-09", text)
}

// UTC returns the instant. For a bare date it is the start of that day.
func (t Time) UTC() time.Time { return t.instant }

// End returns the last instant that t includes as a deadline: the end of the
// day for a bare date, and otherwise the instant itself.
func (t Time) End() time.Time {
	if len(t.text) == len(time.DateOnly) {
		return t.instant.Add(24*time.Hour - time.Nanosecond)
	}
	return t.instant
}

// IsZero reports whether t is absent.
func (t Time) IsZero() bool { return t.text == "" }

// String returns the text in the record.
func (t Time) String() string { return t.text }

// MarshalText returns the text in the record.
func (t Time) MarshalText() ([]byte, error) { return []byte(t.text), nil }

// UnmarshalText reads a time as [ParseTime] does.
func (t *Time) UnmarshalText(text []byte) (err error) {
	*t, err = ParseTime(string(text))
	return err
}

// Days returns the difference of the UTC calendar dates of two instants, so
// two minutes around midnight are one day.
func Days(from, to time.Time) int {
	const day = 24 * time.Hour
	return int((to.Truncate(day).Unix() - from.Truncate(day).Unix()) / int64(day/time.Second))
}
