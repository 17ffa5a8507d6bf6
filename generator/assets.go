package generator

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"

	"github.com/rota/rota/generator/internal/page"
	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/static"
)

// everyPage lists the scripts that every page needs, in order. They are joined, so that a page has one tag for them.
var everyPage = []string{
	"assets/site.js", "assets/carried.js", "assets/findings.js", "assets/filters.js", "assets/tables.js", "assets/search.js",
}

func assets() (files []publish.File, err error) {
	styles, err := fs.Glob(static.FS, "styles/*.css")
	if err != nil {
		return nil, err
	}
	files = []publish.File{
		{Path: permalink.Script, Render: func(out *bytes.Buffer) error { return join(out, everyPage) }},
		{Path: permalink.Style, Render: func(out *bytes.Buffer) error {
			return errors.Join(join(out, slices.Concat([]string{permalink.Style}, styles)), page.ColumnLabels(out))
		}},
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

// join writes embedded files, one after another.
func join(out *bytes.Buffer, paths []string) error {
	for _, path := range paths {
		content, err := static.FS.ReadFile(path)
		if err != nil {
			return err
		}
		out.Write(content)
	}
	return nil
}
