package check

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"gopkg.in/yaml.v3"

	"github.com/rota/rota/internal/check/builtin"
	"github.com/rota/rota/internal/report"
	"github.com/rota/rota/rules"
)

// An entry is the keys of rota.yaml, and a few that only a preset has.
type entry struct {
	rules.CheckConfig
	Only  string   `json:"only,omitzero"`  // of its files, those that the command is given
	Skip  []string `json:"skip,omitzero"`  // files that the tool's own convention leaves out
	Env   []string `json:"env,omitzero"`   // NAME=value
	Bin   string   `json:"bin,omitzero"`   // a folder of the project that is searched before PATH
	Globs bool     `json:"globs,omitzero"` // the tool expands its arguments, so a file's name is escaped

	// ByFolder is for a tool whose paths start from whichever of {dirs} holds them.
	// It gets one at a time.
	ByFolder bool `json:"by_folder,omitzero"`
}

//go:embed presets.yaml
var presetsYAML []byte

var presets = sync.OnceValue(func() (all map[string]entry) {
	// By way of JSON, which is how an entry's fields are named.
	var tree any
	must(yaml.Unmarshal(presetsYAML, &tree))
	text, err := json.Marshal(tree)
	must(err)
	must(json.Unmarshal(text, &all, json.RejectUnknownMembers(true)))
	return all
})

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// Presets returns the names of the tools that have a preset, sorted.
func Presets() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(presets())), func(name string) bool { return builtin.Named(name) != nil })
}

// with returns e under the keys that were given, and over the defaults.
func (e entry) with(given rules.CheckConfig) entry {
	if given.Files != "" {
		e.Only = ""
	}
	if given.Run != nil {
		e.Globs = e.Globs && slices.Contains(given.Run, e.Run[0])
	}
	e.Use = given.Use
	e.Run = list(given.Run, e.Run)
	format := report.Exit
	if len(e.Run) == 0 {
		format = report.JSON
	}
	e.Files = cmp.Or(given.Files, e.Files, "**")
	e.Format = cmp.Or(given.Format, e.Format, string(format))
	e.Stream = cmp.Or(given.Stream, e.Stream, "stdout")
	e.Version = list(given.Version, e.Version)
	e.Config = list(given.Config, e.Config)
	if e.ExitCodes = list(given.ExitCodes, e.ExitCodes); len(e.ExitCodes) == 0 {
		e.ExitCodes = []int{0, 1}
	}
	e.BrokenRules = list(given.BrokenRules, e.BrokenRules)
	e.BrokenOutput = list(given.BrokenOutput, e.BrokenOutput)
	e.ExpectOutput = list(given.ExpectOutput, e.ExpectOutput)
	e.NoTestsOK = cmp.Or(given.NoTestsOK, e.NoTestsOK, new(false))
	e.Setup = list(given.Setup, e.Setup)
	e.Timeout = cmp.Or(given.Timeout, e.Timeout, "10m")
	if given.Severity != nil {
		e.Severity = given.Severity
	}
	e.Repeatable = cmp.Or(given.Repeatable, e.Repeatable, new(true))
	return e
}

// list lets an empty list, unlike an absent one, clear a preset's.
func list[T any](given, preset []T) []T {
	if given != nil {
		return given
	}
	return preset
}
