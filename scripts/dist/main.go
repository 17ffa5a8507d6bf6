// Dist makes rota's release archives and their checksums in dist/. Run it with
// "make dist", from the top of the repository.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// A platform is a GOOS and a GOARCH.
type platform struct{ os, arch string }

var platforms = []platform{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

const command = "./cmd/rota"

// linkerFlags is followed by the version. The linker silently ignores an unknown variable, so a test checks this one.
const linkerFlags = "-ldflags=-s -w -X github.com/rota/rota/internal/cli.release="

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the version in the archives' names, and that rota prints")
	flag.Parse()
	if err := release(context.Background(), *version, "dist"); err != nil {
		log.Fatal("dist: ", err)
	}
}

func release(ctx context.Context, version, out string) error {
	if !regexp.MustCompile(`^\w[\w.+-]*$`).MatchString(version) {
		return fmt.Errorf("the version is %q; give one such as VERSION=v1.2.3", version)
	}
	if _, err := os.Stat(filepath.Join(echarts, "echarts.common.min.js")); err != nil {
		return errors.New("a release needs ECharts, which is missing; run make echarts to fetch it")
	}
	if err := errors.Join(os.RemoveAll(out), os.Mkdir(out, 0o777)); err != nil {
		return err
	}
	var checksums []byte
	for _, p := range platforms {
		files, err := p.files(ctx, version)
		if err != nil {
			return err
		}
		name, archive, err := p.pack("rota_"+version+"_"+p.os+"_"+p.arch, files)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o666); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Print(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), checksums, 0o666)
}

// files builds rota for a platform, and returns the files of its archive.
func (p platform) files(ctx context.Context, version string) ([]file, error) {
	work, err := os.MkdirTemp("", "rota-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work) //nolint:errcheck // A leftover temporary folder changes no result.
	name := "rota"
	if p.os == "windows" {
		name += ".exe"
	}
	if _, err := p.goTool(ctx, "build", "-trimpath", linkerFlags+version, "-o", filepath.Join(work, name), command); err != nil {
		return nil, err
	}
	binary, err1 := os.ReadFile(filepath.Join(work, name))
	readme, err2 := os.ReadFile("README.md")
	notices, err3 := p.notices(ctx)
	files := []file{{name, 0o755, binary}, {"README.md", 0o644, readme}, {"THIRD-PARTY-NOTICES.txt", 0o644, notices}}
	return files, errors.Join(err1, err2, err3)
}

func (p platform) goTool(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...) //nolint:gosec // The arguments are this program's own.
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s for %s/%s: %w", args[0], p.os, p.arch, err)
	}
	return string(bytes.TrimSpace(out)), nil
}
