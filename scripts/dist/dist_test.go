package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestNoticesCoverEverythingInTheBinary(t *testing.T) {
	t.Chdir(testenv.Root(t))
	if _, err := os.Stat(echarts); err != nil {
		testenv.Missing(t, "ECharts, which make fetches")
	}
	notices := string(must(platform{"windows", "amd64"}.notices(t.Context())))
	// Only Windows links mousetrap, and only tests link chromedp.
	for _, want := range []string{"The Go standard library go1", "The Go Authors", "Apache ECharts", "--- NOTICE", "--- LICENSE-d3", "spf13/cobra v", "mousetrap v"} {
		if !strings.Contains(notices, want) {
			t.Error("the notices are missing", want)
		}
	}
	if strings.Contains(notices, "chromedp") {
		t.Error("the notices list what only tests use")
	}
	if _, err := licencesIn([]string{testenv.Dir(t, map[string]string{"license.go": "package x"})}); err == nil {
		t.Error("a module with no licence passes")
	}
}

func TestArchivesUnpackToAProgram(t *testing.T) {
	files := []file{{"rota", 0o755, []byte("program")}}
	name, archive, err := platform{"darwin", "arm64"}.pack("rota_v1", files)
	entries := tar.NewReader(must(gzip.NewReader(bytes.NewReader(archive))))
	header := must(entries.Next())
	if err != nil || name != "rota_v1.tar.gz" || header.Name != "rota_v1/rota" || header.Mode != 0o755 || string(must(io.ReadAll(entries))) != "program" {
		t.Errorf("%s holds %+v: %v", name, header, err)
	}
	name, archive, err = platform{"windows", "amd64"}.pack("rota_v1", files)
	content := must(fs.ReadFile(must(zip.NewReader(bytes.NewReader(archive), int64(len(archive)))), "rota_v1/rota"))
	if err != nil || name != "rota_v1.zip" || string(content) != "program" {
		t.Errorf("%s holds %q: %v", name, content, err)
	}
}

func TestAReleaseNeedsAVersionAndECharts(t *testing.T) {
	t.Chdir(t.TempDir())
	for version, want := range map[string]string{"": "VERSION=", "v1/2": "VERSION=", "v1.2.3": "ECharts"} {
		if err := release(t.Context(), version, "dist"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", version, err)
		}
	}
}

func TestSlowTheBinaryPrintsTheVersion(t *testing.T) {
	t.Chdir(testenv.Root(t))
	// Reading the source tells go test to run this again when the variable is renamed.
	testenv.Files(t, filepath.Join("internal", "cli"))
	// Unlike a release, this build has no -trimpath, so that it can reuse the packages that are already compiled.
	binary := filepath.Join(t.TempDir(), "rota.exe")
	must(platform{runtime.GOOS, runtime.GOARCH}.goTool(t.Context(), "build", "-buildvcs=false", linkerFlags+"v9.8.7", "-o", binary, command))
	out := must(exec.CommandContext(t.Context(), binary, "version").Output()) //nolint:gosec // The test has just built it.
	if !bytes.HasPrefix(out, []byte("rota v9.8.7 ")) {
		t.Errorf("rota version prints %q", out)
	}
}
