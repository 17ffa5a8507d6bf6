package snippet

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"
)

// readAll gives each request its code. Most fixes leave the file's name alone, so other names are looked for only afterwards.
func readAll(repo Repository, requests []*request) {
	slices.SortStableFunc(requests, func(a, b *request) int { return strings.Compare(a.path, b.path) })
	var missingBefore, missingAfter []*request // those whose file is not at its path before the fix, or after it
	readByPath(repo, requests, func(r *request, files shelf) {
		seen := r.findLines(files)
		if r.fix == "" {
			return
		}
		switch before, after := files.get(parentOf(r.fix), r.path), files.get(r.fix, r.path); {
		case before.note == NotInGit:
			missingBefore = append(missingBefore, r)
		case after.note == NotInGit:
			missingAfter = append(missingAfter, r)
		default:
			r.code.Fix = r.findFix(seen, before, after)
		}
	})
	if len(missingBefore) > 0 {
		var paths []string
		for _, r := range missingBefore {
			paths = append(paths, r.path)
		}
		renames, err := repo.Renames(slices.Compact(paths), commitsOf(missingBefore))
		readRenamed(repo, missingBefore, renames, err)
	}
	if len(missingAfter) > 0 { // Only the fix can have renamed it, which is much quicker to ask.
		var fixes []string
		for _, r := range missingAfter {
			fixes = append(fixes, r.fix)
		}
		renames, err := repo.RenamesBy(slices.Compact(slices.Sorted(slices.Values(fixes))))
		readRenamed(repo, missingAfter, renames, err)
	}
}

// readRenamed gives requests their fix under the other names of their file, unless there was an error in listing those.
func readRenamed(repo Repository, requests []*request, renames [][2]string, err error) {
	graph := namesOf(renames)
	for _, r := range requests {
		r.names, r.code.Fix.Note = graph.from(r.path)[1:], NoHistory
	}
	if err != nil {
		return
	}
	readByPath(repo, requests, func(r *request, files shelf) {
		r.code.Fix = r.findRenamedFix(r.findLines(files), files)
	})
}

// wanted returns the names of the files that a request reads.
func (r *request) wanted() (names []string) {
	for _, revision := range []string{r.version.Uncommitted(), r.version.Commit()} {
		if revision != "" {
			names = append(names, revision+":"+r.path)
		}
	}
	if r.fix != "" {
		for _, path := range append([]string{r.path}, r.names...) {
			names = append(names, parentOf(r.fix)+":"+path, r.fix+":"+path)
		}
	}
	return names
}

// A shelf holds the versions of one file, by "REVISION:PATH".
type shelf map[string]*file

func (s shelf) get(revision, path string) *file {
	return cmp.Or(s[revision+":"+path], &file{note: NoHistory})
}

// readByPath asks for all files at once, but holds only those of one path at a time. The requests are sorted by path.
func readByPath(repo Repository, requests []*request, use func(*request, shelf)) {
	type group struct {
		requests []*request
		names    []string
	}
	var groups []group
	var all []string
	for len(requests) > 0 {
		var g group
		for len(requests) > 0 && (g.requests == nil || g.requests[0].path == requests[0].path) {
			g.requests, g.names, requests = append(g.requests, requests[0]), append(g.names, requests[0].wanted()...), requests[1:]
		}
		slices.Sort(g.names)
		g.names = slices.Compact(g.names)
		groups, all = append(groups, g), append(all, g.names...)
	}

	next, stop := iter.Pull2(repo.Files(all))
	defer stop()
	var buffer bytes.Buffer
	for _, g := range groups {
		files := make(shelf, len(g.names))
		for _, name := range g.names {
			if content, err, ok := next(); ok {
				files[name] = readFile(name, content, err, &buffer)
			}
		}
		for _, r := range g.requests {
			use(r, files)
		}
	}
}
