package scaffold

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rota/rota/rules"
)

const maxPackBytes = 16 << 20

// An item is one entry of a pack: the JSON file that defines the original format and
// has example records. The pack calls its items nouns.
type item struct {
	Slug  string         `json:"slug"`
	Value jsontext.Value `json:"value"`
}

// A link is how one item names another.
type link struct {
	Slug string `json:"$pin"`
}

// destinations say where the examples of each template go. A record comes after
// those that it may pin.
var destinations = []struct{ template, path, idField string }{
	{"template.scope-catalog", "catalog", ""},
	{"template.review-log", "log", ""},
	{"template.review-schedule", "schedule", ""},
	{"unattended-run-record:template.run-approval", "approvals/", "approval_id"},
	{"template.scope-pick", "picks/", "pick_id"},
	{"template.review-run", "runs/", "run_id"},
	{"template.self-review", "self-reviews/", "self_review_id"},
	{"template.coverage-review", "coverage-reviews/", "review_id"},
}

// An unpacker turns a pack's items into files.
type unpacker struct {
	files  Files
	pins   map[string]rules.Pin // by slug
	slugs  map[string]string    // by the path of each one's file
	runsOf map[string][]string  // run ids, by scope id
}

func unpackFile(path string) (Files, error) {
	pack, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer pack.Close() //nolint:errcheck // It was only read.
	files, err := Unpack(pack)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return files, nil
}

// Unpack returns the workspace of a pack's examples.
func Unpack(r io.Reader) (Files, error) {
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(r, maxPackBytes+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	} else if len(text) > maxPackBytes {
		return nil, fmt.Errorf("the file is over the limit of %d MiB for a pack", maxPackBytes>>20)
	}
	var pack struct {
		Items []item `json:"nouns"`
	}
	if err := json.Unmarshal(text, &pack); err != nil {
		return nil, fmt.Errorf("it is not a pack's JSON: %w", err)
	}

	u := unpacker{files: Files{}, pins: map[string]rules.Pin{}, slugs: map[string]string{}, runsOf: map[string][]string{}}
	for _, to := range destinations {
		for _, n := range pack.Items {
			var e struct {
				Template link           `json:"conforms_to"`
				Instance jsontext.Value `json:"instance"`
			}
			// Most items are not examples, and have values of other shapes.
			if json.Unmarshal(n.Value, &e) == nil && e.Template.Slug == to.template {
				if err := u.add(n.Slug, e.Instance, to.path, to.idField); err != nil {
					return nil, fmt.Errorf("%s: %w", n.Slug, err)
				}
			}
		}
	}
	if u.slugs["catalog"] == "" {
		return nil, errors.New("it has no example that conforms to template.scope-catalog, and a workspace needs a catalog")
	}
	for _, n := range pack.Items {
		if n.Slug == "example.diff-inputs" {
			return u.files, u.addEvidence(n.Value)
		}
	}
	return u.files, nil
}

var fileName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,40}$`)

func (u *unpacker) add(slug string, instance jsontext.Value, path, idField string) error {
	var fields map[string]jsontext.Value
	if json.Unmarshal(instance, &fields) != nil || fields == nil {
		return errors.New("its instance is not an object")
	}
	delete(fields, "$schema")
	if err := u.resolve(fields); err != nil {
		return err
	}
	if idField != "" {
		id := stringOf(fields[idField])
		if !fileName.MatchString(id) {
			return fmt.Errorf("%s is %q, which cannot name a file", idField, id)
		}
		if scope := stringOf(fields["scope_id"]); path == "runs/" {
			u.runsOf[scope] = append(u.runsOf[scope], id)
		}
		path += id
	}
	if other, taken := u.slugs[path]; taken {
		return fmt.Errorf("%s is already the workspace's %s", other, path)
	}
	u.slugs[path] = slug
	u.pins[slug] = rules.Pin{Store: "pack", Key: slug, Version: 1, SHA256: rules.Digest(fields)}

	record, err := json.Marshal(fields, json.Deterministic(true))
	if err != nil {
		return err
	}
	switch path {
	case "catalog":
		var catalog rules.Catalog
		if err := json.Unmarshal(record, &catalog, json.RejectUnknownMembers(true)); err != nil {
			return err
		}
		return u.files.addCatalog(&catalog)
	case "schedule":
		var schedule rules.Schedule
		if err := json.Unmarshal(record, &schedule, json.RejectUnknownMembers(true)); err != nil {
			return err
		}
		return u.files.addYAML("schedule.yaml", schedule)
	}
	return u.files.addJSON(path+".json", jsontext.Value(record))
}

// resolve replaces each link with the pin of the example that it names.
func (u *unpacker) resolve(fields map[string]jsontext.Value) (err error) {
	for _, name := range sortedKeys(fields) {
		var to link
		if json.Unmarshal(fields[name], &to) != nil || to.Slug == "" {
			continue
		}
		pin, ok := u.pins[to.Slug]
		if !ok {
			return fmt.Errorf("%s pins %q, which is not the pack's example of a catalog or a log", name, to.Slug)
		}
		if fields[name], err = json.Marshal(pin); err != nil {
			return err
		}
	}
	return nil
}

// addEvidence saves the diff's inputs as the evidence of the run that was computed from them.
func (u *unpacker) addEvidence(inputs jsontext.Value) error {
	var evidence struct {
		Scope string `json:"scope_id"`
	}
	if json.Unmarshal(inputs, &evidence) != nil || len(u.runsOf[evidence.Scope]) != 1 {
		return errors.New("example.diff-inputs: its scope_id must be that of exactly one example run")
	}
	return u.files.addJSON("evidence/"+u.runsOf[evidence.Scope][0]+".json", inputs)
}

// stringOf returns "" for a value that is not a string.
func stringOf(value jsontext.Value) string {
	text, _ := jsontext.AppendUnquote(nil, value)
	return string(text)
}
