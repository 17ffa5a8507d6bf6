package presets

import (
	"bytes"
	_ "embed"
	"maps"
	"slices"
	"sync"

	"gopkg.in/yaml.v3"
)

//go:embed install.yaml
var installYAML []byte

// A Tool says how to see that a project uses a tool, how to read its command, and how to get it.
// It is an item of install.yaml. docs/init.md describes each key.
type Tool struct {
	Name    string `yaml:"-"`
	Detect  Detection
	Options Options
	Install Installation
}

// A Detection lists the signs that a project uses a tool. To depend on its package is another.
// A file is a glob, which "#" may narrow to files that have a section.
type Detection struct {
	Files    []string // those that exist only for this tool
	Commands []string // each is a program, and perhaps its subcommand; by default the tool's name
	Hooks    []string // the ids of its pre-commit hooks; by default the tool's name
	Actions  []string // its GitHub actions, as owner/repository
	Unless   []string // subcommands and hooks that do another job, such as formatting
	Sources  string   // a glob of the files that make a scope get the check, if it reads others too
	Quiet    bool     // it is no linter, so init does not mention that it has no preset
	Needs    []string // files without one of which it cannot run, unless its command has options

	ReplacedBy []string `yaml:"replaced_by"` // tools that do its work, if the project has them
	PartOf     struct {
		Tool      string // a tool that runs linters, and lists them in its configuration
		ByDefault bool   `yaml:"by_default"`
	} `yaml:"part_of"`
	Outdated struct{ Without, Advice string } // the key that one of Files lacks if it is for an older tool
}

// Options say what a check takes over from the project's own command. "=" ends an option that has a value.
type Options struct {
	Keep     []string // options that change what the tool finds; "--" keeps all that follows it
	Skip     []string // other options whose value may look like a path
	Excludes []string // those of Keep whose value is a path to leave out, if the tool would check a file that is named anyway
	Defaults []string // options, with their values, that change nothing
	Env      []string // the names of the variables to keep
	HookArgs []string `yaml:"hook_args"` // what a pre-commit hook has if the project gives it none

	Paths   PathUse
	PathsIn []string `yaml:"paths_in"` // where its configuration names paths, as FILE#KEY
}

// A PathUse says what becomes of the paths in a project's command. By default they are dropped.
type PathUse string

// The uses of paths.
const (
	AsFiles    PathUse = "files"    // they narrow the check's files
	AsPackages PathUse = "packages" // the same, but only Go's patterns that end in "/..."
	AsArgs     PathUse = "args"     // they are passed on
)

// An Installation says how to get a tool.
type Installation struct {
	Pip, Npm, Go string // its package, in one of these
	Version      string // what to install if the project pins none
	Lowest       string // the oldest version with which the preset works
	VersionFlag  string `yaml:"version_flag"` // an option of go install that the version completes
	Imports      bool   // it loads the project's code, and so needs the project's dependencies

	Debian []string // packages for the GitLab job
	Line   string   // the shell line for a tool with no package
	Advice string   // what a person types, if that is not Line
	Probe  []string // a command that only starts the tool, for a preset with no version command
}

// Tools returns the items of install.yaml, sorted by name. Some have no preset.
var Tools = sync.OnceValue(func() (tools []*Tool) {
	var byName map[string]*Tool
	decoder := yaml.NewDecoder(bytes.NewReader(installYAML))
	decoder.KnownFields(true)
	if err := decoder.Decode(&byName); err != nil {
		panic(err) // The file is embedded, and the tests read it.
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		tool := byName[name]
		tool.Name = name
		if tool.Detect.Commands == nil {
			tool.Detect.Commands = []string{name}
		}
		if tool.Detect.Hooks == nil {
			tool.Detect.Hooks = []string{name}
		}
		tools = append(tools, tool)
	}
	return tools
})

// ToolNamed returns an item of install.yaml, or an empty one if there is none with that name.
func ToolNamed(name string) *Tool {
	if i := slices.IndexFunc(Tools(), func(tool *Tool) bool { return tool.Name == name }); i >= 0 {
		return Tools()[i]
	}
	return &Tool{Name: name}
}
