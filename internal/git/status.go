package git

import (
	"context"
	"path/filepath"
	"strings"
)

// Status returns git's own account of HEAD and of what differs from it below the folder, except in its
// subfolder without. It also returns those files, from the top of the repository.
func (r Repo) Status(ctx context.Context, without string) (text string, files []string, err error) {
	args := []string{allowPatterns, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"}
	args = append(args, "--untracked-files=all", "--ignore-submodules=dirty")
	text, err = r.output(ctx, append(args, "--", ".", ":(exclude,literal)"+without)...)
	fieldsBeforePath := map[byte]int{'?': 1, '1': 8, 'u': 10} // by the kind of entry
	for entry := range records(text) {
		if n := fieldsBeforePath[entry[0]]; n > 0 {
			fields := strings.SplitN(entry, " ", n+1)
			files = append(files, fields[len(fields)-1])
		}
	}
	return text, files, err
}

// FetchFiles returns the paths of git's own files that change when it fetches commits.
func (r Repo) FetchFiles(ctx context.Context) (files []string, err error) {
	out, err := r.output(ctx, "rev-parse", "--git-path", "FETCH_HEAD", "--git-path", "shallow")
	for line := range strings.Lines(out) {
		file := strings.TrimSuffix(line, "\n")
		if !filepath.IsAbs(file) {
			file = r.dir + string(filepath.Separator) + file // Joining would undo a .. that follows a link.
		}
		files = append(files, file)
	}
	return files, err
}
