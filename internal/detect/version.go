package detect

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/rota/rota/internal/presets"
)

var (
	number     = regexp.MustCompile(`\d+`)
	anyVersion = regexp.MustCompile(`\d+(\.\d+)+`)
)

// VersionIn returns the version number in what a tool printed, or "".
func VersionIn(printed string) string { return anyVersion.FindString(printed) }

// compareVersions compares the numbers that both versions have, so 2.1 equals 2.1.6.
func compareVersions(a, b string) int {
	ours, theirs := number.FindAllString(VersionIn(a), -1), number.FindAllString(VersionIn(b), -1)
	for i := range min(len(ours), len(theirs)) {
		x, _ := strconv.Atoi(ours[i]) // One that is too large counts as the largest.
		y, _ := strconv.Atoi(theirs[i])
		if x != y {
			return cmp.Compare(x, y)
		}
	}
	return 0
}

// signFor returns the first sign that fits, by its kind and then by its distance above a folder.
func (p *Project) signFor(tool *presets.Tool, dir string, fits func(sign) bool) (sign, bool) {
	all := slices.DeleteFunc(slices.Clone(p.signs[tool.Name]), func(found sign) bool { return !fits(found) })
	signs := slices.DeleteFunc(slices.Clone(all), func(found sign) bool { return !within(found.dir, dir) })
	if len(signs) == 0 {
		// A command at the top of a workspace may use what one of its packages depends on.
		signs = slices.DeleteFunc(all, func(found sign) bool { return !within(dir, found.dir) })
	}
	if len(signs) == 0 {
		return sign{}, false
	}
	return slices.MinFunc(signs, func(a, b sign) int { return cmp.Or(cmp.Compare(a.kind, b.kind), outerFirst(b.dir, a.dir)) }), true
}

// Mismatch says why the installed tool is not the one to run, or returns "". printed is its answer to its version command.
func (c Copy) Mismatch(printed string) string {
	has := VersionIn(printed)
	isIt := func(pinned string) bool { return compareVersions(pinned, has) == 0 }
	switch {
	case has == "":
	case c.lowest != "" && compareVersions(has, c.lowest) < 0:
		return "it is " + has + ", but its preset needs " + c.lowest + " or later"
	case c.pin.versions != nil && !slices.ContainsFunc(c.pin.versions, isIt):
		return "it is " + has + ", but " + c.pin.file + " has " + c.version()
	}
	return ""
}

// version returns the pinned version, or "".
func (c Copy) version() string {
	if len(c.pin.versions) == 0 {
		return ""
	}
	return c.pin.versions[len(c.pin.versions)-1]
}
