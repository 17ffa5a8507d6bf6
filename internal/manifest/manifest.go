// Package manifest is the format of the list of files that a build wrote. It touches nothing.
package manifest

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

const (
	// Name is that of the list, at the top of a site. It has one quoted path to a line.
	Name = ".rota-files"
	// TempSuffix ends the name of a file while a build is writing it.
	TempSuffix = ".rota-tmp"

	head = "# The files that rota wrote here, and may replace or remove."
)

// Format returns the list of some files.
func Format(files []string) []byte {
	text := []byte(head + "\n")
	for _, file := range slices.Sorted(slices.Values(files)) {
		text = append(strconv.AppendQuote(text, file), '\n')
	}
	return text
}

// Parse returns the files of a list.
func Parse(text []byte) (map[string]bool, error) {
	files := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line == "" || line == head {
			continue
		}
		file, err := strconv.Unquote(line)
		if err != nil || !fs.ValidPath(file) {
			return nil, fmt.Errorf("%s, the list of rota's own files, has an invalid line: %.60q; empty the folder, or build into another",
				Name, line)
		}
		files[file] = true
	}
	return files, nil
}
