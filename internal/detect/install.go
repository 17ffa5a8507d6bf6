package detect

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/presets"
)

// A Copy is a tool as the project installs it in one place. Its shell commands start in the folder that
// holds the workspace. All that they take from the project's files is a plain name or version, or is quoted.
type Copy struct {
	Dir    string // a folder in which the tool runs, from the one that holds the workspace
	Advice string // what a person types to install it

	Debian  []string // the packages that a CI job needs
	Prepare []string // the job's lines that install a package manager in $TOOLS
	Lines   []string // and those that install the tool
	Node    string   // the file that gives the project's version of Node.js, from the top of the repository; may be ""

	pin    sign
	lowest string
}

// Copies returns how to install a preset's tool, even if the project does not use it.
func (p *Project) Copies(preset string) []Copy {
	tool := presets.ToolNamed(preset)
	if len(p.uses[preset]) == 0 {
		return p.copies(tool, []use{{dir: p.root}})
	}
	return p.copies(tool, p.uses[preset])
}

func (p *Project) copies(tool *presets.Tool, uses []use) (copies []Copy) {
	for _, u := range uses {
		c := p.copyIn(tool, u.dir)
		if !slices.ContainsFunc(copies, func(other Copy) bool { return other.Advice == c.Advice && other.version() == c.version() }) {
			copies = append(copies, c)
		}
	}
	return copies
}

func (p *Project) copyIn(tool *presets.Tool, dir string) Copy {
	install := tool.Install
	c := Copy{Dir: relative(p.root, dir), Debian: install.Debian, Advice: install.Advice, lowest: install.Lowest}
	c.pin, _ = p.signFor(tool, dir, func(found sign) bool { return found.versions != nil })
	if c.version() != "" && c.lowest != "" && compareVersions(c.version(), c.lowest) < 0 {
		p.note("%s has %s %s, but its preset needs %s or later.", c.pin.file, tool.Name, c.version(), c.lowest)
		c.pin = sign{}
	}
	version := cmp.Or(c.version(), install.Version)
	dependency, isDeclared := p.signFor(tool, dir, func(found sign) bool { return found.kind == declared })
	switch {
	case install.Go != "" && dependency.group == goToolLine: // rota builds it when it first needs it.
		c.Advice = p.in(path.Dir(dependency.file), "go mod download")
	case install.Go != "":
		c.Advice = "go install " + install.Go + "@v" + version
		if install.VersionFlag != "" {
			c.Advice = "go install " + install.VersionFlag + version + " " + install.Go + "@v" + version
		}
		c.Lines = []string{c.Advice}
	case install.Npm != "":
		p.fromNode(&c, install, version, dependency, isDeclared)
	case install.Pip != "":
		p.fromPython(&c, install, version, dependency, isDeclared)
	case install.Line != "":
		c.Lines = []string{install.Line}
	}
	return c
}

// in returns a shell command that runs another in a folder.
func (p *Project) in(dir, command string) string {
	if dir == p.root {
		return command
	}
	return "(cd " + pathWord(relative(p.root, dir)) + " && " + command + ")"
}

// asArgument writes a path so that no command takes it for an option.
func asArgument(name string) string {
	if strings.HasPrefix(name, "-") {
		return "./" + name
	}
	return name
}

func pathWord(name string) string { return escape.Word(asArgument(name)) }

const globalNpm = `npm install --global --prefix "$TOOLS" `

var packageManager = regexp.MustCompile(`^(pnpm|yarn|bun)@`)

func (p *Project) fromNode(c *Copy, install presets.Installation, version string, dependency sign, isDeclared bool) {
	c.Debian = []string{"npm"}
	dir := path.Join(p.root, c.Dir)
	if isDeclared {
		dir = dependency.dir
	} else {
		c.Advice = "npm install --global " + install.Npm + "@" + version
		c.Lines = []string{globalNpm + install.Npm + "@" + version}
	}
	manifest := p.nearest(dir, "package.json")
	if manifest == "" || !isDeclared && !install.Imports {
		return
	}
	c.Node = p.nearest(dir, ".nvmrc", ".node-version")
	lock := p.nearest(dir, nodeLocks...)
	top := path.Dir(cmp.Or(lock, p.nearest(dir, "pnpm-workspace.yaml", "package.json#workspaces"), manifest))
	manager := "npm"
	if match := packageManager.FindStringSubmatch(p.document(path.Join(top, "package.json")).key("packageManager").text()); match != nil {
		manager = match[1]
	} else if first := strings.FieldsFunc(path.Base(lock), func(r rune) bool { return r == '-' || r == '.' }); lock != "" {
		manager = strings.Replace(first[0], "package", "npm", 1)
	}

	command := manager + " install"
	switch {
	case manager == "npm" && lock != "":
		command = "npm ci"
	case manager == "npm":
		command += " --no-package-lock"
	case lock == "":
	case manager == "yarn" && strings.Contains(string(p.read(lock)), "\n__metadata:"): // Yarn 2 or later
		command += " --immutable"
	default:
		command += " --frozen-lockfile"
	}
	switch manager {
	case "pnpm", "yarn": // Corepack runs the version that package.json names.
		c.Prepare = []string{globalNpm + "corepack"}
	case "bun":
		c.Prepare = []string{globalNpm + "bun"}
	}
	c.Lines = append(c.Lines, p.in(top, command))
	if isDeclared {
		c.Advice = p.in(top, command)
	}
}

func (p *Project) fromPython(c *Copy, install presets.Installation, version string, dependency sign, isDeclared bool) {
	c.Debian, c.Prepare = []string{"python3-venv"}, []string{`python3 -m venv "$TOOLS"`}
	dir := path.Join(p.root, c.Dir)
	if isDeclared {
		dir = dependency.dir
	}
	if lock := p.nearest(dir, pythonLocks...); lock != "" && path.Base(dependency.file) == "pyproject.toml" {
		manager := strings.TrimSuffix(path.Base(lock), ".lock")
		c.Advice = p.in(path.Dir(lock), strings.TrimSpace(syncCommand(manager, dependency.group)))
		c.Prepare, c.Lines = append(c.Prepare, "pip install "+manager), []string{c.Advice}
		return
	}

	alone := "pip install " + install.Pip + "==" + version
	c.Advice, c.Lines = alone, []string{alone}
	if c.pin.kind == locked && path.Ext(c.pin.file) == ".txt" && isDeclared { // It was compiled from the file that names the tool.
		dependency = c.pin
	}
	if withOthers := p.pipCommand(dependency); isDeclared && withOthers != "" && (install.Imports || c.version() == "") {
		c.Advice, c.Lines = withOthers, []string{withOthers}
		if strings.Contains(withOthers, "--group") {
			c.Prepare = append(c.Prepare, "pip install --upgrade pip")
		}
	}
	if pip := p.nearest(dir, "{.venv,venv}/{bin/pip,Scripts/pip.exe}"); pip != "" { // Its copy would win over one on PATH.
		from := p.root
		if strings.HasPrefix(c.Advice, "(") {
			from = dir
		}
		c.Advice = strings.Replace(c.Advice, "pip install ", pathWord(relative(from, pip))+" install ", 1)
	}
	if !install.Imports {
		return
	}
	hasRequirements := slices.Contains(c.Lines, p.in(dir, "pip install -r requirements.txt"))
	c.Lines = append(c.Lines, "# Add whatever else the tests import.")
	if !hasRequirements {
		c.Lines = append(c.Lines, p.in(dir, "if [ -f requirements.txt ]; then pip install -r requirements.txt; fi"))
	}
	c.Lines = append(c.Lines, p.in(dir, `if [ -f setup.py ] || grep -qs '^\[build-system\]' pyproject.toml; then pip install -e .; fi`))
}

// syncCommand installs a lock file into .venv, where rota looks, and leaves there what another such command installed.
func syncCommand(manager, group string) string {
	switch manager {
	case "uv":
		return "uv sync --frozen --inexact --all-packages " + group
	case "poetry":
		group = strings.NewReplacer("--group ", "--with ", "--extra ", "--extras ").Replace(group)
		return "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install " + group
	}
	return "pdm sync " + strings.Replace(group, "--extra ", "--group ", 1)
}

// pipCommand installs the list of requirements that has a dependency, or returns "" if pip cannot.
func (p *Project) pipCommand(dependency sign) string {
	extra, isExtra := strings.CutPrefix(dependency.group, "--extra ")
	switch extension := path.Ext(dependency.file); {
	case extension == ".txt" || extension == ".in":
		return p.in(dependency.dir, "pip install -r "+pathWord(relative(dependency.dir, dependency.file)))
	case isExtra:
		return p.in(dependency.dir, "pip install -e '.["+extra+"]'")
	case dependency.group != "" && p.document(dependency.file).key("dependency-groups").exists():
		return p.in(dependency.dir, "pip install "+dependency.group)
	}
	return ""
}
