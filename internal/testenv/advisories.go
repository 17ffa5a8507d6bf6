package testenv

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/url"
	"path/filepath"
	"testing"
)

// advisory says that versions of a package before 1.5.0 are vulnerable. In Go, only its function Bad is.
func advisory(id, ecosystem, name string) string {
	return fmt.Sprintf(`{"id": %q, "modified": "2026-01-01T00:00:00Z", "summary": "It trusts its input", "details": "Upgrade it.",
"severity": [{"type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}],
"affected": [{"package": {"ecosystem": %q, "name": %[3]q}, "ecosystem_specific": {"imports": [{"path": %[3]q, "symbols": ["Bad"]}]},
"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "1.5.0"}]}]}]}`, id, ecosystem, name)
}

// GoAdvisories writes a Go vulnerability database into dir, and returns its address. It has the advisory GO-2026-0001, for a module.
func GoAdvisories(tb testing.TB, dir, module string) string {
	tb.Helper()
	const id = "GO-2026-0001"
	Write(tb, filepath.Join(dir, "index", "db.json"), `{"modified": "2026-01-01T00:00:00Z"}`)
	Write(tb, filepath.Join(dir, "index", "modules.json"), fmt.Sprintf(`[{"path": %q, "vulns": [{"id": %q}]}]`, module, id))
	Write(tb, filepath.Join(dir, "ID", id+".json"), advisory(id, "Go", module))
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(dir)}).String()
}

// NpmAdvisories writes an offline OSV database into dir. It has the advisory TEST-2026-1, for a package.
func NpmAdvisories(tb testing.TB, dir, name string) {
	tb.Helper()
	var all bytes.Buffer
	archive := zip.NewWriter(&all)
	file, err := archive.Create("TEST-2026-1.json")
	if err == nil {
		_, err = file.Write([]byte(advisory("TEST-2026-1", "npm", name)))
	}
	if err != nil || archive.Close() != nil {
		tb.Fatal("cannot make the archive:", err)
	}
	Write(tb, filepath.Join(dir, "npm", "all.zip"), all.Bytes())
}
