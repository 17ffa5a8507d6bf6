package scaffold

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rota/rota/internal/owners"
)

// Sizes are in bytes to read. 32 KiB is about 1,000 lines.
const (
	tinyBytes  = 8 << 10   // a smaller folder stays in the scope around it
	partBytes  = 64 << 10  // the least that a scope takes out of a large folder
	largeBytes = 512 << 10 // a larger folder gives its large subfolders scopes of their own

	maxScopes   = 60  // the limit of the original format
	maxSelector = 200 // the catalog's limit, in characters
)

var (
	// manifests are the files that make a folder a package or a module.
	manifests = strings.Fields("go.mod package.json Cargo.toml pyproject.toml setup.py pom.xml build.gradle build.gradle.kts composer.json")
	// packageHomes are the folders in which any name is that of a package.
	packageHomes = strings.Fields("packages apps crates")
	// sampleNames are the folders whose packages only show or test the project.
	sampleNames = strings.Fields(`example examples _example _examples samples demo demos playground playgrounds templates
		test tests __tests__ e2e benchmarks doc docs`)
)

// A candidate is a folder that could be a scope.
type candidate struct {
	*folder
	merit    float64 // its size, as a multiple of the least that its kind needs
	boundary bool    // it is a package, or has other owners than the folder around it
}

// A divider chooses the folders that become scopes. The least sizes follow that of the whole repository.
type divider struct {
	tiny, part, large int
	owners            owners.ByFile
	candidates        []candidate
}

// divide returns the folders that become scopes, by path, without the top, which takes the rest.
// It is crowded if some had to be left in the scope around them, because there were too many.
func divide(top *folder, byFile owners.ByFile) (scopes []*folder, crowded bool) {
	d := &divider{tiny: min(tinyBytes, top.size/50), part: max(partBytes, top.size/50), large: max(largeBytes, top.size/5), owners: byFile}
	if top.size < tinyBytes { // The project has only begun, and all its folders will grow.
		d.tiny = 1
	}
	d.search(top, top, false)
	slices.SortStableFunc(d.candidates, func(a, b candidate) int { return cmp.Compare(b.merit, a.merit) })
	for n := min(len(d.candidates), 4*maxScopes); ; n-- {
		scopes = d.withoutHollow(d.candidates[:n])
		if len(scopes) < maxScopes {
			return scopes, n < len(d.candidates)
		}
	}
}

// search finds the candidates below a folder. Around is the nearest candidate that holds it, or the top.
// In samples, a manifest makes no package.
func (d *divider) search(dir, around *folder, samples bool) {
	for _, sub := range dir.subfolders() {
		if sub.size == 0 || !plainSelector(sub.path) {
			continue
		}
		inSamples := samples || slices.Contains(sampleNames, sub.name()) && !slices.Contains(packageHomes, dir.name())
		c := candidate{folder: sub, boundary: !inSamples && sub.isPackage() || d.ownersChangeAt(sub)}
		least := 0
		switch {
		case c.boundary:
			least = max(1, d.tiny/4)
		case dir.parent == nil && !strings.HasPrefix(sub.name(), "."):
			least = d.tiny // People know a repository by its top folders.
		case around.size > d.large && (around.parent == nil || sub.size < around.size/3*2):
			least = d.part // A folder that is most of its scope, such as a package's src, would only rename that.
		}
		if least > 0 && sub.size >= least {
			c.merit = float64(sub.size) / float64(least)
			d.candidates = append(d.candidates, c)
			d.search(sub, sub, inSamples)
		} else {
			d.search(sub, around, inSamples)
		}
	}
}

// isPackage reports whether the folder has a manifest, or is a Python package in a src layout.
// A template, as for a project generator, is not one.
func (f *folder) isPackage() bool {
	return f.hasAny(manifests...) && !strings.HasPrefix(f.name(), "template-") || f.parent.path == "src" && f.hasAny("__init__.py")
}

// ownersChangeAt reports whether CODEOWNERS gives a new file in a folder to others than one beside that folder.
func (d *divider) ownersChangeAt(dir *folder) bool {
	if d.owners == nil {
		return false
	}
	inside := ownersIn(d.owners, dir.path)
	return len(inside) > 0 && !slices.Equal(inside, ownersIn(d.owners, dir.parent.path))
}

// withoutHollow leaves out the candidates of which those inside them leave next to nothing, such as packages/.
func (d *divider) withoutHollow(candidates []candidate) (scopes []*folder) {
	left := map[*folder]int{}
	for _, c := range candidates {
		left[c.folder] = c.size
	}
	innerFirst := func(a, b candidate) int {
		return slices.Compare(strings.Split(b.path, "/"), strings.Split(a.path, "/"))
	}
	for _, c := range slices.SortedFunc(slices.Values(candidates), innerFirst) {
		if own := left[c.folder]; own == 0 || own < d.tiny && !c.boundary {
			continue
		}
		scopes = append(scopes, c.folder)
		for above := c.parent; above != nil; above = above.parent {
			left[above] -= left[c.folder]
		}
	}
	slices.Reverse(scopes)
	return scopes
}

// plainSelector reports whether a folder's path can be its selector as it is.
func plainSelector(dir string) bool {
	fits := strings.TrimSpace(dir) != "" && utf8.RuneCountInString(dir) <= maxSelector
	return fits && printable(dir) && !strings.ContainsAny(dir, `*?[]{}\`)
}
