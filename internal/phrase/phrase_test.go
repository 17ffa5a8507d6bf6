package phrase

import "testing"

func TestPhrases(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Clip("ééé", 3), "ééé"},
		{Clip("éééé", 3), "éé…"},
		{Clip("a\xff", 3), "a\uFFFD"},
		{Count(1, "run"), "1 run"},
		{Count(0, "run"), "0 runs"},
		{And([]string{"a"}), "a"},
		{Or([]string{"a", "b", "c"}), "a, b or c"},
		{Instead("scr", []string{"repo:src", "repo:website"}), `did you mean "repo:src"?`},
		{Instead("nothing", []string{"repo:src"}), `choose from "repo:src"`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
