package detect

import (
	"bytes"
	"path"
	"slices"
	"strconv"

	"golang.org/x/mod/modfile"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/presets"
)

// goToolLine is the group of a dependency that the go command builds by itself.
const goToolLine = "tool"

// readGo reads the tools of a module: its tool lines, and the imports of a tools.go, which came before those.
func (s *scanner) readGo(dir string) {
	for _, file := range s.glob(dir, check.GoToolModules) {
		text := s.read(file)
		mod, err := modfile.Parse(file, text, nil)
		if err != nil {
			if path.Base(file) == "go.mod" {
				s.cannotRead(file, err)
			}
			continue
		}
		var imports []byte
		for _, source := range s.glob(path.Dir(file), "{tools.go,tools/tools.go,internal/tools/tools.go}") {
			imports = append(imports, s.read(source)...)
		}
		for _, tool := range presets.Tools() {
			found, pkg := sign{kind: declared, dir: dir, file: file}, tool.Install.Go
			if i := slices.IndexFunc(mod.Tool, func(line *modfile.Tool) bool { return programName(line.Path) == tool.Name }); i >= 0 {
				found.group, pkg = goToolLine, mod.Tool[i].Path
			} else if pkg == "" || !bytes.Contains(imports, []byte("_ "+strconv.Quote(pkg))) {
				continue
			}
			for _, required := range mod.Require {
				if within(required.Mod.Path, pkg) {
					found.versions = []string{required.Mod.Version}
				}
			}
			s.add(tool, found)
		}
	}
}
