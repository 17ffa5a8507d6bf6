package check

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/rota/rota/internal/report"
)

var (
	versionNumber = regexp.MustCompile(`\d\.\d`)
	versionLabel  = regexp.MustCompile(`(?i)^version:? *`)
)

// toolVersion returns the lines of the version command that hold a version
// number. The others are banners, and paths that differ between machines.
func (c *Check) toolVersion(ctx context.Context, t Target, temp string) (string, error) {
	if len(c.entry.Version) == 0 {
		return "", nil
	}
	p, err := c.execute(ctx, c.entry.Version, t, temp)
	if err != nil {
		return "", err
	}
	if p.code != 0 {
		return "", errors.New("its version command failed: " + p.describeExit())
	}
	text := bytes.TrimSpace(p.stdout)
	if len(text) == 0 {
		text = bytes.TrimSpace(p.stderr)
	}
	version := string(report.Plain(text))
	var numbered []string
	for line := range strings.Lines(version) {
		if versionNumber.MatchString(line) {
			numbered = append(numbered, strings.TrimSpace(line))
		}
	}
	if numbered != nil {
		version = strings.Join(numbered, "; ")
	}
	version = versionLabel.ReplaceAllString(version, "")
	const long = 80
	if len(version) > long {
		version = fmt.Sprintf("%.60s… %.6x", version, sha256.Sum256([]byte(strings.ReplaceAll(version, t.Dir, ""))))
	}
	if !strings.Contains(strings.ToLower(version), strings.ToLower(p.program)) {
		version = p.program + " " + version
	}
	return version, nil
}

// configDigest hashes the check's entry and the files that configure its tool.
func (c *Check) configDigest(t Target) (string, error) {
	settings, err := c.settings(t)
	if err != nil {
		return "", err
	}
	e := c.entry
	e.IgnoreSuppressions, e.Secret, e.SecretRules, e.PerFile = nil, false, nil, nil // They do not change what the tool finds.
	sum := sha256.New()
	must(json.MarshalWrite(sum, e, json.Deterministic(true)))
	for _, s := range settings {
		fmt.Fprintf(sum, "\n%q %q", s.file, s.value)
	}
	return fmt.Sprintf("%.6x", sum.Sum(nil)), nil
}
