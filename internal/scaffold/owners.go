package scaffold

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/rules"
)

// readOwners reads the CODEOWNERS file of the repository at top, for paths that start at prefix.
// It leaves the warnings to the commands that show owners.
func readOwners(top, prefix, address string) owners.ByFile {
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil
	}
	defer root.Close()
	return owners.Read(root.FS(), prefix, rules.Config{RepoURL: address}).ByFile
}

// commonOwner returns an owner that all of a folder's files have, or "". It prefers one that the folder around
// it lacks. It is never an email address, because a public site shows the owners of scopes.
func commonOwner(byFile owners.ByFile, dir string, files []File) string {
	if byFile == nil || len(files) == 0 {
		return ""
	}
	common := slices.DeleteFunc(slices.Clone(byFile(files[0].Path)), func(name string) bool {
		lacksIt := func(file File) bool { return !slices.Contains(byFile(file.Path), name) }
		return !strings.HasPrefix(name, "@") || slices.ContainsFunc(files, lacksIt)
	})
	if len(common) == 0 {
		return ""
	}
	around := ownersIn(byFile, path.Dir(dir))
	return common[max(0, slices.IndexFunc(common, func(name string) bool { return !slices.Contains(around, name) }))]
}

// ownersIn returns the owners of a new file in a folder, whatever its name.
func ownersIn(byFile owners.ByFile, dir string) []string {
	const anyName = "\x01" // Only a pattern for all files matches it.
	return byFile(path.Join(dir, anyName))
}
