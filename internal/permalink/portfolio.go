package permalink

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// SharedRule returns the page of a rule or an advisory, at the top of a portfolio.
func SharedRule(id string) string { return "rules/" + shortSlug(id) + ".html" }

// ProjectPattern matches the names that are safe as one folder, and in an address.
const ProjectPattern = `^[A-Za-z0-9]([A-Za-z0-9._-]{0,98}[A-Za-z0-9_-])?$`

// ProjectRule says in words what [ProjectPattern] matches.
const ProjectRule = "at most 100 letters, digits, dots, hyphens and underscores, " +
	"starting with a letter or a digit, and not ending with a dot"

var (
	projectName = regexp.MustCompile(ProjectPattern)
	deviceName  = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

	// atTop is what a portfolio or its host has beside the projects, except pages.
	atTop = []string{"assets", "badges", "owners", "pages", "rules", "search", "index", "cname", Feed, Status, CSV, Built}
)

// CheckProject says why a project may not have a name, beside some other projects. The error reads on from the name.
// Case does not matter, because some file systems ignore it.
func CheckProject(name string, others iter.Seq[string]) error {
	lower := strings.ToLower(name)
	switch {
	case !projectName.MatchString(name):
		return errors.New("must be " + ProjectRule)
	case slices.Contains(atTop, lower), strings.HasSuffix(lower, ".html"):
		return errors.New("would collide with the portfolio's own pages; choose another")
	case deviceName.MatchString(lower):
		return errors.New("cannot be that of a folder on Windows; choose another")
	}
	for other := range others {
		if strings.EqualFold(name, other) {
			return fmt.Errorf("is taken by the project %s; choose another", other)
		}
	}
	return nil
}
