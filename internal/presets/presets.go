// Package presets holds all that rota knows about particular tools. Package check runs them by it. It is
// apart from that, because the audit needs to know which rules find secrets, and may not import what runs tools.
//
// The files in run/ say how to run each tool and read its report: the keys of a check in rota.yaml, and a few
// more. Most of them go into a check's version. An edit then changes the check in every workspace that uses
// the preset, and findings that it no longer reports stay open. docs/checks.md lists the exceptions.
package presets

import (
	"embed"
	"io/fs"
)

//go:embed run/*.yaml
var runFiles embed.FS

// YAML says how to run each tool. It is the text of the files in run/, one after another.
var YAML = join(runFiles)

func join(files embed.FS) (all []byte) {
	names, _ := fs.Glob(files, "run/*.yaml") // Neither call can fail on embedded files.
	for _, name := range names {
		text, _ := files.ReadFile(name)
		all = append(all, text...)
	}
	return all
}
