//go:build unix

package check

import (
	"os/exec"

	"github.com/rota/rota/internal/detach"
)

// maxArgBytes leaves room for the environment within the limits of Linux and macOS.
const maxArgBytes = 120 << 10

// runGroup runs a command in its own process group, and kills the group afterwards.
func runGroup(cmd *exec.Cmd) error {
	detach.Command(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	defer cmd.Cancel() //nolint:errcheck // The group is usually gone.
	return cmd.Wait()
}
