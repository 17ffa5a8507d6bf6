package owners

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A ruleSet is a parsed CODEOWNERS file. For GitHub, all its rules are in one section.
type ruleSet struct {
	rules    []rule // in the file's order
	patterns index
}

// A rule is a line that has a pattern.
type rule struct {
	section  int
	owners   []string
	excludes bool // no other rule of the section applies to its files
}

// of returns the owners of a file: those of each section's last rule that matches it.
func (c *ruleSet) of(file string) (owners []string) {
	last := map[int]*rule{} // by section
	for _, i := range c.patterns.match(file) {
		if r := &c.rules[i]; last[r.section] == nil || !last[r.section].excludes {
			last[r.section] = r
		}
	}
	for _, section := range slices.Sorted(maps.Keys(last)) {
		for _, name := range last[section].owners {
			if !slices.Contains(owners, name) {
				owners = append(owners, name)
			}
		}
	}
	return owners
}

// A parser reads a CODEOWNERS file line by line.
type parser struct {
	ruleSet
	file      string
	line      int
	warnings  []string
	spellings map[string]string // the first of each owner's name, by its lower case

	sections map[string]int // by name, in lower case; 0 is for the lines above the first heading
	section  int
	defaults []string // the owners on the last heading
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (p *parser) parse(text string, s *service) {
	for line := range strings.Lines(lineEnds.Replace(text)) {
		p.line++
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if err := s.parseLine(p, line); err != nil {
			p.warn("this line is skipped: %v", err)
		}
	}
}

func (p *parser) warn(format string, args ...any) {
	p.warnings = append(p.warnings, fmt.Sprintf("%s:%d: %s", p.file, p.line, fmt.Sprintf(format, args...)))
}

// add adds a rule for the files that match any of some patterns.
func (p *parser) add(r rule, patterns ...[]string) error {
	for _, segment := range slices.Concat(patterns...) {
		if _, err := path.Match(segment, ""); err != nil {
			return fmt.Errorf("%.80q is not a valid part of a pattern", segment)
		}
	}
	for _, segments := range patterns {
		p.patterns.add(segments, len(p.rules))
	}
	p.rules = append(p.rules, r)
	return nil
}

// spelling returns the one way in which a name is written, since neither service minds its case.
func (p *parser) spelling(name string) string {
	lower := strings.ToLower(name)
	if p.spellings[lower] == "" {
		p.spellings[lower] = name
	}
	return p.spellings[lower]
}

// cutPattern splits a line at its first space or tab that has no backslash before it.
func cutPattern(line string) (pattern, rest string, err error) {
	end := 0
	for ; end < len(line) && line[end] != ' ' && line[end] != '\t'; end++ {
		if line[end] == '\\' {
			end++
		}
	}
	end = min(end, len(line))
	if strings.Contains(line[:end], "\u00a0@") {
		return "", "", errors.New("it has a no-break space before its owner; type a plain space")
	}
	return line[:end], line[end:], nil
}

// allBelow returns the pattern of the files in a folder, at any depth.
func allBelow(folder []string) []string { return slices.Concat(folder, []string{anyFolders, "*"}) }

var email = regexp.MustCompile(`^[^\s@<>(),;:"]+@[\pL\pN-]+(\.[\pL\pN-]+)+$`)
