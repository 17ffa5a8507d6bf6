package cli

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rota/rota/internal/testenv"
)

// These scripts start with no workspace.
func TestInit(t *testing.T) {
	testenv.Program(t, "git")
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/init",
		Setup: isolateGit,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "edit": edit},
	})
}
