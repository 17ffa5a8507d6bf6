package git

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// installedFile matches a path that shows a folder to hold installed packages. One of its groups is that folder.
var installedFile = regexp.MustCompile(`^((?:[^/]+/)*?node_modules/)|^(.+?/)(?:pyvenv\.cfg|conda-meta/history)$|` +
	`^(.+?/)(?:lib/python[^/]+|Lib)/site-packages/`)

// Installed are folders that hold installed packages, each with a closing slash.
type Installed []string

// Holds reports whether a path is in one of the folders.
func (folders Installed) Holds(path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path, folder) })
}

// Installed finds the virtual environments and node_modules among some paths. It leaves out those in which git
// tracks a file, since they are a part of the project, and all if git cannot tell.
func (r Repo) Installed(ctx context.Context, paths []string) Installed {
	found := map[string]bool{}
	for _, path := range paths {
		if !strings.Contains(path, "node_modules/") && !strings.Contains(path, "site-packages/") &&
			!strings.HasSuffix(path, "/pyvenv.cfg") && !strings.HasSuffix(path, "/history") { // This is much quicker.
			continue
		}
		if m := installedFile.FindStringSubmatch(path); m != nil {
			found[m[1]+m[2]+m[3]] = true
		}
	}
	if len(found) == 0 {
		return nil
	}
	tracked, err := r.Tracked(ctx)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(folder string) bool {
		i, _ := slices.BinarySearch(tracked, folder)
		return i < len(tracked) && strings.HasPrefix(tracked[i], folder)
	})
}

// Tracked lists what the index has below the folder, sorted.
func (r Repo) Tracked(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "ls-files", "-z", "--cached")
	return slices.Sorted(records(out)), err
}
