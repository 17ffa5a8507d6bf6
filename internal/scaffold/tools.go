package scaffold

import (
	"io/fs"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// A sign is how a repository shows that it uses a preset's tool.
type sign struct {
	preset string
	config string // a glob of the files that are there only for the tool
	goTool bool   // it works within one Go module
}

var signs = []sign{
	{"eslint", "{eslint.config.*,.eslintrc*}", false},
	{"golangci-lint", ".golangci.{yml,yaml,toml,json}", true},
	{"gosec", ".gosec.json", true},
	{"gotestsum", "", true},
	{"govet", "go.mod", true},
	{"markdownlint", ".markdownlint{rc,.json,.jsonc,.yaml,.yml}", false},
	{"pytest", "{pytest.ini,pytest.toml,conftest.py,test/conftest.py,tests/conftest.py}", false},
	{"ruff", "{ruff.toml,.ruff.toml}", false},
	{"shellcheck", "{.shellcheckrc,shellcheckrc}", false},
	{"staticcheck", "staticcheck.conf", true},
}

// taskFiles are where a repository names the tools that it runs.
const taskFiles = `{Makefile,GNUmakefile,justfile,Justfile,Taskfile.y*ml,.pre-commit-config.y*ml,.gitlab-ci.yml,.github/workflows/*.y*ml,` +
	`.circleci/config.yml,package.json,pyproject.toml,setup.cfg,tox.ini,noxfile.py,requirements*.txt}`

var comment = regexp.MustCompile(`(?m)(^|\s)#.*`)

// Presets returns the presets whose tools are configured or named in any of the
// folders: the one that holds the workspace, and those above it in the repository.
func Presets(folders ...fs.FS) (presets []string) {
	var tasks []byte
	for _, dir := range folders {
		for _, name := range glob(dir, taskFiles) {
			text, _ := head(dir, name, maxWritten) // A file that cannot be read names no tool.
			tasks = append(append(tasks, comment.ReplaceAll(text, nil)...), '\n')
		}
	}
	has := func(pattern string) bool {
		return pattern != "" && slices.ContainsFunc(folders, func(dir fs.FS) bool { return len(glob(dir, pattern)) > 0 })
	}
	for _, s := range signs {
		named := regexp.MustCompile(`\b` + s.preset + `\b`).Match(tasks)
		if (named || has(s.config)) && (!s.goTool || has("go.{mod,work}")) {
			presets = append(presets, s.preset)
		}
	}
	return presets
}

func glob(dir fs.FS, pattern string) []string {
	names, _ := doublestar.Glob(dir, pattern, doublestar.WithFilesOnly()) // Only a malformed pattern fails.
	return names
}

func isGoTool(preset string) bool {
	return slices.ContainsFunc(signs, func(s sign) bool { return s.preset == preset && s.goTool })
}
