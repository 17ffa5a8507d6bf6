package export

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rota/rota/internal/format"
)

// yamlLine matches a line with its end, as the parser counts lines.
var yamlLine = regexp.MustCompile(`(?s)[^\n\x{85}\x{2028}\x{2029}]*.?`)

// indentedBlank matches the spaces that the encoder writes on a blank line.
var indentedBlank = regexp.MustCompile(`(?m)^ +$`)

// olderYAML returns the text of rota.yaml with format: 1 and without the new settings. It keeps the comments.
func olderYAML(content []byte) ([]byte, error) {
	text, err := format.Text(content)
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil || len(document.Content) == 0 {
		return text, err
	}
	top, lines := document.Content[0], yamlLine.FindAllString(string(text), -1)
	visit(top, "format", func(mapping *yaml.Node, i int) {
		version := mapping.Content[i+1]
		line, at := []rune(lines[version.Line-1]), version.Column-1
		lines[version.Line-1] = string(line[:at]) + strings.Replace(string(line[at:]), version.Value, "1", 1)
		version.Value = "1"
	})
	dropped := false
	for _, setting := range newSettings {
		visit(top, setting, func(mapping *yaml.Node, i int) {
			dropKey(mapping, i)
			dropped = true
		})
	}
	if !dropped { // The usual case, in which the layout stays too.
		return []byte(strings.Join(lines, "")), nil
	}
	keepLayout(top, lines)
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err = encoder.Encode(&document)
	return indentedBlank.ReplaceAll(out.Bytes(), nil), err
}

// visit calls found with the mapping and the index of each key that a setting names, also
// through aliases and merges. Found may delete that key.
func visit(n *yaml.Node, setting string, found func(mapping *yaml.Node, i int)) {
	first, rest, _ := strings.Cut(setting, ".")
	switch n.Kind {
	case yaml.AliasNode:
		visit(n.Alias, setting, found)
	case yaml.SequenceNode: // of mappings to merge
		for _, item := range n.Content {
			visit(item, setting, found)
		}
	default:
		for i := len(n.Content) - 2; i >= 0; i -= 2 {
			switch key, value := n.Content[i], n.Content[i+1]; {
			case key.Value == "<<" && key.Style == 0:
				visit(value, setting, found)
			case !matches(first, key.Value):
			case rest == "":
				found(n, i)
			default:
				visit(value, rest, found)
			}
		}
	}
}

// dropKey deletes a key with its own comments. A comment below it is about something else, and stays.
func dropKey(mapping *yaml.Node, i int) {
	if below := mapping.Content[i].FootComment; below != "" && i > 0 {
		before := mapping.Content[i-2]
		before.FootComment = strings.TrimSpace(before.FootComment + "\n" + below)
	}
	mapping.Content = slices.Delete(mapping.Content, i, i+2)
}

// keepLayout undoes two habits of the encoder: it drops the blank line above a key, and writes "<<" with a tag.
func keepLayout(n *yaml.Node, lines []string) {
	for i, child := range n.Content {
		keepLayout(child, lines)
		if child.Tag == "!!merge" {
			child.Tag = ""
		}
		if n.Kind != yaml.MappingNode || n.Style == yaml.FlowStyle || i == 0 || i%2 == 1 || n.Content[i-2].FootComment != "" {
			continue
		}
		above := child.Line - 2
		if child.HeadComment != "" {
			above -= strings.Count(child.HeadComment, "\n") + 1
		}
		if above >= 0 && strings.TrimSpace(lines[above]) == "" {
			child.HeadComment = "\n" + child.HeadComment
		}
	}
}
