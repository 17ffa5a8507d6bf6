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
	Path string // slash-separated, from the folder that holds the workspace
	Size int
	Kind Kind
}

// Kind says whether a file needs to be reviewed.
type Kind int

// The kinds of file.
const (
	Handwritten Kind = iota // text that a person wrote
	Generated               // written by a program, or vendored
	Data                    // binary, a link, or data
)

// bytesToRead is how much a file adds to a review. Even an empty file counts, so that it gets a scope.
func (f File) bytesToRead() int {
	if f.Kind != Handwritten {
		return 0
	}
	if boilerplate.MatchString(f.Path) {
		return 1
	}
	return max(f.Size, 1)
}

var (
	boilerplate    = regexp.MustCompile(`(?i)(^|/)(changelog|changes|news|authors|licen[cs]e|copying)(\.(md|rst|txt))?$`)
	generatedName  = regexp.MustCompile(`(^|/)(go\.sum|package-lock\.json|pnpm-lock\.yaml)$|\.(lock|min\.js|min\.css|js\.map|css\.map)$`)
	generatedHead  = regexp.MustCompile(`(?m)^\s*(//|#|/?\*|--|<!--).*((?i:generated).*DO NOT EDIT|@generated\b)`)
	dataExtensions = strings.Fields(".svg .csv .tsv .jsonl .po .pem .pdf")
)

// Nobody types a larger file.
const maxHandwritten = 1 << 20

// classify returns the size and kind of each of the paths. Those in marked are known to be generated.
func classify(root fs.FS, paths []string, marked map[string]bool) []File {
	files := make([]File, len(paths))
	for i, name := range paths {
		files[i] = File{Path: name, Kind: Data}
		if marked[name] || generatedName.MatchString(name) {
			files[i].Kind = Generated
		} else if info, err := fs.Lstat(root, name); err == nil && info.Mode().IsRegular() && info.Size() <= maxHandwritten {
			files[i].Size = int(info.Size())
			files[i].Kind = kindOf(root, name)
		}
	}
	return files
}

func kindOf(root fs.FS, name string) Kind {
	if slices.Contains(dataExtensions, strings.ToLower(path.Ext(name))) {
		return Data
	}
	switch head, err := head(root, name, 1<<10); {
	case err != nil || bytes.IndexByte(head, 0) >= 0:
		return Data
	case generatedHead.Match(head):
		return Generated
	}
	return Handwritten
}

func head(root fs.FS, name string, limit int64) ([]byte, error) {
	f, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // It was only read.
	return io.ReadAll(io.LimitReader(f, limit))
}
