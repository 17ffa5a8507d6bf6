package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const echarts = "static/assets/echarts"

// notices gathers the licences of everything in a platform's binary.
func (p platform) notices(ctx context.Context) ([]byte, error) {
	toolchain, err := p.goTool(ctx, "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	packages, err := p.goTool(ctx, "list", "-deps", "-f", format, command)
	if err != nil {
		return nil, err
	}
	goVersion, goRoot, _ := strings.Cut(toolchain, "\n")
	folders := map[string][]string{"The Go standard library " + goVersion: {goRoot}, "Apache ECharts": {echarts}} // by component
	for line := range strings.SplitSeq(packages, "\n") {
		// A package may have a licence of its own, and so may each folder between it and its module's top folder.
		fields := strings.Split(line, "\t")
		for dir := fields[len(fields)-1]; len(fields) == 3 && len(dir) >= len(fields[1]); dir = filepath.Dir(dir) {
			folders[fields[0]] = append(folders[fields[0]], dir)
		}
	}

	text := []byte("rota includes the works below, under these terms.\n")
	for _, component := range slices.Sorted(maps.Keys(folders)) {
		terms, err := licencesIn(slices.Compact(slices.Sorted(slices.Values(folders[component]))))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", component, err)
		}
		text = fmt.Appendf(text, "\n%s\n%s\n%s", strings.Repeat("=", 80), component, terms)
	}
	return text, nil
}

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|notice|copying|patents)(-[\w-]+)?(\.txt|\.md)?$`)

// licencesIn returns the text of the licence files in some folders.
func licencesIn(folders []string) (terms []byte, err error) {
	for _, folder := range folders {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !noticeName.MatchString(entry.Name()) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			terms = fmt.Appendf(terms, "\n--- %s\n\n%s", entry.Name(), text)
		}
	}
	if terms == nil {
		return nil, fmt.Errorf("%s has no licence file, so rota cannot ship it", folders[0])
	}
	return terms, nil
}
