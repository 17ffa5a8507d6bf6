package git

import (
	"context"
	"fmt"
	"path"
	"strings"
)

// File returns the content of a file in a commit or a tree.
func (r Repo) File(ctx context.Context, tree, file string) (string, error) {
	return r.output(ctx, "cat-file", "blob", "--end-of-options", tree+":./"+file)
}

// Graft returns the id of the tree that is base's with some files taken from donor.
// They are given by the path that each is to have, and one taken from "" is removed.
// Like [Repo.Snapshot] it returns "" for base's own, and adds objects that no ref names.
func (r Repo) Graft(ctx context.Context, base, donor string, files map[string]string) (string, error) {
	prefix, err := r.Prefix(ctx)
	if err != nil {
		return "", err
	}
	listing, err := r.output(ctx, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", donor)
	if err != nil {
		return "", err
	}
	entries := map[string]string{} // by path from the top: "MODE TYPE ID"
	for record := range records(listing) {
		entry, file, _ := strings.Cut(record, "\t")
		entries[file] = entry
	}
	var input strings.Builder
	for to, from := range files {
		entry := "0 " + strings.Repeat("0", len(donor))
		if from != "" {
			entry = entries[path.Join(prefix, from)]
		}
		fmt.Fprintf(&input, "%s\t%s\x00", entry, path.Join(prefix, to))
	}
	return r.amend(ctx, base, input.String(), "--index-info")
}
