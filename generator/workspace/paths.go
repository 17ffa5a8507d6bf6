package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/format"
)

// Reads reports whether [Open] looks into the folder at this slash-separated
// path in a workspace, "." being the workspace itself.
//
// Deprecated: For rota's own use.
func Reads(dir string) bool {
	top, _, _ := strings.Cut(dir, "/")
	holds := func(k *format.Kind) bool { return k.Layout != format.Single && k.Path == top }
	return dir == "." || top == standardsDir || top == checklistsDir || top == contentDir || slices.ContainsFunc(format.Kinds, holds)
}

// IsRecord reports whether a slash-separated path in a workspace is that of a
// record, which a command writes, and not of a file that people edit.
//
// Deprecated: For rota's own use.
func IsRecord(file string) bool {
	kind := kindAt(file)
	return kind != nil && !kind.Edited
}

// IsPolicy reports whether such a path is that of rota.yaml, the catalog or
// reviewers.yaml, which say how a change is reviewed.
//
// Deprecated: For rota's own use.
func IsPolicy(file string) bool {
	kind := kindAt(strings.ToLower(file))
	return kind != nil && kind.Policy
}

// kindAt returns the kind of record that a path holds, or nil.
func kindAt(file string) *format.Kind {
	if !slices.Contains([]string{".json", ".jsonl", ".yaml", ".yml"}, extension(file)) {
		return nil
	}
	for _, k := range format.Kinds {
		place := path.Dir(file)
		if k.Layout == format.Single {
			place = path.Join(place, stem(file))
		}
		if place == k.Path || k.Layout == format.Lines && file == k.Path+".jsonl" {
			return k
		}
	}
	return nil
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
