package check

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/internal/report"
)

var (
	versionNumber = regexp.MustCompile(`\d\.\d`)
	versionLabel  = regexp.MustCompile(`(?i)^version:? *`)
)

// Versions remembers the version that each tool has given, so that it is asked only once.
// The zero value is ready, and is safe for concurrent use.
type Versions struct {
	mu        sync.Mutex
	byCommand map[string]string
}

// Version returns the version that the check's result would have, without running the check.
// If the check has no version command, its report may give another.
func (c *Check) Version(ctx context.Context, t Target) (string, error) {
	ctx, cancel := c.withTimeout(ctx)
	defer cancel()
	config, err := c.configDigest(t)
	if err != nil {
		return "", err
	}
	tool, err := c.toolVersions(ctx, t, c.roots(t, filter(t.Files, c.Takes)), t.Cache)
	if err != nil {
		return "", err
	}
	col := c.newCollector(t)
	col.setVersion(tool, config)
	return col.Version, nil
}

// UnversionedKeys returns a digest of the keys that the check's version leaves out.
func (c *Check) UnversionedKeys() string {
	e := c.entry
	return marks.Hash(fmt.Sprintf("%q %v %t %q %t", e.IgnoreSuppressions, c.suppressionMark, e.Secret, e.SecretRules, c.PerFile()))
}

// toolVersions returns the tool's version. Each root may have its own copy, and then it lists those that differ.
func (c *Check) toolVersions(ctx context.Context, t Target, roots []root, temp string) (string, error) {
	var versions []string
	for _, root := range roots {
		version, err := c.toolVersion(ctx, t, root.dir, temp)
		if err != nil {
			return "", err
		}
		versions = append(versions, version)
	}
	slices.Sort(versions)
	return strings.Join(slices.Compact(versions), "; "), nil
}

// toolVersion asks the tool in a folder, unless it has answered before.
func (c *Check) toolVersion(ctx context.Context, t Target, dir, temp string) (string, error) {
	if len(c.entry.Version) == 0 {
		return "", nil
	}
	known := cmp.Or(t.Versions, new(Versions))
	known.mu.Lock()
	defer known.mu.Unlock()
	command := fmt.Sprintf("%q %q %q %q", dir, c.entry.Version, c.entry.Bin, c.entry.Env)
	if version, asked := known.byCommand[command]; asked {
		return version, nil
	}
	version, err := c.askVersion(ctx, t.in(dir), temp)
	if err != nil {
		return "", err
	}
	if known.byCommand == nil {
		known.byCommand = map[string]string{}
	}
	known.byCommand[command] = version
	return version, nil
}

// askVersion returns the lines of the version command that hold a version
// number. The others are banners, and paths that differ between machines.
func (c *Check) askVersion(ctx context.Context, t Target, temp string) (string, error) {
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
	if pattern := optionalPattern(PresetNamed(c.entry.Use).VersionPattern); pattern != nil {
		version = cmp.Or(pattern.FindString(version), version)
	}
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
