// Package presets holds all that rota knows about particular tools. Package check runs them by it. It is
// apart from that, because the audit needs to know which rules find secrets, and may not import what runs tools.
package presets

import _ "embed"

// YAML is the text of presets.yaml.
//
//go:embed presets.yaml
var YAML []byte
