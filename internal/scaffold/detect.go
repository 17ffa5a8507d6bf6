package scaffold

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/check"
)

// buildFiles are where a repository names the tools that it runs.
const buildFiles = `{Makefile,GNUmakefile,justfile,Justfile,Taskfile.y*ml,.pre-commit-config.y*ml,.gitlab-ci.yml,` +
	`.github/workflows/*.y*ml,.circleci/config.yml,package.json,pyproject.toml,setup.cfg,tox.ini,noxfile.py,requirements*.txt}`

var comment = regexp.MustCompile(`(?m)(^|\s)#.*`)

// detectPresets returns the presets whose tools are configured or mentioned in any of the folders.
func detectPresets(folders ...fs.FS) (presets []string) {
	var buildText []byte
	for _, dir := range folders {
		for _, name := range glob(dir, buildFiles) {
			text, _ := head(dir, name, maxHandwritten) // A file that cannot be read mentions no tool.
			buildText = append(append(buildText, comment.ReplaceAll(text, nil)...), '\n')
		}
	}
	has := func(pattern string) bool {
		return pattern != "" && slices.ContainsFunc(folders, func(dir fs.FS) bool { return len(glob(dir, pattern)) > 0 })
	}
	for _, name := range check.Presets() {
		detect := check.PresetNamed(name).Detect
		mentioned := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).Match(buildText)
		canRun := detect.Module.File == "" || has(detect.Module.File) || has(detect.Module.JoinedBy)
		if canRun && (mentioned || has(detect.Files)) {
			presets = append(presets, name)
		}
	}
	return presets
}

// foldersUp returns dir and the folders above it, up to and including top.
func foldersUp(dir, top string) []fs.FS {
	folders := []fs.FS{os.DirFS(dir)}
	for len(dir) > len(top) {
		dir = filepath.Dir(dir)
		folders = append(folders, os.DirFS(dir))
	}
	return folders
}

func glob(dir fs.FS, pattern string) []string {
	names, _ := doublestar.Glob(dir, pattern, doublestar.WithFilesOnly()) // Only a malformed pattern fails.
	return names
}
