package detect

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/presets"
)

// A rank says how surely a command is the way in which the project checks itself. The lowest is the surest.
type rank int

const (
	mainTask  rank = iota // such as "lint" or "test"
	inCI                  // written in a CI file
	subtask               // such as "lint:js"
	inHook                // of pre-commit
	otherTask             // such as "build"
	sideTask              // such as "lint:fix"; it shows only that the tool is used
)

var (
	mainName = regexp.MustCompile(`^(lint|check|tests?|type[-_:]?check|check[-_:]types|types|typing|style|vet|verify|validate)([-_:.].*)?$`)
	sideName = regexp.MustCompile(`(^|[-_:.])(fix|watch|dev|debug|format|fmt|` +
		`bench(marks?)?|fuzz|e2e|integration|update|staged)($|[-_:.])`)
)

// rankOf ranks the commands of a script, a target or a task by its name.
func rankOf(name string) rank {
	switch match := mainName.FindStringSubmatch(name); {
	case sideName.MatchString(name):
		return sideTask
	case slices.ContainsFunc(presets.Tools(), func(tool *presets.Tool) bool { return tool.Name == name }), match != nil && match[2] == "":
		return mainTask
	case match != nil:
		return subtask
	}
	return otherTask
}

// A call is what a check can take from one of the project's commands.
type call struct {
	rank    rank
	options [][]string // each with its value
	env     []string
	paths   []string // as they are written; none means all
	filter  func(file string) bool
}

var (
	// wrappers start the program that follows them.
	wrappers = strings.Fields(`uv uvx poetry pdm pipenv pipx hatch python python3 py coverage npx npm pnpm pnpx yarn bun bunx node nyc c8
		cross-env dotenv env xargs exec time sudo go bundle run tool dlx x`)
	installers    = strings.Fields("install add i get")
	namesAPackage = strings.Fields("--with --from --group --only-group --extra --package -p --spec --source --exclude -x")
	entersAFolder = strings.Fields("--directory --prefix --cwd --dir -C")
	runsElsewhere = strings.Fields("--filter -F --recursive --workspace --workspaces workspace workspaces")
	assignment    = regexp.MustCompile(`^([A-Z_]+)=(.*)`)
	majorSuffix   = regexp.MustCompile(`/v\d+$`)
)

// programName returns the name of a program, given by its path or as a Go package.
func programName(word string) string {
	name := path.Base(majorSuffix.ReplaceAllString(strings.ReplaceAll(word, `\`, "/"), ""))
	if extension := path.Ext(name); slices.Contains([]string{".js", ".mjs", ".exe", ".cmd"}, extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// cutVersion splits NAME@VERSION and NAME==VERSION.
func cutVersion(word string) (name, version string) {
	if at := strings.LastIndex(word, "@"); at > 0 && !strings.Contains(word[at:], "/") {
		return word[:at], word[at+1:]
	}
	name, version, _ = strings.Cut(word, "==")
	return name, version
}

// readCommand notes the tool that a command runs or installs, if there is one.
func (s *scanner) readCommand(at origin, words []string) {
	at = at.subshell()
	for i := 0; i < len(words); i++ {
		word, rest := words[i], words[i+1:]
		spec, version := cutVersion(word)
		name := programName(spec)
		if tool := toolFor(name, rest); tool != nil && !strings.HasPrefix(word, "-") {
			s.readCall(tool, at, version, rest)
			return
		}
		switch set := assignment.FindStringSubmatch(word); {
		case set != nil:
			at.variables[set[1]] = set[2]
		case (name == "sh" || name == "bash") && len(rest) > 1 && rest[0] == "-c":
			s.readScript(at, rest[1])
			return
		case i > 0 && slices.Contains(installers, word):
			s.readInstall(at, rest)
			return
		case slices.Contains(wrappers, name) || name == "pip" || name == "pip3" || strings.HasPrefix(name, "python3."):
		case i == 0, slices.Contains(runsElsewhere, word):
			return
		case slices.Contains(namesAPackage, word):
			i++
		case slices.Contains(entersAFolder, word) && len(rest) > 0:
			at.dir = s.enter(at.dir, rest[0])
			i++
		case !strings.HasPrefix(word, "-") && (!strings.HasPrefix(words[i-1], "-") || words[i-1] == "-m"):
			return // It is another program, and not the value of an option.
		}
	}
}

// toolFor returns the tool that a program is, with these arguments.
func toolFor(program string, args []string) *presets.Tool {
	subcommand := ""
	if i := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "+") }); i >= 0 { // as in "cargo +nightly"
		subcommand = args[i]
	}
	matches := func(command string) bool {
		name, word, _ := strings.Cut(command, " ")
		return name == program && (word == "" || word == subcommand || strings.HasPrefix(word, "--") && slices.Contains(args, word))
	}
	for _, tool := range presets.Tools() {
		if slices.ContainsFunc(tool.Detect.Commands, matches) {
			return tool
		}
	}
	return nil
}

func (s *scanner) readInstall(at origin, words []string) {
	found := sign{kind: installed, dir: at.dir, file: at.file}
	for _, word := range words {
		s.require(found, word)
		name, version := cutVersion(word)
		for _, tool := range presets.Tools() {
			if name != "" && name == tool.Install.Npm || tool.Install.Go != "" && programName(name) == tool.Name {
				s.add(tool, sign{kind: installed, dir: at.dir, file: at.file, versions: []string{version}})
			}
		}
	}
}

var (
	onlyAsks = strings.Fields("--version -version version --help -h help --init")
	// notKeepable matches what is unknown, a placeholder of rota's, and a path outside the project.
	notKeepable = regexp.MustCompile(`[\p{C}` + unknown + `]|\{(files|dirs|selector|output|temp|cache)\}|^/|^~`)
)

// readCall notes a command that runs a tool. args are the words after the program.
func (s *scanner) readCall(tool *presets.Tool, at origin, version string, args []string) {
	found := sign{kind: run, dir: at.dir, file: at.file, versions: []string{version}, call: call{rank: at.rank, filter: at.filter}}
	if len(args) > 0 {
		switch {
		case slices.Contains(onlyAsks, args[0]):
			return
		case slices.Contains(tool.Detect.Unless, args[0]):
			found.kind = otherJob
		case slices.Contains(tool.Detect.Commands, tool.Name+" "+args[0]):
			args = args[1:]
		}
	}
	for _, name := range tool.Options.Env {
		if value := at.variables[name]; value != "" && !notKeepable.MatchString(value) {
			found.call.env = append(found.call.env, name+"="+value)
		}
	}
	s.readArgs(tool.Options, at.dir, args, &found.call)
	s.add(tool, found)
}

func (s *scanner) readArgs(options presets.Options, dir string, args []string, c *call) {
	keep := func(words ...string) {
		plain := words[0]
		if len(words) > 1 {
			plain += " " + path.Clean(words[1])
		}
		if !slices.ContainsFunc(words, notKeepable.MatchString) && !slices.Contains(options.Defaults, plain) {
			c.options = append(c.options, words)
		}
	}
	allKnown := true
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		isFlag := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) }
		switch {
		case args[i] == "--" && slices.Contains(options.Keep, "--"):
			keep(args[i:]...)
			i = len(args)
		case !strings.HasPrefix(name, "-"):
			allKnown = allKnown && !strings.Contains(args[i], unknown)
			if s.isPath(options.Paths, dir, args[i]) {
				c.paths = append(c.paths, args[i])
			}
		case slices.Contains(options.Keep, name+"="), slices.Contains(options.Skip, name+"="):
			if !joined && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
				i++
				value = args[i]
			}
			if value != "" && slices.Contains(options.Keep, name+"=") {
				keep(name, value)
			}
		case slices.ContainsFunc(options.Keep, isFlag):
			keep(args[i])
		}
	}
	if !allKnown && options.Paths != presets.AsArgs {
		c.paths = nil
	}
}

// isPath reports whether an argument names files of the repository.
func (s *scanner) isPath(use presets.PathUse, dir, arg string) bool {
	if use == presets.AsPackages {
		folder, all := strings.CutSuffix(arg, "/...")
		return all && !path.IsAbs(arg) && s.isFolder(path.Join(dir, folder))
	}
	if use == "" || arg == "" || notKeepable.MatchString(arg) {
		return false
	}
	base, pattern := doublestar.SplitPattern(arg)
	return s.exists(path.Join(dir, arg)) || isGlob(pattern) && s.isFolder(path.Join(dir, cmp.Or(base, ".")))
}

func isGlob(text string) bool {
	return strings.ContainsAny(text, "*?[{") && doublestar.ValidatePattern(text)
}
