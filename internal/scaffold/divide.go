package scaffold

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	reviewBytes = 160 << 10 // what one review can cover: about 5,000 lines
	maxScopes   = 60        // the limit of the original format
	maxSelector = 200       // the catalog's limit, in characters
)

// A folder is a node of the tree that is divided into scopes.
type folder struct {
	files   map[string]int // the bytes to read in each file directly in it, by name
	folders map[string]*folder

	size        int  // the bytes to read in it and below it
	excluded    bool // no scope may include its files
	hasExcluded bool // a folder below it is excluded
	hasOwnFile  bool // it holds a file that is not generated
}

// excludedNames are the folders that hold other people's code, a build's output,
// fixtures, which are often wrong on purpose, or another workspace.
var excludedNames = strings.Fields(`vendor _vendor vendored third_party third-party thirdparty node_modules bower_components Pods
	site-packages .venv .tox .yarn __pycache__ dist testdata fixtures __fixtures__ __snapshots__ .review`)

// excludedMarkers are the files that identify a virtual environment and a built site.
var excludedMarkers = []string{"pyvenv.cfg", siteMarker}

const siteMarker = ".rota-files"

// buildTree sorts files into folders. The workspace is a subfolder of the top, and is excluded.
func buildTree(files []File, workspace string) *folder {
	top := newFolder()
	for _, file := range files {
		// A selector treats a backslash in a path as a slash.
		names := strings.Split(strings.ReplaceAll(file.Path, `\`, "/"), "/")
		dir := top
		for _, name := range names[:len(names)-1] {
			dir = dir.sub(name)
			dir.hasOwnFile = dir.hasOwnFile || file.Kind != Generated
		}
		dir.files[names[len(names)-1]] = file.bytesToRead()
	}
	top.sub(workspace).excluded = true
	top.measure()
	return top
}

func newFolder() *folder { return &folder{files: map[string]int{}, folders: map[string]*folder{}} }

func (f *folder) sub(name string) *folder {
	if f.folders[name] == nil {
		f.folders[name] = newFolder()
	}
	return f.folders[name]
}

func (f *folder) measure() {
	f.size = sum(f.files)
	for name, sub := range f.folders {
		listed := slices.Contains(excludedNames, name) || slices.ContainsFunc(excludedMarkers, sub.has)
		sub.excluded = sub.excluded || listed || !sub.hasOwnFile
		if !sub.excluded {
			sub.measure()
		}
		f.size += sub.size
		f.hasExcluded = f.hasExcluded || sub.hasExcluded || sub.excluded
	}
}

func (f *folder) has(file string) bool {
	_, ok := f.files[file]
	return ok
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

// A piece is a part of a folder. Each piece of the top folder becomes a scope.
type piece struct {
	name        string // relative to the folder; "" for the piece with the files directly in it
	pattern     string // relative to the folder
	size        int
	onlyFolders bool // the pattern names folders only
	standalone  bool // it is never joined with another piece
}

func (p piece) selector() string {
	if p.onlyFolders {
		return p.pattern + "/**"
	}
	return p.pattern
}

// A divider divides folders into pieces of about limit bytes.
type divider struct{ limit int }

// maxOwnBytes is how large the files directly in a folder may be before they are
// divided. It is above the limit, because such files are best reviewed together.
func (d divider) maxOwnBytes() int { return d.limit + d.limit/2 }

// divideTree returns pieces that share no file. If there would be too many, it
// makes them larger than reviewBytes. It also returns the size limit that it used.
func divideTree(top *folder) (pieces []piece, limit int) {
	for limit = reviewBytes; ; limit += limit / 2 {
		pieces = divider{limit}.divide(top, maxSelector-len("/**"), true)
		if len(pieces) <= maxScopes || limit > reviewBytes && limit/4 > top.size {
			return pieces, limit
		}
	}
}

// divide returns the pieces of a folder, with patterns of at most maxLength characters.
func (d divider) divide(dir *folder, maxLength int, top bool) []piece {
	pieces := d.ownFiles(dir, maxLength, top)
	for _, name := range sortedKeys(dir.folders) {
		sub := dir.folders[name]
		pattern, ok := literal(name, maxLength)
		if sub.size == 0 || !ok {
			continue
		}
		var parts []piece
		if sub.size > d.limit && len(sub.folders) > 0 || sub.size > d.maxOwnBytes() || sub.hasExcluded {
			parts = d.divide(sub, maxLength-length(pattern)-1, false)
		}
		if len(parts) == 1 {
			parts[0].name = "" // The only piece is named after the folder.
		}
		if len(parts) == 0 && !sub.hasExcluded {
			parts = []piece{{size: sub.size, onlyFolders: true}}
		}
		for _, part := range parts {
			part.name = path.Join(name, part.name)
			part.pattern = path.Join(pattern, part.pattern)
			// People know a repository by its top folders, so even a small one gets a scope.
			topFolder := top && d.limit == reviewBytes && !strings.HasPrefix(name, ".")
			part.standalone = topFolder || len(parts) > 1 || part.size > d.limit/3
			pieces = append(pieces, part)
		}
	}
	return d.joinSmall(pieces, maxLength)
}

// joinSmall joins neighbouring pieces that are too small for a review of their own.
func (d divider) joinSmall(pieces []piece, maxLength int) (result []piece) {
	var group []piece
	flush := func() {
		if len(group) > 0 {
			result = append(result, join(group))
			group = nil
		}
	}
	for _, p := range pieces {
		if p.standalone {
			result = append(result, p)
			continue
		}
		with := join(append(group, p))
		limit := d.limit
		if p.size < d.limit/16 {
			limit *= 2 // A tiny piece is better in a full scope than alone.
		}
		if with.size > limit || length(with.pattern) > maxLength {
			flush()
		}
		group = append(group, p)
	}
	flush()
	slices.SortStableFunc(result, func(a, b piece) int { return strings.Compare(a.name, b.name) })
	return result
}

func join(group []piece) piece {
	joined := piece{onlyFolders: true}
	var names, patterns []string
	for _, p := range group {
		names, patterns = append(names, p.name), append(patterns, p.pattern)
		joined.size += p.size
		joined.onlyFolders = joined.onlyFolders && p.onlyFolders
	}
	joined.pattern = either(patterns)
	switch {
	case names[0] == "":
	case len(names) <= 3:
		joined.name = strings.Join(names, "+")
	default:
		joined.name = names[0] + ".." + names[len(names)-1]
	}
	return joined
}

func either(patterns []string) string {
	if len(patterns) == 1 {
		return patterns[0]
	}
	return "{" + strings.Join(patterns, ",") + "}"
}

var escaper = strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`, `,`, `\,`)

// literal returns the pattern for exactly this name, and whether it is short
// and plain enough for a catalog.
func literal(name string, maxLength int) (string, bool) {
	pattern := escaper.Replace(name)
	return pattern, length(pattern) <= maxLength && printable(name)
}

func printable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

func length(text string) int { return utf8.RuneCountInString(text) }
