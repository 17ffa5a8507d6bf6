package revision

import "testing"

func TestVersion(t *testing.T) {
	type parts struct {
		commit, tree string
		dirty        bool
	}
	for version, want := range map[Version]parts{
		"commit abc1234":                    {"abc1234", "abc1234", false},
		"commit abc1234 + 0123456789abcdef": {"abc1234", "0123456789abcdef", true},
		"commit abc1234 + local edits":      {"abc1234", "abc1234", true},
		"commit abc1234, on Friday":         {"abc1234", "abc1234", false},
		"commit abc123":                     {},
		"commit defaced_page":               {},
		"commit abc1234é":                   {},
		"build abc1234":                     {},
	} {
		if got := (parts{version.Commit(), version.Tree(), version.Dirty()}); got != want {
			t.Errorf("%q gives %+v, want %+v", version, got, want)
		}
	}
}
