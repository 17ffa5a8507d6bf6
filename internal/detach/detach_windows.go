package detach

import (
	"context"
	"os/exec"
	"strconv"
)

// Command makes a command's descendants end with it, if it is cancelled.
func Command(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.CommandContext(context.Background(), "taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
