package scaffold

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A File is one file of the repository.
type File struct {
	Path   string // slash-separated, from the folder that holds the workspace
	Size   int
	Origin Origin
}

// Origin says whether a file is there to be read.
type Origin int

// The origins of a file.
const (
	Written   Origin = iota // by a person, as text
	Generated               // by a program, or vendored
	Opaque                  // binary, a link, or data
)

// weight is the reading that a file takes. Even an empty one is worth a scope.
func (f File) weight() int {
	if f.Origin != Written {
		return 0
	}
	if skimmed.MatchString(f.Path) {
		return 1
	}
	return max(f.Size, 1)
}

var (
	skimmed       = regexp.MustCompile(`(?i)(^|/)(changelog|changes|news|authors|licen[cs]e|copying)(\.(md|rst|txt))?$`)
	generatedName = regexp.MustCompile(`(^|/)(go\.sum|package-lock\.json|pnpm-lock\.yaml)$|\.(lock|min\.js|min\.css|js\.map|css\.map)$`)
	generatedHead = regexp.MustCompile(`(?m)^\s*(//|#|/?\*|--|<!--).*((?i:generated).*DO NOT EDIT|@generated\b)`)
	dataEndings   = strings.Fields(".svg .csv .tsv .jsonl .po .pem .pdf")
)

// Nobody types a larger file.
const maxWritten = 1 << 20

// Survey looks at each of the paths. Those in marked are known to be generated.
func Survey(root fs.FS, paths []string, marked map[string]bool) []File {
	files := make([]File, len(paths))
	for i, name := range paths {
		files[i] = File{Path: name, Origin: Opaque}
		if marked[name] || generatedName.MatchString(name) {
			files[i].Origin = Generated
		} else if info, err := fs.Lstat(root, name); err == nil && info.Mode().IsRegular() && info.Size() <= maxWritten {
			files[i].Size, files[i].Origin = int(info.Size()), originOf(root, name)
		}
	}
	return files
}

func originOf(root fs.FS, name string) Origin {
	if slices.Contains(dataEndings, strings.ToLower(path.Ext(name))) {
		return Opaque
	}
	switch head, err := head(root, name, 1<<10); {
	case err != nil || bytes.IndexByte(head, 0) >= 0:
		return Opaque
	case generatedHead.Match(head):
		return Generated
	}
	return Written
}

func head(root fs.FS, name string, limit int64) ([]byte, error) {
	f, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // It was only read.
	return io.ReadAll(io.LimitReader(f, limit))
}
