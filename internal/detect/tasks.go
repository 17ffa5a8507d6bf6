package detect

import (
	"path"
	"regexp"
	"strings"
)

const scriptFiles = "{*.sh,{scripts,script,ci,.ci,hack,tools,bin}/*}"

var shebang = regexp.MustCompile(`^#!.*\b(ba|da|z|k)?sh\b`)

// readTasks reads the commands in a folder's Makefile, justfile, Taskfile and shell scripts.
func (s *scanner) readTasks(dir string) {
	for _, file := range s.glob(dir, "{Makefile,makefile,GNUmakefile,justfile,Justfile,.justfile}") {
		s.readMakefile(dir, file)
	}
	for _, file := range s.glob(dir, "{T,t}askfile.{yml,yaml}") {
		for name, task := range s.document(file).key("tasks").entries() {
			lines := append(task.texts(), task.key("cmd").text())
			for _, command := range task.key("cmds").items() {
				lines = append(lines, command.text(), command.key("cmd").text())
			}
			at := origin{dir: s.enter(dir, task.key("dir").text()), file: file, rank: rankOf(name)}
			s.readLines(at, placeholder.ReplaceAllString(strings.Join(lines, "\n"), unknown))
		}
	}
	for _, file := range s.glob(dir, scriptFiles) {
		if extension := path.Ext(file); extension == ".sh" || extension == "" && shebang.Match(s.start(file)) {
			s.readScript(origin{dir: dir, file: file, rank: rankOf(strings.TrimSuffix(path.Base(file), extension))}, string(s.read(file)))
		}
	}
}

var (
	placeholder    = regexp.MustCompile(`\$?\{\{.*?\}\}`) // of GitHub, just or Task
	makeAssignment = regexp.MustCompile(`^(?:export |override )?([\w.-]+)\s*([:?+]*)=\s*([^#]*)`)
	makeTarget     = regexp.MustCompile(`^@?([^\s:=#]+)[^:#]*:`)
	makeReference  = regexp.MustCompile(`\$[({]([^$(){}]*)[)}]|\{\{\s*(\w+)\s*\}\}`)
)

// readMakefile reads the recipes of make or just. It knows plain variables, and no functions or conditions.
func (s *scanner) readMakefile(dir, file string) {
	type recipe struct{ target, line string }
	var recipes []recipe
	variables, target := map[string]string{"CURDIR": ".", "PWD": "."}, ""
	isJust := strings.HasSuffix(file, "ustfile")
	for line := range strings.SplitSeq(strings.ReplaceAll(string(s.read(file)), "\\\n", " "), "\n") {
		if strings.HasPrefix(line, "\t") || isJust && strings.HasPrefix(line, " ") {
			recipes = append(recipes, recipe{target, strings.TrimLeft(line, " \t@-+")})
		} else if match := makeAssignment.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
			name, value := match[1], strings.TrimSpace(match[3])
			if isJust {
				value = strings.Trim(value, `"'`)
			}
			if match[2] == "+" {
				value = variables[name] + " " + value
			}
			variables[name] = value
		} else if match := makeTarget.FindStringSubmatch(line); match != nil {
			target = match[1]
		}
	}
	for _, r := range recipes {
		s.readScript(origin{dir: dir, file: file, rank: rankOf(r.target)}, expandMake(r.line, variables))
	}
}

func expandMake(line string, variables map[string]string) string {
	const dollar, deepest = "\x01", 10 // A variable may refer to itself.
	line = strings.ReplaceAll(line, "$$", dollar)
	for depth := 0; depth < deepest && len(line) < longestValue; depth++ {
		line = makeReference.ReplaceAllStringFunc(line, func(reference string) string {
			name := strings.Trim(reference, "$(){} ")
			if strings.ContainsAny(name, " :") {
				return unknown
			}
			return strings.ReplaceAll(variables[name], "$$", dollar)
		})
	}
	return placeholder.ReplaceAllString(strings.ReplaceAll(line, dollar, "$"), unknown)
}
