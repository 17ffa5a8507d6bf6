package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"gopkg.in/yaml.v3"
)

// yamlToJSON rewrites YAML as JSON with every value on its original line, so that one
// walker checks and locates both. The schema gives each scalar its type, where YAML would
// guess: 1.10 stays "1.10" in a text field, and a digest made of digits stays text.
func yamlToJSON(text []byte, s *Schema) ([]byte, error) {
	documents := yaml.NewDecoder(bytes.NewReader(text))
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := documents.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return []byte("{}"), nil
		case errors.Is(err, io.EOF):
			t := transcoder{line: 1}
			err := t.value(root, s, 0)
			return t.out, err
		case err != nil:
			return nil, explainYAML(err)
		case document.Content[0].Tag == "!!null": // as after a closing "---"
		case root != nil:
			return nil, &textError{document.Line, "has a second YAML document; a file holds one record"}
		default:
			root = document.Content[0]
		}
	}
}

var yamlError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)

func explainYAML(err error) error {
	line, cause := 1, err.Error()
	if parts := yamlError.FindStringSubmatch(cause); parts != nil {
		n, _ := strconv.Atoi(parts[1])
		line, cause = max(n, 1), parts[2]
	}
	switch {
	case strings.Contains(cause, "max depth"):
		return tooDeep(line)
	case strings.Contains(cause, "cannot start any token"):
		cause += "; indent with spaces, not tabs, and quote a value that starts with @, ` or %"
	case strings.Contains(cause, "alphabetic or numeric"), strings.Contains(cause, "unknown anchor"):
		cause += "; quote a value that starts with *"
	case strings.Contains(cause, "mapping values are not allowed"):
		cause += `; check the indentation, and quote a value that contains ": "`
	}
	return &textError{line, "is not valid YAML: " + cause}
}

type transcoder struct {
	out      []byte
	line     int
	inAlias  int // how many aliases deep the writing is
	repeated int // the work done for aliases so far, in bytes
}

var unconstrained = new(Schema)

func (t *transcoder) value(n *yaml.Node, s *Schema, depth int) error {
	if err := t.checkLimits(n, depth); err != nil {
		return err
	}
	switch n.Kind {
	case yaml.AliasNode:
		t.inAlias++
		defer func() { t.inAlias-- }()
		return t.value(n.Alias, s, depth)
	case yaml.MappingNode:
		t.out = append(t.out, '{')
		defer t.close('}')
		return t.members(n, s, depth, nil)
	case yaml.SequenceNode:
		t.out = append(t.out, '[')
		defer t.close(']')
		for _, item := range n.Content {
			t.moveTo(item)
			if err := t.value(item, child(s, ""), depth+1); err != nil {
				return err
			}
			t.out = append(t.out, ',')
		}
	default:
		if literal := asType(n, s); literal != "" {
			t.out = append(t.out, literal...)
		} else {
			t.quote(n.Value)
		}
	}
	return nil
}

// checkLimits counts the work done, not the output, because merges can repeat work
// and write nothing.
func (t *transcoder) checkLimits(n *yaml.Node, depth int) error {
	if t.inAlias > 0 {
		t.repeated += len(n.Value) + 4*len(n.Content) + 4
	}
	switch {
	case depth > maxDepth:
		return tooDeep(t.line)
	case t.repeated > maxAliasBytes:
		return &LimitError{t.line, fmt.Sprintf("%d MiB of text repeated by YAML aliases", maxAliasBytes>>20)}
	}
	return nil
}

// members writes a mapping's own keys, then those that it merges with "<<".
// taken holds the keys that a mapping which merges this one already has.
func (t *transcoder) members(n *yaml.Node, s *Schema, depth int, taken map[string]bool) error {
	var merged []*yaml.Node
	var own []string
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0], pair[1]
		switch {
		case key.Kind != yaml.ScalarNode:
			return &textError{key.Line, "has a key that is not text; quote a value that starts with { or ["}
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case !taken[key.Value]:
			own = append(own, key.Value)
			if err := t.checkLimits(key, depth); err != nil {
				return err
			}
			t.moveTo(key)
			t.quote(key.Value)
			t.out = append(t.out, ':')
			if err := t.value(value, child(s, key.Value), depth+1); err != nil {
				return err
			}
			t.out = append(t.out, ',')
		}
	}
	if taken == nil && merged != nil {
		taken = map[string]bool{}
	}
	if taken != nil {
		for _, key := range own {
			taken[key] = true
		}
	}
	return t.merge(merged, s, depth+1, taken)
}

func (t *transcoder) merge(sources []*yaml.Node, s *Schema, depth int, taken map[string]bool) error {
	t.inAlias++
	defer func() { t.inAlias-- }()
	for _, source := range sources {
		line := source.Line
		if source.Kind == yaml.AliasNode {
			source = source.Alias
		}
		if source.Kind != yaml.MappingNode {
			return &textError{line, `merges something other than a mapping with "<<"`}
		}
		if err := t.checkLimits(source, depth); err != nil {
			return err
		}
		if err := t.members(source, s, depth, taken); err != nil {
			return err
		}
	}
	return nil
}

func child(s *Schema, name string) *Schema {
	if s.Items != nil {
		return s.Items
	}
	if i := slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return &s.Fields[i].Schema
	}
	return unconstrained
}

// asType returns a scalar as the JSON literal that its schema needs, or "" to
// leave it text.
func asType(n *yaml.Node, s *Schema) string {
	switch blank := n.Tag == "!!null"; {
	case blank && s.Type == Array:
		return "[]"
	case blank && s.Type == Object:
		return "{}"
	case blank:
		return "null"
	case n.Style != 0: // quoted, or a block
	case s.Type == Boolean:
		if b := false; n.Decode(&b) == nil {
			return strconv.FormatBool(b)
		}
	case s.Type == Integer, s.Type == Number:
		// Always decimal: YAML would read 014 as twelve.
		if f, err := strconv.ParseFloat(n.Value, 64); err == nil && !math.IsInf(f, 0) && !math.IsNaN(f) {
			return strconv.FormatFloat(f, 'g', -1, 64)
		}
	}
	return ""
}

func (t *transcoder) quote(s string) {
	t.out, _ = jsontext.AppendQuote(t.out, s) // It fails only on invalid UTF-8, which Text refused.
}

func (t *transcoder) moveTo(n *yaml.Node) {
	for ; t.inAlias == 0 && t.line < n.Line; t.line++ {
		t.out = append(t.out, '\n')
	}
}

func (t *transcoder) close(bracket byte) {
	t.out = append(bytes.TrimSuffix(t.out, []byte(",")), bracket)
}
