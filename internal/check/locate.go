package check

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rota/rota/internal/report"
)

// A relation says whether a finding is in the scope.
type relation int

const (
	unknown relation = iota // its path names no file
	inside
	outside
)

// A locator turns the paths in a report into paths of the target.
type locator struct {
	Target
	roots    []string            // Dir with and without links resolved, each ending in a slash
	known    map[string]location // by reported path
	bySuffix map[string]string   // the only file whose path ends with the key, or "" if several do; built on first use
}

type location struct {
	path     string
	relation relation
}

func newLocator(t Target) *locator {
	l := &locator{Target: t, known: map[string]location{}, roots: []string{filepath.ToSlash(t.Dir) + "/"}}
	if resolved, err := filepath.EvalSymlinks(t.Dir); err == nil {
		l.roots = append(l.roots, filepath.ToSlash(resolved)+"/")
	}
	return l
}

// locate picks a finding's place. A failed test belongs to the scope wherever its
// traceback points, and so does a finding that names no file.
func (l *locator) locate(f report.Finding) (report.Place, relation) {
	for _, place := range f.Places {
		loc, ok := l.known[place.Path]
		if !ok {
			loc = l.find(place.Path)
			l.known[place.Path] = loc
		}
		if loc.relation == inside || loc.relation == outside && f.Test == "" {
			place.Path = loc.path
			if loc.path == "" {
				place.Line = 0
			}
			return place, loc.relation
		}
	}
	if len(f.Places) == 0 || f.Test != "" {
		return report.Place{}, inside
	}
	return f.Places[0], unknown
}

func (l *locator) find(reported string) location {
	if loc, ok := l.file(reported); ok {
		return loc
	}
	if strings.HasPrefix(reported, "http://") || strings.HasPrefix(reported, "https://") {
		return location{"", inside}
	}
	name := path.Clean(strings.ReplaceAll(reported, `\`, "/"))
	for _, root := range l.roots {
		name = strings.TrimPrefix(name, root)
	}
	if loc, ok := l.file(name); ok {
		return loc
	}
	if filepath.IsLocal(name) {
		// A folder, or a file that the tree leaves out, such as a generated one.
		if _, err := os.Lstat(filepath.Join(l.Dir, name)); err == nil {
			if l.Files == nil || name == "." || anyBelow(l.Files, name) {
				return location{"", inside}
			}
			return location{name, outside}
		}
	}
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
		if loc, ok := l.file(rest); ok {
			return loc
		}
	}
	if loc, ok := l.file(l.fileWithSuffix(name)); ok {
		return loc
	}
	if info, err := os.Stat(name); err == nil && filepath.IsAbs(name) && !info.IsDir() && l.Files != nil { // such as a system header
		return location{name, outside}
	}
	return location{}
}

func (l *locator) file(name string) (location, bool) {
	if _, ok := slices.BinarySearch(l.Files, name); ok {
		return location{name, inside}, true
	}
	_, ok := slices.BinarySearch(l.Tree, name)
	if l.Files == nil {
		return location{name, inside}, ok
	}
	return location{name, outside}, ok
}

func (l *locator) fileWithSuffix(name string) string {
	if l.bySuffix == nil {
		l.bySuffix = map[string]string{}
		for _, file := range l.Tree {
			for _, rest, more := strings.Cut(file, "/"); more; _, rest, more = strings.Cut(rest, "/") {
				if _, taken := l.bySuffix[rest]; taken {
					l.bySuffix[rest] = ""
				} else {
					l.bySuffix[rest] = file
				}
			}
		}
	}
	return l.bySuffix[name]
}

// anyBelow reports whether any of the sorted files is below dir.
func anyBelow(files []string, dir string) bool {
	i, _ := slices.BinarySearch(files, dir+"/")
	return i < len(files) && strings.HasPrefix(files[i], dir+"/")
}
