package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/rules"
)

func TestWhereArgsGo(t *testing.T) {
	for _, test := range []struct{ run, args, want string }{
		{"lint {files}", "-x y", "lint -x y {files}"},
		{"lint -- {files}", "-x", "lint -x -- {files}"},
		{"test -- -count=1 {dirs}", "-race", "test -- -count=1 -race {dirs}"},
		{"lint", "src", "lint src"},
		{"build -- --cap", "--all -- -W x", "build --all -- --cap -W x"},
	} {
		c := resolve(t, config{Run: strings.Fields(test.run), Args: strings.Fields(test.args)})
		if got := strings.Join(c.entry.Run, " "); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestACommandStartsInItsDir(t *testing.T) {
	t.Parallel()
	given := config{Run: fake{Echo: true}.argv(t, "{files}"), Format: "lines", Dir: "web/", Exclude: []string{"**/made"}}
	target := project(t, map[string]string{"a.x": "", "web/a.x": "", "web/made/b.x": "", "webs/a.x": ""})
	c := resolve(t, given)
	wantComplete(t, c.Run(t.Context(), target), "web/a.x:1")
	if !c.Reads("a.x") {
		t.Error("a change outside its dir could not fix a finding")
	}
	given.Dir = "wbe"
	wantNotRun(t, resolve(t, given).Run(t.Context(), target), "its dir wbe is not a folder")
}

func TestEnvAddsToThePresets(t *testing.T) {
	if got := resolve(t, config{Use: "vitest", Env: []string{"TZ=UTC"}}).entry.Env; !slices.Equal(got, []string{"CI=true", "TZ=UTC"}) {
		t.Errorf("got %v", got)
	}
}

func TestWrongArgsDirAndEnvAreRefused(t *testing.T) {
	for key, given := range map[string]config{
		"dir": {Use: "ruff", Dir: "../x"}, "env": {Use: "ruff", Env: []string{"TZ"}}, "args": {Use: "todos", Args: []string{"-x"}},
		"exclude": {Use: "ruff", Exclude: []string{"{"}},
	} {
		_, err := Resolve("tool", rules.Config{Checks: map[string]config{"tool": given}})
		if err == nil || !strings.Contains(err.Error(), "checks.tool."+key+": ") {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

func TestTheCauseOfAFailureIsNotTheNameOfALog(t *testing.T) {
	const log = "npm error A complete log of this run can be found in: /home/x/.npm/_logs/debug-0.log\n"
	for want, printed := range map[string]process{
		"notarget No matching version found for left@9.": {stderr: []byte("npm warn old\nnpm error code ETARGET\nnpm error notarget No matching version found for left@9.\n" + log)},
		"It needs a lock file.":                          {stderr: []byte("npm ERR! code EUSAGE\nnpm ERR!\nnpm ERR! It needs a lock file.\n\nnpm ERR!     /x/debug-0.log\n")},
		"ERR_PNPM_NO_MATCHING_VERSION No left@9":         {stdout: []byte("Progress: 1\n\u2009ERR_PNPM_NO_MATCHING_VERSION No left@9\n\nThe latest is 1.\n")},
		"Couldn't find left@9":                           {stderr: []byte("error Couldn't find left@9\n"), stdout: []byte("yarn install v1.22.22\ninfo Visit https://yarnpkg.com\n")},
		"left@npm:9: No candidates found":                {stdout: []byte("➤ YN0082: │ left@npm:9: No candidates found\n➤ YN0000: · Failed with errors\n")},
		"the disk is full":                               {stderr: []byte("the disk is full\nSee the log in /tmp/x for details.\n")},
	} {
		if got := printed.errorLine(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
