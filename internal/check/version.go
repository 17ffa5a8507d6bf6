package check

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"

	"github.com/rota/rota/internal/report"
)

var (
	versionNumber = regexp.MustCompile(`\d\.\d`)
	versionLabel  = regexp.MustCompile(`(?i)^version:? *`)
)

// toolVersion returns the lines of the version command that hold a version
// number. The others are banners, and paths that differ between machines.
func (c *Check) toolVersion(ctx context.Context, dir, temp string) (string, error) {
	if len(c.entry.Version) == 0 {
		return "", nil
	}
	p, err := c.execute(ctx, c.entry.Version, dir, temp)
	if err != nil {
		return "", err
	}
	if p.code != 0 {
		return "", errors.New("its version command failed: " + p.describeExit())
	}
	text := bytes.TrimSpace(p.stdout)
	if len(text) == 0 {
		text = bytes.TrimSpace(p.stderr)
	}
	version := string(report.Plain(text))
	var numbered []string
	for line := range strings.Lines(version) {
		if versionNumber.MatchString(line) {
			numbered = append(numbered, strings.TrimSpace(line))
		}
	}
	if numbered != nil {
		version = strings.Join(numbered, "; ")
	}
	version = versionLabel.ReplaceAllString(version, "")
	const long = 80
	if len(version) > long {
		version = fmt.Sprintf("%.60s… %.6x", version, sha256.Sum256([]byte(strings.ReplaceAll(version, dir, ""))))
	}
	if !strings.Contains(strings.ToLower(version), strings.ToLower(p.program)) {
		version = p.program + " " + version
	}
	return version, nil
}

// A configGlob is an item of the config key.
type configGlob struct {
	glob, section string
	tail          string // what every match ends with, to skip most files quickly
}

var sectionReaders = map[string]func([]byte, any) error{
	".toml": toml.Unmarshal,
	".json": func(text []byte, into any) error { return json.Unmarshal(text, into) },
	".yaml": yaml.Unmarshal,
	".yml":  yaml.Unmarshal,
}

func configGlobs(items []string) ([]configGlob, error) {
	var globs []configGlob
	for _, item := range items {
		glob, section, _ := strings.Cut(item, "#")
		glob = path.Clean(glob)
		if !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("%q is not a glob; close its brackets and braces", glob)
		}
		tail := strings.TrimPrefix(glob[strings.LastIndexAny(glob, `*?]}\`)+1:], "/")
		if ext := path.Ext(tail); section != "" && ext != "" && sectionReaders[ext] == nil {
			return nil, fmt.Errorf("%q: only a TOML, JSON or YAML file has sections; name the whole file", item)
		}
		globs = append(globs, configGlob{glob, section, tail})
	}
	return globs, nil
}

func (g configGlob) matches(file string) bool {
	return strings.HasSuffix(file, g.tail) && doublestar.MatchUnvalidated(g.glob, file)
}

// configDigest hashes the check's entry and the files that configure its tool.
func (c *Check) configDigest(t Target) (string, error) {
	sum := sha256.New()
	must(json.MarshalWrite(sum, c.entry, json.Deterministic(true)))
	for _, g := range c.configs {
		for _, file := range t.Tree {
			if !g.matches(file) {
				continue
			}
			text, err := readFile(filepath.Join(t.Dir, file))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return "", fmt.Errorf("its config %s: %w", file, err)
			}
			if value, ok := section(file, text, g.section); ok {
				fmt.Fprintf(sum, "\n%q %q", file, value)
			}
		}
	}
	return fmt.Sprintf("%.6x", sum.Sum(nil)), nil
}

// section returns a section such as tool.lint in a canonical form, and whether the
// file has it. If the file does not parse, it returns the whole file.
func section(file string, text []byte, name string) ([]byte, bool) {
	var value any
	read := sectionReaders[path.Ext(file)]
	if name == "" || read == nil || read(text, &value) != nil {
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
