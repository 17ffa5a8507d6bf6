package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

func placesIn(result check.Result) string {
	var places []string
	for _, s := range result.Sightings {
		places = append(places, fmt.Sprint(s.Path, ":", s.Line))
	}
	return strings.TrimSpace(strings.Join(places, " ") + " " + result.Reason)
}

func TestAPresetIsGivenOnlyTheFilesThatItHasNotSeen(t *testing.T) {
	w, bin := newWorkTree(t), t.TempDir()
	testenv.Program(t, "ruff")
	calls := filepath.Join(bin, "calls")
	wrapper := fmt.Sprintf("#!/bin/sh\nfor a; do case $a in *.py) printf '%%s ' $a >> %s;; esac; done\nexec %s \"$@\"\n", calls, w.exec("sh", "-c", "command -v ruff"))
	w.must(os.WriteFile(filepath.Join(bin, "ruff"), []byte(wrapper), 0o777))
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))

	first := w.commit("ruff.toml", "lint.select = ['F401', 'INP001']\n", "p/a.py", "\nimport os\n", "p/b.py", "x = 1\n")
	edited := w.commit("p/b.py", "x = 2\n", "README.md", "Text.\n")
	packaged := w.commit("p/__init__.py", "")
	past, c := w.past("."), w.check(rules.CheckConfig{Use: "ruff"})
	for _, step := range []struct {
		trial        source.Trial
		given, found string
	}{
		{source.Trial{Version: first}, "p/a.py p/b.py ", "p/a.py:1 p/a.py:2 p/b.py:1"},
		{source.Trial{Version: edited}, "p/b.py ", "p/a.py:1 p/a.py:2 p/b.py:1"},
		{source.Trial{Version: first, Only: []string{"p/b.py"}}, "", "p/b.py:1"},
		{source.Trial{Version: packaged}, "p/__init__.py p/a.py p/b.py ", "p/a.py:2"}, // A new file changes the report on others.
		{source.Trial{Version: packaged, Only: []string{"p/b.py"}, Replaced: map[string]string{"p/b.py": "import re\n"}}, "p/b.py ", "p/b.py:1"},
		{source.Trial{Version: packaged}, "", "p/a.py:2"},
	} {
		testenv.Write(t, calls, "")
		found := placesIn(past.Try(t.Context(), step.trial, c, everyFile, time.Time{}))
		if given := string(testenv.Read(t, calls)); given != step.given || found != step.found {
			t.Errorf("%v: it was given %q and found %q, want %q and %q", step.trial, given, found, step.given, step.found)
		}
	}
}

// Settling sees that a change of other files hides a finding only if the report is not that of another version.
func TestAnUnknownToolIsAskedAgainAtEachVersion(t *testing.T) {
	w := newWorkTree(t)
	on := w.commit("a.txt", "BAD\n", "b.txt", "good\n")
	off := w.commit("off", "")
	past := w.past(".")
	c := w.check(rules.CheckConfig{
		Run: []string{"sh", "-c", `[ -e off ] || grep -Hn BAD "$@"; true`, "sh", "{files}"}, Files: "*.txt", Format: "lines", PerFile: new(true),
	})
	for _, step := range []struct {
		trial source.Trial
		found string
	}{
		// What a trial has put in the checkout is not there for the next.
		{source.Trial{Version: on, Only: []string{"a.txt"}, Replaced: map[string]string{"a.txt": "\nBAD\n"}}, "a.txt:2"},
		{source.Trial{Version: on, Only: []string{"b.txt"}, Replaced: map[string]string{"off": ""}}, ""},
		{source.Trial{Version: on}, "a.txt:1"},
		{source.Trial{Version: off}, ""},
	} {
		if found := placesIn(past.Try(t.Context(), step.trial, c, everyFile, time.Time{})); found != step.found {
			t.Errorf("%v: it found %q, want %q", step.trial, found, step.found)
		}
	}
}
