package check

import (
	"context"
	"os"
)

// Start sees whether the check's tool starts for a target, and returns its version. It runs only the
// version command, or else probe, and only in the first of the folders in which the tool would run.
func (c *Check) Start(ctx context.Context, t Target, probe []string) (version string, err error) {
	asked := *c
	if len(c.entry.Version) == 0 {
		asked.entry.Version = probe
	}
	if len(asked.entry.Version) == 0 {
		return "", nil
	}
	if roots := c.roots(t, filter(t.Files, c.Takes)); len(roots) > 0 {
		t = t.in(roots[0].dir)
	}
	temp, err := os.MkdirTemp("", "rota-check-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(temp) //nolint:errcheck // A leftover temporary folder changes no result.

	version, err = asked.askVersion(ctx, t, temp)
	if len(c.entry.Version) == 0 {
		return "", err
	}
	return version, err
}
