// Package testenv finds what tests need outside themselves: programs, golden
// files and the optional reference data.
package testenv

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Root returns a path below the top of the repository.
func Root(tb testing.TB, path ...string) string {
	tb.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(append([]string{dir}, path...)...)
		}
	}
	tb.Fatal("no go.mod above the test", err)
	return ""
}

// Reference returns a path in the reference data beside the repository, or
// skips the test. The project's own fixtures test the same things.
func Reference(tb testing.TB, path string) string {
	tb.Helper()
	full := Root(tb, "..", "shared", path)
	if _, err := os.Stat(full); err != nil {
		tb.Skip("no reference data:", err)
	}
	return full
}

// Missing skips a test because something that it needs is missing. In CI it fails the test instead.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatal("CI needs", what)
	}
	tb.Skip("needs", what)
}

var addTools sync.Once

// Program returns the path of the first of the programs that is installed, and
// makes sure that it is on the PATH.
func Program(tb testing.TB, names ...string) string {
	tb.Helper()
	addTools.Do(func() {
		// The Makefile installs the tools in .cache/tools/bin.
		path := os.Getenv("PATH") + string(filepath.ListSeparator) + Root(tb, ".cache", "tools", "bin")
		if err := os.Setenv("PATH", path); err != nil { //nolint:usetesting // It is for all the tests.
			tb.Fatal(err)
		}
	})
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(tb, names[0])
	return ""
}

// Updating reports whether tests should rewrite their golden files, as
// "make generate" asks.
func Updating() bool { return os.Getenv("UPDATE") != "" }

// Golden compares content with a committed file.
func Golden(tb testing.TB, path string, content []byte) {
	tb.Helper()
	if Updating() {
		Write(tb, path, content)
	}
	if diff := cmp.Diff(string(Read(tb, path)), string(content)); diff != "" {
		tb.Errorf("%s is out of date; run make generate (-file +now):\n%s", path, diff)
	}
}

// Read returns a file's content.
func Read(tb testing.TB, path ...string) []byte {
	tb.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		tb.Fatal(err)
	}
	return content
}

// Write makes a file, and the folders above it.
func Write[T string | []byte](tb testing.TB, path string, content T) {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		tb.Fatal(err)
	}
}

// Dir returns a temporary folder that holds the files.
func Dir[T string | []byte](tb testing.TB, files map[string]T) string {
	tb.Helper()
	dir := tb.TempDir()
	for path, content := range files {
		Write(tb, filepath.Join(dir, path), content)
	}
	return dir
}

// Files returns the content of every file below dir, by slash-separated path.
func Files(tb testing.TB, dir string) map[string]string {
	tb.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = string(Read(tb, dir, path))
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return files
}
