package owners

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
)

var gitLab = &service{places: []string{"CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"}, parseLine: (*parser).gitLabLine}

var (
	// heading matches ^[Name][2], where ^ makes approval optional and 2 is the number of approvals. Neither changes who owns a file.
	heading    = regexp.MustCompile(`(?m)^\^?\[([^\]\n]*)\](?:\[[^\]\n]*\])?`)
	gitLabName = regexp.MustCompile(`^@[\w.][\w.-]*(/[\w.][\w.-]*)*$`)
	role       = regexp.MustCompile(`(?i)^(@@(?:developer|maintainer|owner))s?$`)
)

// gitLabLine reads a section's heading, an exclusion, or a pattern and its owners.
func (p *parser) gitLabLine(line string) error {
	if match := heading.FindStringSubmatch(line); match != nil {
		return p.startSection(match[1], line[len(match[0]):])
	}
	pattern, rest, err := cutPattern(line)
	if err != nil {
		return err
	}
	r := rule{section: p.section}
	pattern, r.excludes = strings.CutPrefix(pattern, "!")
	if !r.excludes {
		r.owners = p.gitLabOwners(rest, p.defaults)
	}
	return p.add(r, gitLabPattern(pattern))
}

// startSection goes on with an earlier section if that has the same name.
func (p *parser) startSection(name, owners string) error {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "" {
		return errors.New("a section needs a name")
	}
	if p.sections[name] == 0 {
		p.sections[name] = len(p.sections) + 1
	}
	p.section, p.defaults = p.sections[name], p.gitLabOwners(owners, nil)
	return nil
}

// gitLabOwners returns the owners in a text, or the defaults if it tries to name none. GitLab
// passes over any other word, and has no comments at the end of a line: an owner in one counts.
func (p *parser) gitLabOwners(text string, defaults []string) (owners []string) {
	inComment := false
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		inComment = inComment || word[0] == '#'
		switch name := strings.TrimRight(word, "."); {
		case role.MatchString(name):
			owners = append(owners, p.spelling(role.ReplaceAllString(name, "$1")))
		case gitLabName.MatchString(name), email.MatchString(name):
			owners = append(owners, p.spelling(name))
		case !inComment:
			p.warn("%.80q is skipped: it is not @user, @group, @@role or an email address", word)
			defaults = nil
		}
	}
	if owners == nil {
		return defaults
	}
	return owners
}

var negatedRange = regexp.MustCompile(`((?:^|[^\\])\[)!`)

// gitLabPattern reads a pattern as GitLab does. One that does not start with a slash matches
// at any depth, and only one that ends with a slash matches a folder.
func gitLabPattern(pattern string) []string {
	if !strings.HasPrefix(pattern, "/") {
		pattern = "/" + anyFolders + "/" + pattern
	}
	segments := strings.Split(negatedRange.ReplaceAllString(pattern[1:], "$1^"), "/")
	switch last := len(segments) - 1; segments[last] {
	case "":
		return allBelow(segments[:last])
	case anyFolders: // With no slash after them, two stars are one.
		segments[last] = "*"
	}
	return segments
}
