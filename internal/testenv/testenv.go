// Package testenv finds what tests need outside themselves: programs, golden
// files and the optional reference data.
package testenv

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Root returns a path below the top of the repository.
func Root(t testing.TB, path ...string) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(append([]string{dir}, path...)...)
		}
	}
	t.Fatal("no go.mod above the test", err)
	return ""
}

// Reference returns a path in the reference data beside the repository, or
// skips the test. The project's own fixtures cover the same ground.
func Reference(t testing.TB, path string) string {
	t.Helper()
	full := Root(t, "..", "shared", path)
	if _, err := os.Stat(full); err != nil {
		t.Skip("no reference data:", err)
	}
	return full
}

// Lack skips a test for want of something, but fails it in CI.
func Lack(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal("CI needs", what)
	}
	t.Skip("needs", what)
}

// Program returns the path of the first of the programs that is installed.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Lack(t, names[0])
	return ""
}

// Updating reports whether tests should rewrite what they compare with, as
// "make generate" asks.
func Updating() bool { return os.Getenv("UPDATE") != "" }

// Golden compares content with a committed file.
func Golden(t testing.TB, path string, content []byte) {
	t.Helper()
	if Updating() {
		Write(t, path, content)
	}
	if diff := cmp.Diff(string(Read(t, path)), string(content)); diff != "" {
		t.Errorf("%s is out of date; run make generate (-file +now):\n%s", path, diff)
	}
}

// Read returns a file's content.
func Read(t testing.TB, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// Write makes a file, and the folders above it.
func Write[T string | []byte](t testing.TB, path string, content T) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// Dir returns a temporary folder that holds the files.
func Dir[T string | []byte](t testing.TB, files map[string]T) string {
	t.Helper()
	dir := t.TempDir()
	for path, content := range files {
		Write(t, filepath.Join(dir, path), content)
	}
	return dir
}

// Files returns the content of every file below dir, by slash-separated path.
func Files(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = string(Read(t, dir, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
