package workspace

import (
	"bytes"
	"slices"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// readLines returns the records of a kind that has one on each line.
func (r *reader) readLines(kind *format.Kind) (all []rules.File[any]) {
	paths := r.filesIn(kind.Path, ".jsonl")
	if top := kind.Path + ".jsonl"; slices.Contains(r.filesIn(".", ".jsonl"), top) {
		paths = slices.Insert(paths, 0, top)
	}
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
