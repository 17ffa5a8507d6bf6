package workspace

import (
	"bytes"
	"slices"

	"github.com/rota/rota/internal/format/decode"
	"github.com/rota/rota/rules"
)

// ledger returns every line of ledger.jsonl and ledger/*.jsonl.
func (r *reader) ledger() []rules.File[rules.Line] {
	paths := r.filesIn("ledger", ".jsonl")
	if slices.Contains(r.filesIn(".", ".jsonl"), "ledger.jsonl") {
		paths = slices.Insert(paths, 0, "ledger.jsonl")
	}
	var all []rules.File[rules.Line]
	for lines, err := range inOrder(paths, r.ledgerFile) {
		r.fail(err)
		all = append(all, lines...)
	}
	return all
}

func (r *reader) ledgerFile(path string) ([]rules.File[rules.Line], error) {
	content, err := r.content(path)
	if err != nil {
		return nil, r.describe(path, err)
	}
	text, err := decode.RecordText(nil, content)
	if err != nil {
		file := decode.Unreadable[rules.Line](err)
		file.Path = path
		return []rules.File[rules.Line]{file}, nil
	}
	lines := make([]rules.File[rules.Line], 0, min(bytes.Count(text, []byte("{")), len(text)/64))
	n := 0
	for line := range bytes.Lines(text) {
		if n++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		file, err := ledgerLines.Decode(line, decode.JSON, n)
		if err != nil {
			return nil, r.describe(path, err)
		}
		file.Path, file.Line = path, n
		lines = append(lines, file)
	}
	return lines, nil
}
