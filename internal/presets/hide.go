package presets

import (
	_ "embed"
	"sync"

	"gopkg.in/yaml.v3"
)

//go:embed hide.yaml
var hideYAML []byte

// Hiding is what keeps git and a project's own linters out of the files that rota writes.
type Hiding struct {
	Script    string                       // the first line of a site's scripts
	Site      map[string]string            // the text of files for a site's folder, by name
	Workspace map[string]map[string]string // the same for a workspace, by the package that needs them
}

// Hide returns the content of hide.yaml.
var Hide = sync.OnceValue(func() (h Hiding) {
	if err := yaml.Unmarshal(hideYAML, &h); err != nil {
		panic(err) // The file is embedded, and the tests read it.
	}
	return h
})
