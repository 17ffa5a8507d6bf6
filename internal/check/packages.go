package check

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-json-experiment/json"
	"gopkg.in/yaml.v3"
)

const (
	packageFile = "package.json"
	nodeModules = "node_modules"
)

// A nodePackage is what rota reads of a package.json.
type nodePackage struct {
	Manager    string            `json:"packageManager"`
	Scripts    map[string]string `json:"scripts"`
	Workspaces memberGlobs       `json:"workspaces"`

	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
}

// memberGlobs are the folders of a workspace's packages. Yarn also allows an object around the list.
type memberGlobs []string

func (g *memberGlobs) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*[]string)(g)) == nil {
		return nil
	}
	return json.Unmarshal(text, &struct {
		Packages *[]string `json:"packages"`
	}{(*[]string)(g)})
}

// nodePackage reads a folder's package.json, as far as it is valid, and reports whether there is one.
func (t Target) nodePackage(dir string) (p nodePackage, exists bool) {
	text, err := readFile(t.Path(path.Join(dir, packageFile)))
	_ = json.Unmarshal(text, &p, lenientJSON) // The tool says what is wrong with it.
	return p, err == nil
}

// members returns the globs of the packages of the workspace that a folder declares, if it does.
func (t Target) members(dir string) []string {
	var pnpm struct{ Packages []string }
	if text, err := readFile(t.Path(path.Join(dir, "pnpm-workspace.yaml"))); err == nil && yaml.Unmarshal(text, &pnpm) == nil {
		return pnpm.Packages
	}
	p, _ := t.nodePackage(dir)
	return p.Workspaces
}

// around returns a folder and those that hold it, up to the top of the repository.
func (t Target) around(dir string) (dirs []string) {
	for ; dir != "."; dir = path.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return slices.Concat(dirs, []string{"."}, t.above())
}

// isMember reports whether a folder is a package of a workspace around it.
func (t Target) isMember(dir string) bool {
	for _, top := range t.around(dir)[1:] {
		name, inside := below(path.Join("/", t.Prefix, top), path.Join("/", t.Prefix, dir))
		listed := false
		for _, glob := range t.members(top) {
			glob, excludes := strings.CutPrefix(glob, "!")
			if matches, _ := doublestar.Match(path.Clean(glob), slashed(name)); matches && inside {
				listed = !excludes
			}
		}
		if listed {
			return true
		}
	}
	return false
}

// A packageFinder finds the folders in which a Node.js project runs a tool. A file that configures the tool does not
// prove that: it may be a fixture, a template, or one that the tool reads when it runs in a folder above.
type packageFinder struct {
	Target
	marks  rootFinder
	script *regexp.Regexp // matches a script that starts the tool
	tests  bool           // the tool runs tests, and needs no configuration
	known  map[string]string
}

func (c *Check) newPackageFinder(t Target) packageFinder {
	script := regexp.MustCompile(`(?:^|[\s/;&|("'])` + regexp.QuoteMeta(c.entry.Run[0]) + `(?:\.js)?(?:$|[\s;&|)"'])`)
	marks := newRootFinder(t, slices.Concat(c.rooting.Roots, c.rooting.FallbackRoots))
	return packageFinder{t, marks, script, c.format.ListsTests(), map[string]string{}}
}

func (f packageFinder) runsTool(dir string) bool {
	p, _ := f.nodePackage(dir)
	return slices.ContainsFunc(slices.Collect(maps.Values(p.Scripts)), f.script.MatchString)
}

func (f packageFinder) mayBeRoot(dir string) bool {
	return f.marks.marked(dir) || f.tests && f.runsTool(dir)
}

// nearest is like [rootFinder.nearest].
func (f packageFinder) nearest(dir string) string {
	found, ok := f.known[dir]
	if ok {
		return found
	}
	if dir == "." {
		if slices.ContainsFunc(f.around("."), f.mayBeRoot) {
			found = "."
		}
	} else {
		found = f.nearest(path.Dir(dir))
		if f.mayBeRoot(dir) && (found == "" || f.standsApart(dir, found)) {
			found = dir
		}
	}
	f.known[dir] = found
	return found
}

// standsApart reports whether the project runs the tool in a folder, although that is inside another root.
func (f packageFinder) standsApart(dir, outer string) bool {
	if _, isPackage := f.nodePackage(dir); !isPackage {
		return false
	}
	if f.runsTool(outer) {
		return f.runsTool(dir) && f.isMember(dir)
	}
	return f.runsTool(dir) || f.isMember(dir)
}

// roots returns all the roots in the target, sorted.
func (f packageFinder) roots() []string {
	all := map[string]bool{}
	for _, file := range f.Tree {
		all[f.nearest(path.Dir(file))] = true
	}
	all[f.nearest(".")] = true
	delete(all, "")
	return slices.Sorted(maps.Keys(all))
}

// dividePackages is [Rooting.divide] for a tool that runs in the packages of a Node.js project.
func (c *Check) dividePackages(t Target, files []string) []root {
	finder := c.newPackageFinder(t)
	roots := sortIntoRoots(files, func(dir string) string {
		if c.rooting.NeedsRoot {
			return finder.nearest(dir)
		}
		return cmp.Or(finder.nearest(dir), ".")
	})
	if len(roots) == 0 && len(finder.roots()) == 0 { // The tool may know more, and otherwise says that it is not set up.
		return []root{{dir: ".", files: files}}
	}
	return roots
}
