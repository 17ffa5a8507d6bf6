package export

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

var decodeConfig = format.For[rules.Config](format.Config).Decode

// writeConfig writes rota.yaml without what format 1 lacks.
func (x *exporter) writeConfig() error {
	file := x.records.Config
	if !file.Present() {
		return nil
	}
	want, dropped, err := olderConfig(*file.Record)
	if err != nil {
		return err
	}
	content, err := x.root.ReadFile(file.Path)
	if err != nil {
		return err
	}
	x.withhold(file.Path)
	x.DroppedSettings = dropped
	x.Files++
	if !strings.EqualFold(path.Ext(file.Path), ".json") {
		// An edit can reach too far, as when another setting is an alias of one that is dropped.
		if text, err := olderYAML(content); err == nil && says(text, want) {
			return x.draft.Write(file.Path, text)
		}
		x.LostComments = bytes.ContainsRune(content, '#')
	}
	return x.draft.WriteRecord(file.Path, want) // JSON is YAML too.
}

// olderConfig returns the settings that format 1 has, and the names of the others.
func olderConfig(config rules.Config) (older *rules.Config, dropped []string, err error) {
	config.Format = min(config.Format, 1)
	text, err := json.Marshal(config)
	if err != nil {
		return nil, nil, err
	}
	for _, setting := range newSettings {
		text, err = dropFromJSON(text, setting, func(name string) { dropped = append(dropped, name) })
		if err != nil {
			return nil, nil, err
		}
	}
	slices.Sort(dropped)
	err = json.Unmarshal(text, &older)
	return older, dropped, err
}

func matches(pattern, key string) bool { return pattern == "*" || pattern == key }

// dropFromJSON returns an object without the members that a setting names.
func dropFromJSON(object jsontext.Value, setting string, dropped func(name string)) (_ jsontext.Value, err error) {
	var members map[string]jsontext.Value
	if err := json.Unmarshal(object, &members); err != nil {
		return nil, err
	}
	first, rest, _ := strings.Cut(setting, ".")
	for key, value := range members {
		switch {
		case !matches(first, key):
		case rest == "":
			delete(members, key)
			dropped(key)
		default:
			members[key], err = dropFromJSON(value, rest, func(name string) { dropped(key + "." + name) })
			if err != nil {
				return nil, err
			}
		}
	}
	return json.Marshal(members)
}

// says reports whether YAML text is valid, and has just these settings.
func says(text []byte, want *rules.Config) bool {
	file, err := decodeConfig(text, format.YAML, 1)
	return err == nil && file.Valid() != nil && rules.Digest(file.Record) == rules.Digest(want)
}

// newSettings are the keys of rota.yaml that format 1 lacks. They are dropped. A star is any key.
var newSettings = []string{
	"checks.*.args",
	"checks.*.dir",
	"checks.*.env",
	"checks.*.exclude",
	"checks.*.ignore_suppressions",
	"checks.*.paths_from",
	"checks.*.per_file",
	"checks.*.secret",
	"checks.*.secret_rules",
	"deadlines",
	"snippets",
}
