package detect

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/rota/rota/internal/presets"
)

var (
	pythonLocks = []string{"uv.lock", "poetry.lock", "pdm.lock"}
	requirement = regexp.MustCompile(`^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:\(?===?\s*([^\s,;)#\\]+)|[<>~!@;#(]|$)`)
	compiled    = regexp.MustCompile(`#\s+via\s`)
	groupName   = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)
)

const requirementFiles = "{*requirements*.{txt,in},requirements/*.{txt,in}}"

// readPython reads the manifests, lock files and task runners of a Python package.
func (s *scanner) readPython(dir string) {
	for _, name := range pythonLocks {
		file := path.Join(dir, name)
		versions := map[string][]string{}
		for _, entry := range s.document(file).key("package").items() {
			versions[entry.key("name").text()] = append(versions[entry.key("name").text()], entry.key("version").text())
		}
		for _, tool := range presets.Tools() {
			if found := versions[tool.Install.Pip]; found != nil && tool.Install.Pip != "" {
				s.add(tool, sign{kind: locked, dir: dir, file: file, versions: found})
			}
		}
	}
	for _, file := range s.glob(dir, requirementFiles) {
		text, at := string(s.read(file)), sign{kind: declared, dir: dir, file: file}
		if compiled.MatchString(text) {
			at.kind = locked
		}
		s.require(at, text)
	}
	s.readPyproject(dir)

	file := path.Join(dir, "setup.cfg")
	for extra, list := range s.document(file).key("options.extras_require").entries() {
		s.require(sign{kind: declared, dir: dir, file: file, group: option("--extra", extra)}, list.text())
	}
	file = path.Join(dir, "tox.ini")
	for name, section := range s.document(file).entries() {
		if strings.HasPrefix(name, "testenv") {
			at := origin{dir: dir, file: file, rank: rankOf(cmp.Or(strings.TrimPrefix(name[len("testenv"):], ":"), "test"))}
			s.require(sign{kind: installed, dir: dir, file: file}, toxFactors.ReplaceAllString(section.key("deps").text(), ""))
			s.readLines(at, fromTox(section.key("commands").text()))
		}
	}
	file = path.Join(dir, "tox.toml")
	s.readToxTable(dir, file, s.document(file))
	s.readNox(dir)
}

// require notes the tools among some lines of requirements.
func (s *scanner) require(at sign, lines string) {
	for line := range strings.SplitSeq(lines, "\n") {
		match := requirement.FindStringSubmatch(line)
		for _, tool := range presets.Tools() {
			if match != nil && strings.EqualFold(strings.ReplaceAll(match[1], "_", "-"), tool.Install.Pip) {
				at.versions = match[2:]
				s.add(tool, at)
			}
		}
	}
}

// option returns an installer's option for a group of dependencies, or "" if the name is not valid for one.
func option(flag, name string) string {
	if !groupName.MatchString(name) {
		return ""
	}
	return flag + " " + name
}

func (s *scanner) readPyproject(dir string) {
	file := path.Join(dir, "pyproject.toml")
	project := s.document(file)
	in := func(group string) sign { return sign{kind: declared, dir: dir, file: file, group: group} }
	s.require(in(""), project.get("project.dependencies").lines())
	s.require(in(""), project.get("tool.uv.dev-dependencies").lines())
	for _, lists := range [][2]string{
		{"dependency-groups", "--group"}, {"project.optional-dependencies", "--extra"}, {"tool.pdm.dev-dependencies", "--group"},
	} {
		for name, list := range project.get(lists[0]).entries() {
			s.require(in(option(lists[1], name)), list.lines())
		}
	}
	poetry := func(group string, table node) {
		for name, wanted := range table.entries() {
			s.require(in(group), name+"=="+cmp.Or(strings.TrimLeft(wanted.text(), "="), wanted.key("version").text(), "*"))
		}
	}
	poetry("", project.get("tool.poetry.dependencies"))
	poetry("", project.get("tool.poetry.dev-dependencies"))
	for name, group := range project.get("tool.poetry.group").entries() {
		poetry(option("--group", name), group.key("dependencies"))
	}

	tasks := []node{project.get("tool.pdm.scripts"), project.get("tool.poe.tasks"), project.get("tool.taskipy.tasks")}
	for _, env := range project.get("tool.hatch.envs").entries() {
		s.require(sign{kind: installed, dir: dir, file: file}, env.key("dependencies").lines())
		tasks = append(tasks, env.key("scripts"))
	}
	for _, table := range tasks {
		for name, task := range table.entries() {
			script := cmp.Or(task.lines(), task.key("cmd").text(), task.key("shell").text())
			s.readLines(origin{dir: dir, file: file, rank: rankOf(name)}, fromTox(script))
		}
	}
	s.readToxTable(dir, file, project.get("tool.tox"))
}

func (s *scanner) readToxTable(dir, file string, tox node) {
	read := func(name string, env node) {
		s.require(sign{kind: installed, dir: dir, file: file}, env.key("deps").lines())
		for _, command := range env.key("commands").items() {
			s.readCommand(origin{dir: dir, file: file, rank: rankOf(name)}, command.texts())
		}
	}
	read("test", tox.key("env_run_base"))
	for name, env := range tox.key("env").entries() {
		read(name, env)
	}
}

var (
	toxFactors  = regexp.MustCompile(`(?m)^(- |[\w!{},.-]+: )`)
	toxDefault  = regexp.MustCompile(`\{(?:posargs|args)(?::([^{}]*))?\}`)
	toxRoot     = regexp.MustCompile(`\{(toxinidir|tox_root|root)\}`)
	toxPython   = regexp.MustCompile(`\{(envpython|env_python)\}`)
	noxCall     = regexp.MustCompile(`(?m)^(?:def (\w+)|[^#\n]*?\bsession\.(run|install)\(([^()]*))`)
	noxArgument = regexp.MustCompile(`#.*|"([^"\n]*)"|'([^'\n]*)'|[^\s,]+`)
)

// fromTox rewrites the commands of tox or hatch for a shell.
func fromTox(commands string) string {
	commands = toxRoot.ReplaceAllString(toxFactors.ReplaceAllString(commands, ""), ".")
	return toxDefault.ReplaceAllString(toxPython.ReplaceAllString(commands, "python"), "$1")
}

// readNox reads the calls that run and install. Of their arguments it knows only the plain strings.
func (s *scanner) readNox(dir string) {
	at := origin{dir: dir, file: path.Join(dir, "noxfile.py")}
	for _, match := range noxCall.FindAllStringSubmatch(string(s.read(at.file)), -1) {
		if match[1] != "" {
			at.rank = rankOf(match[1])
			continue
		}
		var words []string
		if match[2] == "install" {
			words = []string{"pip", "install"}
		}
		for _, argument := range noxArgument.FindAllStringSubmatch(match[3], -1) {
			if argument[0][0] != '#' {
				words = append(words, cmp.Or(argument[1], argument[2], unknown))
			}
		}
		s.readCommand(at, words)
	}
}
