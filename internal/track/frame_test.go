package track

import (
	"strings"
	"testing"

	"github.com/rota/rota/rules"
)

func TestAMessageLosesItsCode(t *testing.T) {
	t.Parallel()
	source := stripEach(strings.Split("def pay(card):\n    total = price * count + shipping\n    else:\n    return total", "\n"))
	for name, test := range map[string]struct{ message, want string }{
		"no code":             {"Bad\n\nor else: worse", "Bad\n\nor else: worse"},
		"a gutter":            {"Bad\n  1 | other(file)\n> 2 | x\n    | ^^^\nSee more", "Bad\n[code left out]\nSee more"},
		"a caret":             {"Bad\n    return total\n    ^~~~\nSee more", "Bad\n[code left out]\nSee more"},
		"numbered lines":      {"Bad\n1: def pay(card):\n> 4: return total\nSee more", "Bad\n[code left out]\nSee more"},
		"a diff":              {"Bad\n-    return total\nSee more", "Bad\n[code left out]\nSee more"},
		"a fence":             {"Bad\n```py\nother(file)\n```\nSee more", "Bad\n[code left out]\nSee more"},
		"within a line":       {"Bad\nReplace `total = price*count + shipping`\nSee more", "Bad\n[code left out]\nSee more"},
		"a traceback":         {"Bad\n  File \"b.py\", line 3\n    other(file)\nKeyError", "Bad\n  File \"b.py\", line 3\n[code left out]\nKeyError"},
		"only code is left":   {"Bad\n> 2 | x", ""},
		"the title is enough": {"Bad", ""},
	} {
		s := &Sighting{Details: rules.Details{Title: "Bad", Line: 2}, Texts: rules.FindingTexts{Message: test.message}}
		if got := withoutCode(s, source); got != test.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
