package scaffold

import (
	"os"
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

// commonOwner returns the first owner that all of the files have, or "". It is never
// an email address, because a public site shows the owners of scopes.
func commonOwner(byFile owners.ByFile, files []File) string {
	if byFile == nil || len(files) == 0 {
		return ""
	}
	for _, name := range byFile(files[0].Path) {
		lacksIt := func(file File) bool { return !slices.Contains(byFile(file.Path), name) }
		if strings.HasPrefix(name, "@") && !slices.ContainsFunc(files, lacksIt) {
			return name
		}
	}
	return ""
}
