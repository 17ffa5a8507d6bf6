package check

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

// withPrograms makes a folder in which each of the files can be run.
func withPrograms(t *testing.T, files string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(err)
	for file := range strings.FieldsSeq(files) {
		testenv.Write(t, filepath.Join(dir, file), "#!/bin/sh\n")
		must(os.Chmod(filepath.Join(dir, file), 0o777))
	}
	must(os.MkdirAll(filepath.Join(dir, "repo", "pkg"), 0o777))
	return dir
}

func TestTheProjectsOwnCopyWins(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the programs are shell scripts")
	}
	for _, test := range []struct{ name, today, past, want string }{
		{"none", "", "", "ruff"},
		{"in the package", "repo/pkg/.venv/bin/ruff repo/.venv/bin/ruff", "", "TODAY/repo/pkg/.venv/bin/ruff"},
		{"laid out as on Windows", "repo/venv/Scripts/ruff", "", "TODAY/repo/venv/Scripts/ruff"},
		{"hoisted", "repo/node_modules/.bin/ruff", "", "TODAY/repo/node_modules/.bin/ruff"},
		{"outside the repository", ".venv/bin/ruff", "", "ruff"},
		{"today's for old code", "repo/.venv/bin/ruff", "repo/.venv/bin/ruff", "TODAY/repo/.venv/bin/ruff"},
		{"the checkout has no packages", "repo/node_modules/.bin/ruff", "repo/a", "TODAY/repo/node_modules/.bin/ruff"},
		{"the checkout has packages", "repo/node_modules/.bin/ruff", "repo/node_modules/.bin/ruff", "PAST/repo/node_modules/.bin/ruff"},
	} {
		today, past := withPrograms(t, test.today), withPrograms(t, test.past)
		target := Target{Dir: filepath.Join(today, "repo", "pkg"), Prefix: "pkg/"}
		if test.past != "" {
			redirect, err := NewRedirect(filepath.Join(today, "repo"), filepath.Join(past, "repo"), nil, filepath.Join(past, "scratch"))
			must(err)
			target.Dir, target.Redirect = filepath.Join(past, "repo", "pkg"), redirect
		}
		argv, err := resolve(t, config{Use: "ruff"}).projectCommand(t.Context(), []string{"ruff", "check"}, target)
		if got := strings.NewReplacer(today, "TODAY", past, "PAST").Replace(strings.Join(argv, " ")); got != test.want+" check" || err != nil {
			t.Errorf("%s: got %q, %v", test.name, got, err)
		}
		argv, err = resolve(t, config{Run: []string{"ruff"}}).projectCommand(t.Context(), []string{"ruff"}, target)
		if argv[0] != "ruff" || err != nil {
			t.Errorf("%s: a command without a preset became %q, %v", test.name, argv, err)
		}
	}
}

func TestAGoToolIsTodaysInAnOldCheckout(t *testing.T) {
	testenv.Program(t, "go")
	const (
		bare    = "module example.org/shop\n\ngo 1.24\n"
		named   = bare + "\r\n// The linter.\r\ntool (\r\n\texample.org/shop/gosec/v2\r\n)\r\n"
		program = "package main\n\nfunc main() { print(\"ours\") }\n"
	)
	for want, files := range map[string]map[string]string{
		"go.mod":         {"go.mod": named, "gosec/v2/main.go": program},
		"lint.mod":       {"go.mod": bare, "lint.mod": named, "gosec/v2/main.go": program},
		"tools/go.mod":   {"tools/go.mod": named, "tools/gosec/v2/main.go": program},
		"does not build": {"go.mod": named, "gosec/v2/main.go": "package main\n\nfunc main() { missing() }\n"},
	} {
		past := testenv.Dir(t, map[string]string{"go.mod": bare})
		redirect, err := NewRedirect(testenv.Dir(t, files), past, nil, filepath.Join(t.TempDir(), "scratch"))
		must(err)
		argv, err := resolve(t, config{Use: "gosec"}).projectCommand(t.Context(), []string{"gosec"}, Target{Dir: past, Redirect: redirect})
		if files[want] == "" {
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "undefined: missing") {
				t.Errorf("a broken tool gave %q, %v", argv, err)
			}
			continue
		}
		if err != nil {
			t.Fatal(want, err)
		}
		if out, err := exec.CommandContext(t.Context(), argv[0]).CombinedOutput(); string(out) != "ours" { //nolint:gosec // The test built it.
			t.Errorf("with %s, %s printed %q: %v", want, argv[0], out, err)
		}
	}
}
