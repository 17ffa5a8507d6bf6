package check

import (
	"path"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"
)

// A sectionReader returns a section of a file in a canonical form, and whether the file has it.
type sectionReader func(text []byte, name string) ([]byte, bool)

var sectionReaders = map[string]sectionReader{
	".toml": nested(toml.Unmarshal),
	".json": nested(func(text []byte, into any) error { return json.Unmarshal(text, into) }),
	".yaml": nested(yaml.Unmarshal),
	".yml":  nested(yaml.Unmarshal),
	".ini":  iniSection,
	".cfg":  iniSection,
}

// section returns what counts of a config file, and whether it has the section with this name.
func section(file string, text []byte, name string) ([]byte, bool) {
	read := sectionReaders[path.Ext(file)]
	if name == "" || read == nil {
		return text, true
	}
	return read(text, name)
}

// nested reads a section such as tool.lint. If the file does not parse, it returns the whole file.
func nested(unmarshal func([]byte, any) error) sectionReader {
	return func(text []byte, name string) ([]byte, bool) {
		var value any
		if unmarshal(text, &value) != nil {
			return text, true
		}
		for key := range strings.SplitSeq(name, ".") {
			table, _ := value.(map[string]any)
			value = table[key]
			if value == nil {
				return nil, false
			}
		}
		canonical, err := yaml.Marshal(value) // It sorts keys, and holds any value that the three formats can.
		if err != nil {
			return text, true
		}
		return canonical, true
	}
}

// iniSection returns the lines below [name], without blank lines and comments. It does not
// parse them, because each tool has its own dialect.
func iniSection(text []byte, name string) (lines []byte, found bool) {
	within := false
	for line := range strings.Lines(string(text)) {
		content := strings.TrimSpace(line)
		switch {
		case content == "" || content[0] == '#' || content[0] == ';':
		case line[0] == '[':
			heading, _, _ := strings.Cut(line[1:], "]")
			within = strings.TrimSpace(heading) == name
			found = found || within
		case within:
			lines = append(lines, strings.TrimRight(line, " \t\r\n")+"\n"...)
		}
	}
	return lines, found
}
