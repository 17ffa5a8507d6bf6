package detect

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/internal/presets"
)

const ciFiles = "{.github/workflows/*.{yml,yaml},.github/actions/*/action.{yml,yaml},.gitlab-ci.yml,.circleci/config.yml}"

// readCI reads the jobs of GitHub, GitLab and CircleCI.
func (s *scanner) readCI() {
	for _, file := range s.glob(".", ciFiles) {
		if bytes.Contains(s.start(file), []byte("rota init wrote this file")) {
			continue
		}
		workflow := s.document(file)
		s.readJob(file, workflow, workflow.key("runs"))
		for _, job := range workflow.key("jobs").entries() {
			s.readJob(file, workflow, job)
		}
		if file != ".gitlab-ci.yml" {
			continue
		}
		for _, job := range workflow.entries() {
			at := origin{dir: ".", file: file, rank: inCI, variables: variablesOf(workflow.key("variables"), job.key("variables"))}
			s.readScript(at, job.key("before_script").lines()+"\n"+job.key("script").lines())
		}
	}
}

func variablesOf(tables ...node) map[string]string {
	variables := map[string]string{}
	for _, table := range tables {
		for name, value := range table.entries() {
			variables[name] = placeholder.ReplaceAllString(value.text(), unknown)
		}
	}
	return variables
}

var envExpression = regexp.MustCompile(`\$\{\{\s*env\.(\w+)\s*\}\}`)

func (s *scanner) readJob(file string, workflow, job node) {
	const defaultFolder = "defaults.run.working-directory"
	for _, step := range append(job.key("steps").items(), job) { // A job may use a whole workflow.
		at := origin{dir: ".", file: file, rank: inCI, variables: variablesOf(workflow.key("env"), job.key("env"), step.key("env"))}
		value := func(keys string) string {
			text := envExpression.ReplaceAllStringFunc(step.get(keys).text(), func(expression string) string {
				return at.variables[envExpression.FindStringSubmatch(expression)[1]]
			})
			return placeholder.ReplaceAllString(text, unknown)
		}
		action, _, _ := strings.Cut(strings.ToLower(value("uses")), "@")
		if action == "" {
			at.dir = s.enter(".", cmp.Or(value("working-directory"), job.get(defaultFolder).text(), workflow.get(defaultFolder).text()))
			s.readScript(at, cmp.Or(value("run"), value("run.command")))
			continue
		}
		at.dir = s.enter(".", value("with.working-directory"))
		for _, tool := range presets.Tools() {
			if slices.ContainsFunc(tool.Detect.Actions, func(name string) bool { return within(strings.ToLower(name), action) }) {
				s.readCall(tool, at, value("with.version"), fields(value("with.args")+" "+value("with.src")))
			}
		}
	}
}

// readHooks reads a pre-commit configuration.
func (s *scanner) readHooks(dir string) {
	for _, file := range s.glob(dir, ".pre-commit-config.{yaml,yml}") {
		config := s.document(file)
		for _, repo := range config.key("repos").items() {
			version := repo.key("rev").text()
			// "pre-commit autoupdate --freeze" writes a commit, with its tag in a comment.
			version = cmp.Or(firstGroup(`rev: ["']?`+regexp.QuoteMeta(version)+`["']? +# (?:frozen: )?(\S+)`, s.read(file)), version)
			for _, hook := range repo.key("hooks").items() {
				at := origin{dir: dir, file: file, rank: inHook}
				if !hook.key("pass_filenames").is(false) {
					at.filter = hookFilter(dir, config, hook)
				}
				if repo.key("repo").text() == "local" {
					s.readCommand(at, append(fields(hook.key("entry").text()), hook.key("args").texts()...))
				} else {
					s.readHook(at, hook, path.Base(repo.key("repo").text()), version)
				}
			}
		}
	}
}

func (s *scanner) readHook(at origin, hook node, repo, version string) {
	for _, tool := range presets.Tools() {
		switch id := hook.key("id").text(); {
		case slices.Contains(tool.Detect.Unless, id):
			s.add(tool, sign{kind: otherJob, dir: at.dir, file: at.file})
		case slices.Contains(tool.Detect.Hooks, id):
			args := hook.key("args").texts()
			if !hook.key("args").exists() {
				args = tool.Options.HookArgs
			}
			if !strings.Contains(repo, tool.Name) { // A collection of hooks has versions of its own.
				version = ""
			}
			s.readCall(tool, at, version, args)
		}
	}
}

var verboseSpace = regexp.MustCompile(`(?m)\s+|#.*$`)

// hookFilter returns a test for the files that a hook is given, or nil if it is given all.
// It passes over an expression that only Python can read.
func hookFilter(dir string, levels ...node) func(file string) bool {
	var tests []func(string) bool
	for _, level := range levels {
		for _, key := range []string{"files", "exclude"} {
			pattern := strings.TrimSpace(level.key(key).text())
			if rest, verbose := strings.CutPrefix(pattern, "(?x)"); verbose {
				pattern = verboseSpace.ReplaceAllString(rest, "")
			}
			if re, err := regexp.Compile(pattern); err == nil && pattern != "" {
				tests = append(tests, func(file string) bool { return re.MatchString(file) == (key == "files") })
			}
		}
	}
	if tests == nil {
		return nil
	}
	return func(file string) bool {
		return !slices.ContainsFunc(tests, func(passes func(string) bool) bool { return !passes(relative(dir, file)) })
	}
}
