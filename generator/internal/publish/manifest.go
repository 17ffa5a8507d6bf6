package publish

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// The manifest lists what rota wrote, one quoted path to a line.
const (
	manifestName = ".rota-files"
	manifestHead = "# The files that rota wrote here, and may replace or remove."
)

func (o *output) readManifest() (ours map[string]bool, err error) {
	ours = map[string]bool{}
	if o.manifest, err = o.root.ReadFile(manifestName); errors.Is(err, fs.ErrNotExist) {
		return ours, nil
	} else if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(o.manifest)) {
		if line = strings.TrimSpace(line); line == "" || line == manifestHead {
			continue
		}
		file, err := strconv.Unquote(line)
		if err != nil || !fs.ValidPath(file) {
			return nil, fmt.Errorf("%s, the list of rota's own files, is damaged at %.60q; empty the folder, or build into another", manifestName, line)
		}
		ours[file] = true
	}
	return ours, nil
}

// claim makes the manifest list exactly these files.
func (o *output) claim(files []string) error {
	manifest := []byte(manifestHead + "\n")
	for _, file := range slices.Sorted(slices.Values(files)) {
		manifest = append(strconv.AppendQuote(manifest, file), '\n')
	}
	if bytes.Equal(manifest, o.manifest) {
		return nil
	}
	o.manifest = manifest
	return replace(o.root, manifestName, manifest)
}
