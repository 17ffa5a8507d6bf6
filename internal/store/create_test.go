package store

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/testenv"
)

func TestCreateIsWholeOrAbsentAtEveryStep(t *testing.T) {
	files := map[string][]byte{"catalog.yaml": []byte("a"), "pins/b.json": []byte("b")}
	whole := map[string]string{"catalog.yaml": "a", "pins/b.json": "b"}
	defer func(fault func() error) { disk.Fault = fault }(disk.Fault)

	for failAt, done := 0, false; !done; failAt++ {
		parent, step := t.TempDir(), 0
		dir := filepath.Join(parent, ".review")
		disk.Fault = func() error {
			// This is what a kill would leave.
			if _, err := os.Stat(dir); err == nil && !maps.Equal(testenv.Files(t, dir), whole) {
				t.Fatalf("at step %d it holds %v", step, testenv.Files(t, dir))
			}
			step++
			if step > failAt {
				return errors.New("the disk is full")
			}
			return nil
		}
		done = Create(dir, files) == nil
		if left, _ := filepath.Glob(filepath.Join(parent, ".rota-*")); left != nil {
			t.Fatalf("failing at step %d left %v", failAt, left)
		}
		if done && (failAt == 0 || !maps.Equal(testenv.Files(t, dir), whole)) {
			t.Fatalf("after %d steps it holds %v", failAt, testenv.Files(t, dir))
		}
	}
}

func TestCreateTakesOnlyAnEmptyFolder(t *testing.T) {
	files, mine := map[string][]byte{"catalog.yaml": nil}, map[string]string{"folder/notes": "mine", "file": "mine"}
	parent := testenv.Dir(t, mine)
	for _, name := range []string{"folder", "file"} {
		if err := Create(filepath.Join(parent, name), files); err == nil || !maps.Equal(testenv.Files(t, parent), mine) {
			t.Errorf("%s: %v, leaving %v", name, err, testenv.Files(t, parent))
		}
	}
	if empty := t.TempDir(); Create(empty, files) != nil || len(testenv.Files(t, empty)) != 1 {
		t.Error("an empty folder was not filled")
	}
}
