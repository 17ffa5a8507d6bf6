package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

func TestWhatOnlyTheSecondCallReportsIsSuppressed(t *testing.T) {
	testenv.Program(t, "sh")
	for second, want := range map[string][]string{
		`echo a.c:1: same [X]; echo a.c:1: same [X]; echo a.c:2: other [Y]`: {"a.c:1 X", "a.c:2 Y"},
		`echo a.c:1: same [X]`:           nil,
		`echo unknown option; exit 2`:    nil,
		`echo a.c:2: other [Y]; exit 70`: {"a.c:2 Y"},
	} {
		script := `case $1 in --all) ` + second + `;; *) echo a.c:1: same [X];; esac`
		c := resolve(t, config{Run: []string{"sh", "-c", script, "lint", filesArg}, Format: "lines", IgnoreSuppressions: []string{"--all"}})
		got := c.Run(t.Context(), project(t, map[string]string{"a.c": "one\ntwo\n"}))
		suppressed := places(Outcome{Findings: got.Suppressed})
		if got.Status != Complete || !slices.Equal(places(got), []string{"a.c:1 X"}) || !slices.Equal(suppressed, want) {
			t.Errorf("%s: is %s (%s), with %v and suppressed %v", second, got.Status, got.Reason, places(got), suppressed)
		}
	}
}

func TestOptionsGoBeforeThePaths(t *testing.T) {
	for command, want := range map[string]string{
		"lint":                     "lint --all",
		"lint -q {dirs} {files} x": "lint -q --all {dirs} {files} x",
		"lint -- {files}":          "lint --all -- {files}",
		"npx -- lint {files}":      "npx -- lint --all {files}",
	} {
		if got := strings.Join(withOptions(strings.Fields(command), []string{"--all"}), " "); got != want {
			t.Errorf("%s: got %s", command, got)
		}
	}
}

func TestWhichChecksTellWhatIsSuppressed(t *testing.T) {
	for _, test := range []struct {
		entry config
		want  bool
	}{
		{config{Use: "ruff"}, true},
		{config{Use: "ruff", IgnoreSuppressions: []string{}}, false},
		{config{Use: "ruff", Run: []string{"make", "lint"}}, false},
		{config{Use: "ruff", Run: []string{"lint"}, IgnoreSuppressions: []string{"--all"}}, true},
		{config{Use: "shellcheck"}, false},
		{config{IgnoreSuppressions: []string{"--all"}}, false},
	} {
		if got := resolve(t, test.entry).TellsSuppressed(); got != test.want {
			t.Errorf("%+v: got %t", test.entry, got)
		}
	}
}

func TestSlowRealToolsTellWhatIsSuppressed(t *testing.T) {
	cases := map[string]struct {
		files map[string]string
		want  []string
	}{
		"ruff": {
			map[string]string{
				"ruff.toml": "lint.select = ['F']", "a.py": "import os  # NOQA\nimport re\n", "b.py": "# ruff: noqa: F401\nimport os\n",
				"c.py": "# ruff: disable[F401]\nimport os\n# ruff: enable[F401]\n", "d.py": "import os\n",
			},
			[]string{"a.py:1 F401", "b.py:2 F401", "c.py:2 F401"},
		},
		"gosec": {
			map[string]string{
				"go.mod": goMod, "a/p.go": strings.Replace(weakMode, "}\n", "} // #nosec G301\n", 1),
				"b/p.go": strings.Replace(weakMode, "}\n", "} //gosec:disable G301\n", 1), "c/p.go": weakMode,
			},
			[]string{"a/p.go:5 G301", "b/p.go:5 G301"},
		},
		"staticcheck": {
			map[string]string{"go.mod": goMod, "a/p.go": strings.Replace(badPrintf, "// F prints.", "//lint:ignore SA5009 On purpose.", 1), "b/p.go": badPrintf},
			[]string{"a/p.go:6 SA5009"},
		},
		"eslint": {
			map[string]string{
				"eslint.config.mjs": "export default [{rules: {eqeqeq: 'error'}}];\n",
				"a.js":              "a == b; // eslint-disable-line\n", "b.js": "/* eslint eqeqeq: off */\na == b;\n", "c.js": "a == b;\n",
			},
			[]string{"a.js:1 eqeqeq", "b.js:2 eqeqeq"},
		},
		"clippy": {
			map[string]string{
				"Cargo.toml": "[package]\nname = 'shop'\nedition = '2021'\n",
				"src/lib.rs": "#[allow(clippy::needless_return)]\npub fn f() -> u8 { return 1; }\npub fn g() -> u8 { return 2; }\n",
			},
			[]string{"src/lib.rs:2 clippy::needless_return"},
		},
		"gitleaks": {
			map[string]string{"a.txt": "token = " + madeUpToken + " # gitleaks:allow\n", "b.txt": "token = " + madeUpToken + "\n"},
			[]string{"a.txt:1 github-pat"},
		},
	}
	useInstalledTools(t)
	for _, name := range Presets() {
		c := resolve(t, config{Use: name})
		if !c.TellsSuppressed() {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, c.entry.Run[0])
			got := c.Run(t.Context(), project(t, cases[name].files))
			if name == "clippy" { // Asking it also turns on the lints that are off by default.
				got.Suppressed = slices.DeleteFunc(got.Suppressed, func(f Finding) bool { return f.Rule != "clippy::needless_return" })
			}
			suppressed := places(Outcome{Findings: got.Suppressed})
			slices.Sort(suppressed)
			if got.Status != Complete || len(got.Findings) == 0 || !slices.Equal(suppressed, cases[name].want) {
				t.Errorf("is %s (%s), with %v and suppressed %v", got.Status, got.Reason, places(got), suppressed)
			}
		})
	}
}
