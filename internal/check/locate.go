package check

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rota/rota/internal/report"
)

// A side is where a finding lies, as a scope sees it.
type side int

const (
	nowhere side = iota // its path names no file
	inside
	outside
)

// A locator turns the paths of a report into the target's.
type locator struct {
	Target
	roots   []string          // the spellings of Dir, each ending in a slash
	known   map[string]spot   // by reported path
	endings map[string]string // a path's last parts → the one file that ends so, or ""; made on demand
}

type spot struct {
	path string
	side side
}

func newLocator(t Target) *locator {
	l := &locator{Target: t, known: map[string]spot{}, roots: []string{filepath.ToSlash(t.Dir) + "/"}}
	if resolved, err := filepath.EvalSymlinks(t.Dir); err == nil {
		l.roots = append(l.roots, filepath.ToSlash(resolved)+"/")
	}
	return l
}

// locate picks a finding's place. A failed test is the scope's wherever its
// traceback points, and so is a finding that names no file.
func (l *locator) locate(f report.Finding) (report.Place, side) {
	for _, place := range f.Places {
		s, ok := l.known[place.Path]
		if !ok {
			s = l.find(place.Path)
			l.known[place.Path] = s
		}
		if s.side == inside || s.side == outside && f.Test == "" {
			if place.Path = s.path; s.path == "" {
				place.Line = 0
			}
			return place, s.side
		}
	}
	if len(f.Places) == 0 || f.Test != "" {
		return report.Place{}, inside
	}
	return f.Places[0], nowhere
}

func (l *locator) find(reported string) spot {
	if s, ok := l.file(reported); ok {
		return s
	}
	if strings.HasPrefix(reported, "http://") || strings.HasPrefix(reported, "https://") {
		return spot{"", inside}
	}
	name := path.Clean(strings.ReplaceAll(reported, `\`, "/"))
	for _, root := range l.roots {
		name = strings.TrimPrefix(name, root)
	}
	if s, ok := l.file(name); ok {
		return s
	}
	if filepath.IsLocal(name) {
		// A folder, or a file that the tree leaves out, such as a generated one.
		if _, err := os.Lstat(filepath.Join(l.Dir, name)); err == nil {
			if l.Files == nil || name == "." || holds(l.Files, name) {
				return spot{"", inside}
			}
			return spot{name, outside}
		}
	}
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
		if s, ok := l.file(rest); ok {
			return s
		}
	}
	if s, ok := l.file(l.endingWith(name)); ok {
		return s
	}
	if info, err := os.Stat(name); err == nil && filepath.IsAbs(name) && !info.IsDir() && l.Files != nil { // such as a system header
		return spot{name, outside}
	}
	return spot{}
}

func (l *locator) file(name string) (spot, bool) {
	if _, ok := slices.BinarySearch(l.Files, name); ok {
		return spot{name, inside}, true
	}
	_, ok := slices.BinarySearch(l.Tree, name)
	if l.Files == nil {
		return spot{name, inside}, ok
	}
	return spot{name, outside}, ok
}

func (l *locator) endingWith(name string) string {
	if l.endings == nil {
		l.endings = map[string]string{}
		for _, file := range l.Tree {
			for _, rest, more := strings.Cut(file, "/"); more; _, rest, more = strings.Cut(rest, "/") {
				if _, taken := l.endings[rest]; taken {
					l.endings[rest] = ""
				} else {
					l.endings[rest] = file
				}
			}
		}
	}
	return l.endings[name]
}

// holds reports whether any of the sorted files is below dir.
func holds(files []string, dir string) bool {
	i, _ := slices.BinarySearch(files, dir+"/")
	return i < len(files) && strings.HasPrefix(files[i], dir+"/")
}
