package generator

import (
	"io/fs"
	"slices"

	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/static"
)

// everyPage lists the scripts that every page needs, in order. They are joined, so that a page has one tag for them.
var everyPage = []string{"assets/site.js", "assets/carried.js", "assets/tables.js", "assets/search.js"}

func assets() (files []publish.File, err error) {
	styles, err := fs.Glob(static.FS, "styles/*.css")
	if err != nil {
		return nil, err
	}
	for path, parts := range map[string][]string{permalink.Script: everyPage, permalink.Style: slices.Insert(styles, 0, permalink.Style)} {
		var joined []byte
		for _, part := range parts {
			content, err := static.FS.ReadFile(part)
			if err != nil {
				return nil, err
			}
			joined = append(joined, content...)
		}
		files = append(files, publish.Static(path, joined))
	}
	err = fs.WalkDir(static.FS, "assets", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == permalink.Style {
			return err
		}
		content, err := static.FS.ReadFile(path)
		files = append(files, publish.Static(path, content))
		return err
	})
	return files, err
}
