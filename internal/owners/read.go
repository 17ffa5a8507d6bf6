package owners

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

// A service is a host of repositories, with its own way to find and read CODEOWNERS.
type service struct {
	places    []string // it reads the first that has a file
	parseLine func(p *parser, line string) error
}

const (
	sizeLimit   = 3 << 20 // GitHub's. GitLab states none.
	maxWarnings = 10
)

// Inputs returns the files that [Read] may look at, from the top of a repository.
func Inputs() []string { return slices.Concat(gitHub.places, gitLab.places[2:], []string{gitLabCI}) }

const gitLabCI = ".gitlab-ci.yml"

// Codeowners is what a CODEOWNERS file says. Its zero value stands for no file.
type Codeowners struct {
	ByFile
	Names    []string // of all its owners, sorted
	Warnings []string // of the lines that are skipped, or of why the file is not used
}

// Read reads the CODEOWNERS file of a repository. The paths of findings start at folder.
func Read(repository fs.FS, folder string, config rules.Config) Codeowners {
	s, file := locate(repository, config.RepoURL)
	if file == "" {
		return Codeowners{}
	}
	text, err := readText(repository, file)
	if err != nil {
		return Codeowners{Warnings: []string{fmt.Sprintf("%s is not used: %v", file, err)}}
	}
	if s == nil {
		s = guess(repository, text)
	}
	p := &parser{file: file, spellings: map[string]string{}, sections: map[string]int{}}
	for _, id := range slices.Sorted(maps.Keys(config.Scopes)) {
		p.spelling(config.Scopes[id].Owner) // One team has one list, whichever file names it.
	}
	p.parse(text, s)
	if more := len(p.warnings) - maxWarnings; more > 0 {
		p.warnings = append(p.warnings[:maxWarnings], fmt.Sprintf("%s has %s", file, phrase.Count(more, "more problem")))
	}
	var names []string
	for _, r := range p.rules {
		names = append(names, r.owners...)
	}
	slices.Sort(names)
	return Codeowners{p.below(folder), slices.Compact(names), p.warnings}
}

// below returns the owners of files whose paths start at a folder. It works each out once.
func (c *ruleSet) below(folder string) ByFile {
	var known sync.Map
	return func(file string) []string {
		if owners, ok := known.Load(file); ok {
			return owners.([]string)
		}
		var owners []string
		if whole := path.Join(folder, file); !path.IsAbs(file) && fs.ValidPath(whole) {
			owners = c.of(whole)
		}
		known.Store(file, owners)
		return owners
	}
}

// locate returns the file to read, or "", and its service, which is nil if neither the address nor the place tells.
// A file in the other service's own folder is better than none: the address may be that of a mirror.
func locate(repository fs.FS, address string) (_ *service, file string) {
	first := func(s *service) string {
		if i := slices.IndexFunc(s.places, func(place string) bool { return exists(repository, place) }); i >= 0 {
			return s.places[i]
		}
		return ""
	}
	if s := serviceAt(address); s != nil && first(s) != "" {
		return s, first(s)
	}
	switch {
	case exists(repository, ".github/CODEOWNERS"):
		return gitHub, first(gitHub)
	case exists(repository, ".gitlab/CODEOWNERS"):
		return gitLab, first(gitLab)
	}
	return nil, first(gitHub)
}

// serviceAt returns the service that a repository's address shows, or nil.
func serviceAt(address string) *service {
	u, err := url.Parse(strings.ToLower(address))
	switch {
	case err != nil:
	case strings.Contains(u.Host, "gitlab"), strings.Contains(u.Path, "/-/"):
		return gitLab
	case strings.Contains(u.Host, "github"):
		return gitHub
	}
	return nil
}

// guess chooses the service of a file that is in a place where both look.
func guess(repository fs.FS, text string) *service {
	if heading.MatchString(text) || exists(repository, gitLabCI) {
		return gitLab
	}
	return gitHub
}

func exists(repository fs.FS, file string) bool {
	info, err := fs.Lstat(repository, file)
	return err == nil && !info.IsDir()
}

func readText(repository fs.FS, file string) (string, error) {
	switch info, err := fs.Stat(repository, file); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() >= sizeLimit:
		return "", fmt.Errorf("it must be under %d MB; use wildcards to shorten it", sizeLimit>>20)
	}
	content, err := fs.ReadFile(repository, file)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return string(text), err
}
