package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

func TestReleasedCommandsAndFlagsStillExist(t *testing.T) {
	baselines, err := filepath.Glob(testenv.Root(t, "testdata", "release", "*", "api.txt"))
	if err != nil || len(baselines) == 0 {
		t.Fatal("testdata/release has no baseline:", err)
	}
	for _, baseline := range baselines {
		dir := filepath.Dir(baseline)
		for _, removed := range removedFromCommandLine(string(testenv.Read(t, dir, "commands.txt"))) {
			t.Errorf("release %s has %q, which is now gone; restore it, as a hidden or deprecated one if needed", filepath.Base(dir), removed)
		}
	}
}

func TestARemovedCommandOrFlagIsFound(t *testing.T) {
	got := removedFromCommandLine(`rota: --dir -C
rota build: --out --strict --old --ou -Z
rota old: --dir
rota change open: --claim
rota change old: --dir
rota show old: --dir
`)
	want := []string{"rota build --old", "rota build --ou", "rota build -Z", "rota old", "rota change old", "rota show old"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// removedFromCommandLine reads lines such as "rota show: --dir -C", and returns the
// commands and flags that rota does not accept. It tries each one instead of looking
// for it in the help, so that hidden ones and aliases count too.
func removedFromCommandLine(baseline string) (removed []string) {
	// --help comes before the flag, so it is never taken as the flag's value, and no command runs.
	help := func(command []string, flag ...string) (output string, ok bool) {
		var out strings.Builder
		code := execute(slices.Concat(command, []string{"--help"}, flag), &out, &out)
		return out.String(), code == 0
	}
	for line := range strings.Lines(baseline) {
		name, flags, _ := strings.Cut(line, ":")
		command := strings.Fields(name)[1:]
		if len(command) > 0 {
			// For an unknown subcommand, cobra prints the help of its parent.
			parentHelp, _ := help(command[:len(command)-1])
			if ownHelp, ok := help(command); !ok || ownHelp == parentHelp {
				removed = append(removed, name)
				continue
			}
		}
		for flag := range strings.FieldsSeq(flags) {
			if output, ok := help(command, flag); !ok && !strings.Contains(output, "flag needs an argument") {
				removed = append(removed, name+" "+flag)
			}
		}
	}
	return removed
}
