package check

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/rota/rota/internal/report"
	"github.com/rota/rota/rules"
)

// A relation says whether a finding is in the scope.
type relation int

const (
	unknown   relation = iota // its path matches no file, or several
	tooShort                  // its path matches only files that do not have its line
	ambiguous                 // its path fits both in the scope and at the top
	inside
	outside
)

// A location is where a finding is, as far as that is known.
type location struct {
	relation relation
	path     string // "" unless it is a file
	line     int
	name     string // what the report calls it, if it is not a file here
	other    string // the file at the top, if it is ambiguous
}

func (at location) found() bool { return at.relation == inside || at.relation == outside }

// doubt returns why a report with this location is not complete, or "".
func (at location) doubt() string {
	switch at.relation {
	case unknown:
		return "the report names a path that does not match exactly one file here: " + at.name
	case tooShort:
		return "the report names a line past the end of a file, so it is of other code, or the check needs paths_from: " + at.name
	case ambiguous:
		const format = "a path in the report may mean %s or %s; set the check's paths_from in rota.yaml to the folder where its paths start"
		return fmt.Sprintf(format+`, or to "." for the top`, at.path, at.other)
	default:
		return ""
	}
}

// A locator turns the paths in a report into paths of the target.
type locator struct {
	Target
	roots []string // Dir with and without links resolved, each ending in a slash
	top   string   // the folder that paths_from names, or "."
	exact bool     // relative paths are known to start at top

	// Whether some path of the report fits only from the top, and some only from the scope.
	fromTop, fromScope bool

	known           map[report.Place]location
	lines           lineCounts
	inScope, inTree suffixIndex
	common          string // the deepest folder that holds all of Files
}

func newLocator(t Target, pathsFrom string) *locator {
	selected, _ := doublestar.SplitPattern(path.Join(t.Selector, "*"))
	if contains(t.Tree, selected) {
		selected = path.Dir(selected)
	}
	l := &locator{
		Target: t, roots: []string{filepath.ToSlash(t.Dir) + "/"}, common: commonFolder(t.Files),
		top: slashed(strings.ReplaceAll(pathsFrom, selectorArg, selected)), exact: pathsFrom != "",
		known: map[report.Place]location{}, lines: lineCounts{t.Dir, map[string]int{}},
		inScope: suffixIndex{files: t.Files}, inTree: suffixIndex{files: t.Tree},
	}
	if resolved, err := filepath.EvalSymlinks(t.Dir); err == nil {
		l.roots = append(l.roots, filepath.ToSlash(resolved)+"/")
	}
	return l
}

// learnStart sees where a report's paths start, from those that can be read in only one way.
func (l *locator) learnStart(places []report.Place) {
	if l.exact {
		return
	}
	for _, place := range places {
		name := slashed(place.Path)
		if isAbsolute(name) {
			continue
		}
		atTop := l.file(name).found()
		inScope := slices.ContainsFunc(l.inScope.endingIn(name), func(file string) bool { return l.startsInScope(file, name) })
		l.fromTop = l.fromTop || atTop && !inScope
		l.fromScope = l.fromScope || inScope && !atTop
	}
}

// locate picks the place of a finding that is not a test. One that names no file belongs to the scope.
func (l *locator) locate(f report.Finding) location {
	if len(f.Places) == 0 {
		return location{relation: inside}
	}
	first, at := f.Places[0], l.findAny(f.Places)
	name := l.relative(slashed(first.Path))
	// If only the end of its path matches, a file of an image would be lost to another scope.
	lookalike := at.relation == outside && at.path != name && first.Line <= 1 && inImage.MatchString(name)
	if at.found() && !lookalike || at.relation == ambiguous {
		return at
	}
	artifact, noFile := artifactName(cmp.Or(f.Artifact, first.Path))
	switch {
	case lookalike || noFile && first.Line <= 1: // Scanners write line 1 where there is none.
		return location{relation: inside, name: artifact}
	case l.Files != nil && filepath.IsAbs(name) && isFile(name): // such as a system header
		return location{relation: outside, path: name, line: first.Line}
	}
	return location{relation: at.relation, name: first.Path}
}

// findAny returns the first of the places that is a file here, or else the nearest miss.
func (l *locator) findAny(places []report.Place) (miss location) {
	for _, place := range places {
		at := l.find(place)
		if at.found() || at.relation == ambiguous {
			return at
		}
		miss.relation = max(miss.relation, at.relation)
	}
	return miss
}

func (l *locator) find(place report.Place) location {
	at, ok := l.known[place]
	if !ok {
		at = l.search(place.Path, place.Line)
		// macOS may spell é as two characters.
		if composed := norm.NFC.String(place.Path); at.relation == unknown && composed != place.Path {
			at = l.search(composed, place.Line)
		}
		if at.path != "" {
			at.line = place.Line
		}
		l.known[place] = at
	}
	return at
}

func (l *locator) search(reported string, line int) location {
	if strings.HasPrefix(reported, "http://") || strings.HasPrefix(reported, "https://") {
		return location{relation: inside}
	}
	name := reported // A backslash may be part of a file's name.
	if !l.file(name).found() {
		name = slashed(reported)
	}
	absolute := isAbsolute(name)
	if local := l.relative(name); local != name {
		if at := l.entry(local); at.found() {
			return l.choose(at, nil, local, line, true)
		}
		name = local
	}
	// The report may come from another machine, so the start of its path is dropped until the rest matches.
	for i, rest := range suffixes(name) {
		top := l.file(l.belowTop(rest))
		if i == 0 {
			top = l.entry(l.belowTop(rest))
		}
		var namesakes []string
		if i == 0 || top.found() || strings.Contains(rest, "/") { // A base name alone is too weak a sign.
			namesakes = l.underTop(l.inScope.endingIn(rest))
		}
		if top.found() || len(namesakes) > 0 {
			return l.choose(top, namesakes, rest, line, absolute || l.exact || l.fromTop && !l.fromScope)
		}
	}
	if files := l.underTop(l.inTree.endingIn(name)); len(files) == 1 {
		return l.choose(l.file(files[0]), nil, name, line, true)
	}
	return location{}
}

// choose decides between what a path means from the top, if anything, and the scope's files that end with it.
func (l *locator) choose(top location, namesakes []string, name string, line int, sure bool) location {
	fits := top.found() && l.lines.has(top.path, line)
	if fits && (sure || top.relation == inside) || top.relation == outside && len(namesakes) == 0 {
		return top
	}
	// Tools report the end of a file at the line after its last. That counts only where nothing fits better.
	almostFits := top.found() && l.lines.has(top.path, line-1)
	if !top.found() {
		line--
	}
	fitting := filter(namesakes, func(file string) bool { return l.lines.has(file, line) })
	likely := filter(fitting, func(file string) bool { return l.startsInScope(file, name) })
	switch {
	case almostFits && len(likely) == 0:
		return top
	case fits && (l.fromTop || !l.fromScope):
		return location{relation: ambiguous, path: likely[0], other: cmp.Or(top.path, name)}
	case len(likely) == 1:
		return location{relation: inside, path: likely[0]}
	case len(fitting) == 1:
		return location{relation: inside, path: fitting[0]}
	case len(fitting) == 0:
		return location{relation: tooShort}
	}
	return location{}
}

// startsInScope reports whether a tool that was run on the scope could call a file by this
// name, with which its path ends: the name starts at the scope's own folder, or above it.
func (l *locator) startsInScope(file, name string) bool {
	start := strings.TrimSuffix(file, "/"+name)
	return strings.HasPrefix(l.common+"/", start+"/") || rules.Selects(l.Selector, start) && !rules.Selects(l.Selector, path.Dir(start))
}

// relative returns a path from Dir if it is below Dir, and otherwise leaves it alone.
func (l *locator) relative(name string) string {
	for _, root := range l.roots {
		if rest, ok := strings.CutPrefix(name+"/", root); ok && root != "/" {
			return path.Clean(rest)
		}
	}
	return name
}

// belowTop returns the path from Dir of a relative path. The top may be above Dir.
func (l *locator) belowTop(name string) string {
	if isAbsolute(name) || l.top == "." {
		return name
	}
	return l.relative(path.Join(l.roots[0], l.top, name))
}

func (l *locator) underTop(files []string) []string {
	if l.top == "." {
		return files
	}
	return filter(files, func(file string) bool { return strings.HasPrefix(file, l.top+"/") })
}

// entry is like file, but also finds a folder, or a file that the tree leaves out, such as a generated one.
func (l *locator) entry(name string) location {
	if at := l.file(name); at.found() || !filepath.IsLocal(name) {
		return at
	}
	if _, err := os.Lstat(filepath.Join(l.Dir, name)); err != nil {
		return location{}
	}
	if l.Files == nil || name == "." || anyBelow(l.Files, name) {
		return location{relation: inside}
	}
	return location{relation: outside, path: name}
}

func (l *locator) file(name string) location {
	switch {
	case contains(l.Files, name) || l.Files == nil && contains(l.Tree, name):
		return location{relation: inside, path: name}
	case contains(l.Tree, name):
		return location{relation: outside, path: name}
	}
	return location{}
}
