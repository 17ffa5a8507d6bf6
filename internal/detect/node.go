package detect

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/rota/rota/internal/presets"
)

var nodeLocks = []string{"pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "package-lock.json", "npm-shrinkwrap.json"}

// readNode reads a package.json, and the versions that its lock file has for the tools in it.
func (s *scanner) readNode(dir string) {
	file := path.Join(dir, "package.json")
	pkg := s.document(file)
	for _, tool := range presets.Tools() {
		wanted := cmp.Or(pkg.key("devDependencies").key(tool.Install.Npm).text(), pkg.key("dependencies").key(tool.Install.Npm).text())
		if wanted == "" {
			continue
		}
		s.add(tool, sign{kind: declared, dir: dir, file: file, versions: []string{wanted}})
		if lock := s.nearest(dir, nodeLocks...); lock != "" {
			s.add(tool, sign{kind: locked, dir: dir, file: lock, versions: []string{s.lockedVersion(lock, dir, tool.Install.Npm, wanted)}})
		}
	}
	for name, script := range pkg.key("scripts").entries() {
		s.readScript(origin{dir: dir, file: file, rank: rankOf(name)}, script.text())
	}
}

// lockedVersion returns the version of a dependency that the package in dir gets, or "".
func (s *scanner) lockedVersion(lock, dir, name, wanted string) string {
	member := relative(path.Dir(lock), dir)
	switch path.Base(lock) {
	case "pnpm-lock.yaml":
		importer := s.document(lock).key("importers").key(member)
		for _, table := range []node{importer, s.document(lock)} { // An older file has no importers.
			for _, list := range []string{"devDependencies", "dependencies"} {
				if version, _, _ := strings.Cut(table.key(list).key(name).key("version").text(), "("); version != "" {
					return version
				}
			}
		}
	case "yarn.lock": // Yarn 1 has a format of its own.
		entry := `(?m)^(?:\S.*, )?"?` + regexp.QuoteMeta(name) + `@(?:npm:)?` + regexp.QuoteMeta(wanted)
		return firstGroup(entry+`"?(?:, .*)?:\n\s+version:? "?([^"\s]+)`, s.read(lock))
	case "bun.lock": // JSON, but with final commas
		return firstGroup(`(?m)^\s*"`+regexp.QuoteMeta(name)+`": \["`+regexp.QuoteMeta(name)+`@([^"]+)`, s.read(lock))
	case "package-lock.json", "npm-shrinkwrap.json":
		for _, above := range upFrom(member) {
			if entry := s.document(lock).key("packages").key(path.Join(above, "node_modules", name)); entry.exists() {
				return entry.key("version").text()
			}
		}
		return s.document(lock).key("dependencies").key(name).key("version").text()
	}
	return ""
}

func firstGroup(pattern string, text []byte) string {
	if re, err := regexp.Compile(pattern); err == nil { // It fails for a name that is not UTF-8.
		if match := re.FindSubmatch(text); match != nil {
			return string(match[1])
		}
	}
	return ""
}
