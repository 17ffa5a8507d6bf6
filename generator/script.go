package generator

import (
	"bytes"
	"path"

	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/internal/presets"
)

// markScripts keeps the project's own linters out of the site's scripts. They do not read .gitignore.
func markScripts(files []publish.File) {
	for i, file := range files {
		if path.Ext(file.Path) != ".js" {
			continue
		}
		files[i].Render = func(out *bytes.Buffer) error {
			out.WriteString(presets.Hide().Script)
			start := out.Len()
			err := file.Render(out)
			if path.Dir(file.Path) == "assets" { // The last such comment counts, and the sources have their own.
				script := bytes.ReplaceAll(out.Bytes()[start:], []byte("// @ts-check\n"), nil)
				out.Truncate(start)
				out.Write(script)
			}
			return err
		}
	}
}
