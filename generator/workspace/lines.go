package workspace

import (
	"bytes"
	"slices"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// lineFiles returns the files of a kind that has a record on each line.
func (r *reader) lineFiles(kind *format.Kind) []string {
	paths := r.filesIn(kind.Path, ".jsonl")
	if top := kind.Path + ".jsonl"; slices.Contains(r.filesIn(".", ".jsonl"), top) {
		paths = slices.Insert(paths, 0, top)
	}
	return paths
}

func (r *reader) readLines(kind *format.Kind, paths []string) (all []rules.File[any]) {
	for lines, err := range inOrder(paths, func(path string) ([]rules.File[any], error) { return r.linesOf(kind, path) }) {
		r.fail(err)
		all = append(all, lines...)
	}
	return all
}

func (r *reader) linesOf(kind *format.Kind, path string) ([]rules.File[any], error) {
	content, err := r.content(path)
	if err != nil {
		return nil, r.describe(path, err)
	}
	text, err := format.RecordText(nil, content)
	if err != nil {
		file := format.Unreadable[any](err)
		file.Path = path
		return []rules.File[any]{file}, nil
	}
	lines := make([]rules.File[any], 0, min(bytes.Count(text, []byte("{")), len(text)/64))
	n := 0
	for line := range bytes.Lines(text) {
		n++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		file, err := kind.Decode(line, format.JSON, n)
		if err != nil {
			return nil, r.describe(path, err)
		}
		file.Path, file.Line = path, n
		lines = append(lines, file)
	}
	return lines, nil
}
