package secret

import "testing"

func TestHideStrings(t *testing.T) {
	for title, want := range map[string]string{
		"Use `key = \"hunter2\" if prod else 'dev'` instead": "Use `key = \"…\" if prod else \"…\"` instead",
		"Unused argument: `config`":                          "Unused argument: `config`",
		"It isn't used, and the users' keys aren't either":   "It isn't used, and the users' keys aren't either",
		`Replace rb'hunter2' and f"hunter2"`:                 `Replace "…" and f"…"`,
		`Got "a\"hunter2", 'it's hunter2' and 'a\' hunter2'`: `Got "…", "…" and "…"`,
		`Got """hunter2"""`:                                  `Got "…""…""…"`,
		"Got ‘hunter2’ and “hunter2”":                        `Got "…" and "…"`,
		`A long title is cut in "hunter…`:                    `A long title is cut in "…"`,
	} {
		got := HideStrings(title)
		if got != want || HideStrings(got) != got || HasHiddenString(got) != (got != title) {
			t.Errorf("%s gives %s, and then %s; want %s", title, got, HideStrings(got), want)
		}
	}
}
