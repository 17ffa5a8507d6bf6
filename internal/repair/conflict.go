package repair

import (
	"bytes"
	"slices"
	"strings"

	"github.com/rota/rota/internal/store"
)

// halves are the two versions of a file that has git's conflict markers.
type halves struct {
	ours, theirs []byte
	theirLabel   string // such as the name of the branch that was merged
}

// split reads the markers of each of git's conflict styles. It is not ok if the file has none.
func split(content []byte) (h halves, ok bool) {
	const ours, base, theirs, outside = "<<<<<<<", "|||||||", "=======", ">>>>>>>"
	if !bytes.Contains(content, []byte(ours+" ")) {
		return h, false
	}
	in := outside
	for line := range bytes.Lines(content) {
		marker, label, _ := strings.Cut(strings.TrimRight(string(line), "\r\n"), " ")
		switch {
		case marker == ours, in != outside && (marker == base || marker == theirs):
			in, ok = marker, true
		case marker == outside && in == theirs:
			in, h.theirLabel = outside, label
		case in == ours:
			h.ours = append(h.ours, line...)
		case in == theirs:
			h.theirs = append(h.theirs, line...)
		case in == outside:
			h.ours, h.theirs = append(h.ours, line...), append(h.theirs, line...)
		}
	}
	return h, ok
}

// splitAll returns the two versions of a workspace, that of the default branch first if the markers name it.
func splitAll(files store.Files, defaultBranch string) [2]store.Files {
	versions, swap := [2]store.Files{{}, {}}, false
	for file, content := range files {
		h, ok := split(content)
		if !ok {
			h.ours, h.theirs = content, content
		}
		versions[0][file], versions[1][file] = h.ours, h.theirs
		branch := strings.TrimPrefix(h.theirLabel, "origin/")
		swap = swap || ok && (branch == defaultBranch || defaultBranch == "" && (branch == "main" || branch == "master"))
	}
	if swap {
		slices.Reverse(versions[:])
	}
	return versions
}
