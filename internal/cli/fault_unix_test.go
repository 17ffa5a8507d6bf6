//go:build unix

package cli

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

func TestAFileSystemErrorIsReportedAndChangesNothing(t *testing.T) {
	t.Parallel()
	p, commands := readyToWrite(t)
	commands = append(commands, []string{"build", "--out", ".review/site"})
	before := p.records()
	refuses := func(cmd *exec.Cmd, words string) {
		t.Helper()
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != exitCannotRun || !strings.Contains(strings.ToLower(string(out)), words) {
			t.Errorf("%v: %v: %s", cmd.Args, cmd.ProcessState, out)
		}
		if !maps.Equal(before, p.records()) {
			t.Fatalf("%v changed the workspace", cmd.Args)
		}
	}

	// No file may grow at all, as on a full disk. Commands that check out an old commit would fail before they write a record.
	for _, args := range [][]string{{"run", "repo:b"}, commands[3], commands[4], commands[len(commands)-1]} {
		refuses(p.command("sh", append([]string{"-c", `ulimit -f 0; exec rota "$@"`, "sh"}, args...)...), "file too large")
	}

	rota := filepath.Join(p.temp, "bin", "rota") // where any user may run it
	testenv.Write(t, rota, testenv.Read(t, testenv.Program(t, "rota")))
	p.chmod(filepath.Dir(p.dir), 0o777)
	p.chmod(filepath.Join(p.dir, ".review"), 0o555)
	defer p.chmod(p.dir, 0o777)
	p.git("config", "--global", "safe.directory", "*")
	p.chmod(filepath.Dir(p.git("config", "--global", "--show-origin", "safe.directory")[len("file:"):]), 0o777)
	for _, args := range commands {
		cmd := p.command(rota, args...)
		if os.Geteuid() == 0 { // Root may write anywhere.
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		refuses(cmd, "permission denied")
	}
}

func (p *project) chmod(dir string, mode fs.FileMode) {
	p.Helper()
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chmod(path, mode) //nolint:gosec // The folder is the test's own.
	})
	if err != nil {
		p.Fatal(err)
	}
}

func TestNoWriteFollowsALinkOutOfTheWorkspace(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"runs", "evidence", "ledger", "pins", ".pending", "log.json"} {
		p, outside := fourScopes(t), testenv.Dir(t, map[string]string{"last": "Theirs.", "plan": ""})
		before := testenv.Files(t, outside)
		target := outside
		if name == "log.json" {
			target = filepath.Join(outside, name)
		}
		if err := os.Symlink(target, filepath.Join(p.dir, ".review", name)); err != nil {
			t.Fatal(err)
		}
		code, _, stderr := p.try("run", "repo:a")
		if code != exitCannotRun || !strings.Contains(stderr, name) || !maps.Equal(before, testenv.Files(t, outside)) {
			t.Errorf("with a link at %s: exit %d: %s", name, code, stderr)
		}
	}
}
