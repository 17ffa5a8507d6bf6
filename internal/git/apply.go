package git

import (
	"context"
	"os"
	"strings"
)

// Apply changes the folder's files by a unified diff, all or none, and returns
// their paths. Those are taken from the folder: in a repository git would take
// them from its top, and pass in silence over any outside the folder.
func (r Repo) Apply(ctx context.Context, patch string) (paths []string, err error) {
	cmd := r.with("GIT_DIR="+os.DevNull).command(ctx, "apply", "--apply", "--numstat", "-z", "--unidiff-zero", "--ignore-whitespace", "--whitespace=nowarn")
	cmd.Stdin = strings.NewReader(strings.TrimSuffix(patch, "\n") + "\n")
	out, err := outputOf(cmd)
	for record := range records(out) {
		fields := strings.SplitN(record, "\t", 3)
		paths = append(paths, fields[len(fields)-1])
	}
	return paths, err
}
