package audit_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// editRecord changes every string of a file's first record that it can, while
// the record stays valid and keeps its id.
func editRecord(t *testing.T, kind *format.Kind, content string) string {
	t.Helper()
	record, rest := content, ""
	if kind.Layout == format.Lines {
		record, rest, _ = strings.Cut(content, "\n")
	}
	original, err := kind.Decode([]byte(record), format.JSON, 1)
	if err != nil || original.Valid() == nil {
		t.Fatal("the record is invalid before the edit:", err, original.Faults)
	}
	for _, match := range slices.Backward(jsonString.FindAllStringIndex(record, -1)) {
		end := match[1] - 1
		edited := record[:end] + "x" + record[end:]
		file, err := kind.Decode([]byte(edited), format.JSON, 1)
		if err == nil && file.Valid() != nil && kind.ID(file) == kind.ID(original) {
			record = edited
		}
	}
	return record + "\n" + rest
}

func TestAppendOnlyCoversEveryKindThatCommandsWrite(t *testing.T) {
	original := testenv.Files(t, testenv.Root(t, "testdata", "format1"))
	later := sample.Story() // for the kinds that format 1 lacks
	settlement := "settlements/" + later.Settle("repo:api", "vanished", rules.Unsettled{Doubt: rules.Moved}).ID + ".json"
	original[settlement] = string(later.Files()[settlement])
	before := open(t, testenv.Dir(t, original))
	paths := slices.Sorted(maps.Keys(original))
	reported := func(t *testing.T, files map[string]string) (paths []string) {
		t.Helper()
		_, problems := run(t, open(t, testenv.Dir(t, files)), audit.Options{Since: before})
		for _, p := range problems {
			if p.Rule == "append-only" && p.Severity == audit.Block {
				paths = append(paths, p.File)
			}
		}
		return slices.Compact(paths)
	}
	if got := reported(t, original); got != nil {
		t.Fatalf("nothing has changed, but append-only reports %v", got)
	}

	for _, kind := range format.Kinds {
		if kind.Edited {
			continue
		}
		t.Run(kind.Path, func(t *testing.T) {
			t.Parallel()
			i := slices.IndexFunc(paths, func(path string) bool { return isOfKind(path, kind) })
			if i < 0 {
				t.Fatal("testdata/format1 has no record of this kind")
			}
			path, files := paths[i], maps.Clone(original)
			files[path] = editRecord(t, kind, files[path])
			if got := reported(t, files); !slices.Equal(got, []string{path}) {
				t.Errorf("%s was edited, and append-only reports %v", path, got)
			}
			delete(files, path)
			if got := reported(t, files); !slices.Equal(got, []string{path}) {
				t.Errorf("%s was deleted, and append-only reports %v", path, got)
			}
		})
	}
}

func isOfKind(path string, kind *format.Kind) bool {
	return strings.HasPrefix(path, kind.Path+"/") || strings.HasPrefix(path, kind.Path+".")
}
