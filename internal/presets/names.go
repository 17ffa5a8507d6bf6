package presets

import (
	"sync"

	"gopkg.in/yaml.v3"
)

var names = sync.OnceValue(func() (all map[string]struct{}) {
	if err := yaml.Unmarshal(YAML, &all); err != nil {
		panic(err) // The file is embedded, and the tests read it.
	}
	return all
})

// Has reports whether there is a preset with this name.
func Has(name string) bool {
	_, ok := names()[name]
	return ok
}
