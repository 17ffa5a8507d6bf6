package detect

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"
)

// A node is a value in a TOML, YAML, JSON or INI file. These files belong to other programs, and a key may have
// several shapes, so a node of an unexpected shape reads as empty.
type node struct{ value any }

// parse reads a file by its extension.
func parse(name string, text []byte) (n node, err error) {
	switch path.Ext(name) {
	case ".json":
		err = json.Unmarshal(text, &n.value, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	case ".yml", ".yaml":
		// GitLab and pnpm may put a header in a document before the content.
		for decoder := yaml.NewDecoder(bytes.NewReader(text)); err == nil; {
			var document any
			if err = decoder.Decode(&document); document != nil {
				n.value = document
			}
		}
		if errors.Is(err, io.EOF) {
			err = nil
		}
	case ".ini", ".cfg":
		n.value = parseINI(string(text))
	default:
		err = toml.Unmarshal(text, &n.value)
	}
	return n, err
}

// parseINI reads Python's dialect, in which indented lines continue a value.
func parseINI(text string) map[string]any {
	sections, section, key := map[string]any{}, map[string]any{}, ""
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch at := strings.IndexAny(trimmed, "=:"); {
		case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
		case key != "" && (line[0] == ' ' || line[0] == '\t'):
			section[key] = fmt.Sprint(section[key], "\n", trimmed)
		case trimmed[0] == '[':
			name, _, _ := strings.Cut(trimmed[1:], "]")
			section, key = map[string]any{}, ""
			sections[name] = section
		case at > 0:
			key = strings.TrimSpace(trimmed[:at])
			section[key] = strings.TrimSpace(trimmed[at+1:])
		}
	}
	return sections
}

// get follows keys that are joined with dots.
func (n node) get(keys string) node {
	for key := range strings.SplitSeq(keys, ".") {
		n = n.key(key)
	}
	return n
}

func (n node) key(name string) node {
	table, _ := n.value.(map[string]any)
	return node{table[name]}
}

func (n node) exists() bool { return n.value != nil }

func (n node) is(want bool) bool {
	got, ok := n.value.(bool)
	return ok && got == want
}

// text returns a string. A number is no text, because 1.10 has become 1.1.
func (n node) text() string {
	text, _ := n.value.(string)
	return text
}

// entries yields a table's keys and values, in the order of the keys.
func (n node) entries() iter.Seq2[string, node] {
	table, _ := n.value.(map[string]any)
	return func(yield func(string, node) bool) {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if !yield(key, node{table[key]}) {
				return
			}
		}
	}
}

func (n node) items() (items []node) {
	list, _ := n.value.([]any)
	for _, item := range list {
		items = append(items, node{item})
	}
	return items
}

// texts returns a string, or those of a list and of the lists in it.
func (n node) texts() (texts []string) {
	if text, ok := n.value.(string); ok {
		return []string{text}
	}
	for _, item := range n.items() {
		texts = append(texts, item.texts()...)
	}
	return texts
}

func (n node) lines() string { return strings.Join(n.texts(), "\n") }
