package git

import (
	"context"
	"slices"
)

// Paths lists what the index has below the folder, and what git would add, sorted. It is much quicker
// than [Repo.Worktree] because it looks at no tracked file, so a path may be gone, or be no regular file.
func (r Repo) Paths(ctx context.Context, without string) ([]string, error) {
	args := []string{allowPatterns, "ls-files", "-z", "--cached", "--others", "--exclude-standard"}
	out, err := r.output(ctx, append(args, "--", ".", ":(exclude,literal)"+without)...)
	return slices.Compact(slices.Sorted(records(out))), err
}
