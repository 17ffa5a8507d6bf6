package owners

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var gitHub = &service{places: []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"}, parseLine: (*parser).gitHubLine}

var (
	gitHubName = regexp.MustCompile(`^@\w[\w-]*(/[\w.-]+)?$`)
	escaped    = regexp.MustCompile(`\\.`)
)

// gitHubLine reads a pattern and its owners. With none, it takes its files from the owners of earlier lines.
func (p *parser) gitHubLine(line string) error {
	pattern, rest, err := cutPattern(line)
	switch {
	case err != nil:
		return err
	case strings.HasPrefix(pattern, "!"):
		return errors.New("GitHub has no ! patterns; to leave files without an owner, give the pattern alone")
	case strings.HasPrefix(pattern, `\#`):
		return errors.New(`GitHub does not read \# at the start of a pattern`)
	case strings.Contains(escaped.ReplaceAllString(pattern, ""), "["):
		return errors.New(`GitHub has neither [sections] nor [ranges]; for a bracket in a name, write \[`)
	}
	var owners []string
	for word := range strings.FieldsSeq(rest) {
		if word[0] == '#' {
			break
		}
		if !gitHubName.MatchString(word) && !email.MatchString(word) {
			return fmt.Errorf("%.80q is not @user, @org/team or an email address", word)
		}
		owners = append(owners, p.spelling(word))
	}
	return p.add(rule{owners: owners}, gitHubPatterns(pattern)...)
}

// gitHubPatterns reads a pattern as .gitignore does, except that docs/* does not reach into the folders in docs.
func gitHubPatterns(pattern string) [][]string {
	pattern, onlyFolders := strings.CutSuffix(pattern, "/")
	segments := strings.Split(strings.TrimPrefix(pattern, "/"), "/")
	if !strings.Contains(pattern, "/") {
		segments = append([]string{anyFolders}, segments...)
	}
	switch last := segments[len(segments)-1]; {
	case last == anyFolders && onlyFolders:
		return [][]string{allBelow(append(segments, "*"))}
	case last == anyFolders, onlyFolders:
		return [][]string{allBelow(segments)}
	case last == "*":
		return [][]string{segments}
	}
	return [][]string{segments, allBelow(segments)}
}
