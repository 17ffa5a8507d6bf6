//go:build unix

package cli

import (
	"bufio"
	"io"
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// The check's grandchild holds a pipe open, so the pipe ends only once it is dead.
func TestStoppingACheckEndsAllItsProcessesAndLeavesNoCheckout(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]os.Signal{"Ctrl-C": os.Interrupt, "SIGTERM": syscall.SIGTERM, "a time-out": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fifo := filepath.Join(t.TempDir(), "fifo")
			if err := syscall.Mkfifo(fifo, 0o600); err != nil {
				t.Fatal(err)
			}
			keys, want := "format: lines", exitCannotRun
			if signal == nil {
				keys, want = "format: lines, timeout: 2s", exitDone
			}
			hangInOldCommits := `case $PWD in *rota-checkout-*) (trap '' INT TERM; echo started; sleep 600) >` + fifo + " & wait;; esac\n"
			p := scripted(t, keys, hangInOldCommits+grepBad, map[string]string{"src/a.txt": "BAD\n"})
			p.review()
			p.write("src/a.txt", "good\n")
			p.commit()

			before, cmd := p.records(), p.command("rota", "run", "repo:src", "--settle")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			pipe, err := os.Open(fifo)
			if err != nil {
				t.Fatal(err)
			}
			defer pipe.Close() //nolint:errcheck // It was only read.
			if line, err := bufio.NewReader(pipe).ReadString('\n'); err != nil {
				t.Fatal(line, err)
			}
			if signal != nil {
				if err := cmd.Process.Signal(signal); err != nil {
					t.Fatal(err)
				}
			}
			if _, err := io.Copy(io.Discard, pipe); err != nil {
				t.Fatal(err)
			}
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != want || maps.Equal(before, p.records()) != (signal != nil) {
				t.Errorf("it ended with %v, and may have written the wrong thing", err)
			}
			p.expectValid()
		})
	}
}
