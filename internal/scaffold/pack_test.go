package scaffold

import (
	"bytes"
	"path"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// digests returns the digests of a workspace's records, by path without the extension.
func digests(t *testing.T, dir string) map[string]string {
	t.Helper()
	records, err := workspace.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{"catalog": rules.Digest(records.Catalog.Valid()), "schedule": rules.Digest(records.Schedule.Valid())}
	for name, text := range testenv.Files(t, dir) {
		name = strings.TrimSuffix(name, path.Ext(name))
		if all[name] == "" && path.Dir(name) != "pins" {
			all[name] = rules.Digest(jsontext.Value(text))
		}
	}
	return all
}

func TestThePackGivesItsWorkspace(t *testing.T) {
	files, err := Unpack(bytes.NewReader(testenv.Read(t, testenv.Reference(t, "pack/pack.json"))))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(digests(t, testenv.Reference(t, "workspaces/pantry")), digests(t, testenv.Dir(t, files))); diff != "" {
		t.Error(diff)
	}
}

const smallPack = `{"nouns": [
	{"slug": "notes", "value": ["of another shape"]},
	{"slug": "example.diff-inputs", "value": {"scope_id": "a"}},
	{"slug": "run", "value": {"conforms_to": {"$pin": "template.review-run"},
		"instance": {"run_id": "RR-1", "scope_id": "a", "scope_ref": {"$pin": "cat"}}}},
	{"slug": "cat", "value": {"conforms_to": {"$pin": "template.scope-catalog"},
		"instance": {"catalog_id": "C", "target": "t", "version": "1", "scopes": []}}}]}`

func TestUnpack(t *testing.T) {
	files, err := Unpack(strings.NewReader("\uFEFF" + smallPack))
	if err != nil {
		t.Fatal(err)
	}
	digest := rules.Digest(rules.Catalog{ID: "C", Target: "t", Version: "1"})
	if diff := cmp.Diff([]string{"catalog.yaml", "evidence/RR-1.json", "pins/" + digest + ".json", "runs/RR-1.json"}, sortedKeys(files)); diff != "" {
		t.Error(diff)
	}
	if run := string(files["runs/RR-1.json"]); !strings.Contains(run, `"value_sha256": "`+digest) {
		t.Error("the run does not pin the catalog:", run)
	}
}

func TestUnpackRefuses(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`{"nouns"`, `nouns`, "not a pack's JSON"},
		{`"nouns"`, `"verbs"`, "a workspace needs a catalog"},
		{`"RR-1"`, `"../RR-1"`, "run: run_id is \"../RR-1\", which cannot name a file"},
		{`{"$pin": "cat"}`, `{"$pin": "run"}`, `run: scope_ref pins "run"`},
		{`"target"`, `"tagret"`, "tagret"},
		{`{"scope_id": "a"}`, `{"scope_id": "b"}`, "exactly one example run"},
		{`["of another shape"]`, `{"conforms_to": {"$pin": "template.review-log"}}`, "notes: its instance is not an object"},
		{`["of another shape"]`, `{"conforms_to": {"$pin": "template.review-run"}, "instance": {"run_id": "RR-1"}}`, "notes is already the workspace's runs/RR-1"},
		{`{"nouns"`, strings.Repeat(" ", maxPackBytes), "over the limit"},
	} {
		if _, err := Unpack(strings.NewReader(strings.Replace(smallPack, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
