package export

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/testenv"
)

// The schemas say only what the first release can read. This test also has it apply its rules.
func TestSlowTheFirstReleasePassesTheExport(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "git")
	source, binary := t.TempDir(), filepath.Join(t.TempDir(), "rota.exe")
	if err := git.In(testenv.Root(t)).Export(t.Context(), firstRelease, source, func(string) bool { return true }); err != nil {
		t.Skip("this clone does not have the first release:", err)
	}
	run := func(program string, args ...string) ([]byte, error) {
		cmd := exec.CommandContext(t.Context(), program, args...) //nolint:gosec // The test names both.
		cmd.Dir, cmd.Env = source, append(os.Environ(), "CGO_ENABLED=0")
		return cmd.CombinedOutput()
	}
	if output, err := run("go", "build", "-buildvcs=false", "-trimpath", "-o", binary, "./cmd/rota"); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for name, dir := range map[string]string{
		"settings and doubts": testenv.Dir(t, withEverythingThatIsRewritten().Files()),
		"changes":             testenv.Dir(t, busy(2).Files()),
		"secrets":             testenv.Dir(t, leaky().Files()),
	} {
		if _, err := run(binary, "check", "--as-of=log", "-C", dir); err == nil {
			t.Errorf("%s: it passes the workspace itself", name)
		}
		_, out := exported(t, dir)
		if output, err := run(binary, "check", "--strict", "--as-of=log", "-C", out); err != nil {
			t.Errorf("%s: %v\n%s", name, err, output)
		}
	}
}
