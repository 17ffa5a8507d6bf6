package check

import (
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

var lenientJSON = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// A typeScriptProject is what rota reads of the file that describes one.
type typeScriptProject struct {
	Files      []string `json:"files"`
	Include    []string `json:"include"`
	References []struct {
		Path string `json:"path"`
	} `json:"references"`
}

// onlyRefers reports whether it has no code of its own. The compiler then checks nothing, and succeeds.
func (p typeScriptProject) onlyRefers() bool {
	return len(p.References) > 0 && (p.Files != nil || p.Include != nil) && len(p.Files)+len(p.Include) == 0
}

// projects returns the values of {project} in a root: its own project, and those that it refers to, unless
// they are in a root of their own. The compiler follows references only when it builds, and then it writes files.
func (c *Check) projects(t Target, root string) (projects []string) {
	name := c.rooting.Project
	if name == "" || slices.ContainsFunc(c.args, func(arg string) bool { return arg == "-p" || arg == "--project" }) {
		return []string{name}
	}
	own := name
	for _, dir := range t.around(root) {
		if isFile(t.Path(path.Join(dir, name))) {
			own = relativePath(t, root, path.Join(dir, name))
			break
		}
	}
	finder, all := c.newPackageFinder(t), []string{own}
	for i := 0; i < len(all); i++ { // The list grows.
		project := readProject(t.Path(path.Join(root, all[i])))
		if !project.onlyRefers() {
			projects = append(projects, all[i])
		}
		for _, reference := range project.References {
			file := path.Join(path.Dir(all[i]), slashed(reference.Path))
			if !strings.HasSuffix(file, ".json") {
				file = path.Join(file, name)
			}
			dir := path.Dir(path.Join(root, file))
			elsewhere := !c.fixed && (strings.HasPrefix(dir+"/", "../") || finder.nearest(dir) != root)
			if !elsewhere && !slices.Contains(all, file) {
				all = append(all, file)
			}
		}
	}
	return projects
}

// readProject reads a file that may have comments and closing commas. If it is not valid, the compiler says so.
func readProject(file string) (project typeScriptProject) {
	text, err := readFile(file)
	if err == nil {
		text, err = hujson.Standardize(append(text, '\n'))
	}
	if err != nil || json.Unmarshal(text, &project, lenientJSON) != nil {
		return typeScriptProject{}
	}
	return project
}

// relativePath returns a file's path from a folder. Both are given from the target's folder.
func relativePath(t Target, dir, file string) string {
	rest, _ := below(path.Join("/", t.Prefix, dir), path.Join("/", t.Prefix, file))
	return slashed(rest)
}
