package check

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

func ofLines(n int) string { return strings.Repeat("code\n", n) }

// narrowed returns the target as the scope that a selector gives.
func narrowed(t Target, selector string) Target {
	t.Selector, t.Files = selector, filter(t.Tree, func(file string) bool { return rules.Selects(selector, file) })
	return t
}

func sarifResult(uri string, line int, more string) string {
	const layout = `{"ruleId": "R", "message": {"text": "Bad"}%s,
		"locations": [{"physicalLocation": {"artifactLocation": {"uri": %q}, "region": {"startLine": %d}}}]}`
	return fmt.Sprintf(layout, more, uri, line)
}

func sarifOf(results ...string) string {
	return `{"runs": [{"results": [` + strings.Join(results, ",") + `]}]}`
}

func TestWhichFileAPathMeans(t *testing.T) {
	tree := project(t, map[string]string{
		"main.go": ofLines(3), "util.go": ofLines(3), "only.go": ofLines(3), "package.json": ofLines(3), "src/a.go": ofLines(3),
		"api/main.go": ofLines(9), "api/app/user.rb": ofLines(3), "api/deep/util.go": ofLines(3), "api/src/a.go": ofLines(3),
		"api/thé.go": "", "api/x/twin.go": "", "api/y/twin.go": "", "blog/app/user.rb": ofLines(3),
	})
	type at struct {
		uri  string
		line int
	}
	for name, test := range map[string]struct {
		selector, pathsFrom, argument string
		reported                      []at
		want, reason                  string
	}{
		"the scope comes first":           {"api", "", "", []at{{"app/user.rb", 2}}, "api/app/user.rb:2", ""},
		"it fits both":                    {"api", "", "", []at{{"main.go", 2}}, "api/main.go:2", "paths_from"},
		"it fits both, above the scope":   {"api/src", "", "", []at{{"src/a.go", 2}}, "api/src/a.go:2", "paths_from"},
		"it fits both, in a wide scope":   {"{api,blog}", "", "", []at{{"main.go", 2}}, "api/main.go:2", "paths_from"},
		"a deep namesake is no doubt":     {"api", "", "", []at{{"util.go", 2}}, "", ""},
		"the scope has the top too":       {"**", "", "", []at{{"main.go", 2}}, "main.go:2", ""},
		"the top is too short":            {"api", "", "", []at{{"main.go", 4}}, "api/main.go:4", ""},
		"both are too short":              {"api", "", "", []at{{"main.go", 40}}, "main.go: Bad", "past the end"},
		"its own file is too short":       {"api", "", filesArg, []at{{"api/main.go", 11}}, "api/main.go: Bad", "past the end"},
		"the end of a file":               {"api", "", "", []at{{"api/main.go", 10}}, "api/main.go:10", ""},
		"a decomposed accent":             {"api", "", "", []at{{"api/the\u0301.go", 1}}, "api/thé.go:1", ""},
		"twins in the scope":              {"api", "", "", []at{{"twin.go", 1}}, "twin.go: Bad", "exactly one file"},
		"the command was given files":     {"api", "", filesArg, []at{{"main.go", 2}}, "", ""},
		"an absolute path":                {"api", "", "", []at{{"file://" + filepath.ToSlash(tree.Dir) + "/main.go", 2}}, "", ""},
		"a path from another machine":     {"api", "", "", []at{{"/ci/shop/main.go", 2}}, "", ""},
		"a path from a container":         {"api", "", "", []at{{"/mount/app/user.rb", 2}}, "api/app/user.rb:2", ""},
		"others start at the top":         {"api", "", "", []at{{"main.go", 2}, {"api/main.go", 5}}, "api/main.go:5", ""},
		"others start in the scope":       {"api", "", "", []at{{"main.go", 2}, {"x/twin.go", 1}}, "api/main.go:2, api/x/twin.go:1", ""},
		"others disagree":                 {"api", "", "", []at{{"main.go", 2}, {"x/twin.go", 1}, {"only.go", 1}}, "api/main.go:2, api/x/twin.go:1", "paths_from"},
		"paths_from the top":              {"api", ".", "", []at{{"main.go", 2}}, "", ""},
		"paths_from a folder":             {"api", "./api/", "", []at{{"main.go", 2}, {"../only.go", 1}}, "api/main.go:2", ""},
		"paths_from the selector":         {"api/**/*.go", selectorArg, filesArg, []at{{"main.go", 2}}, "api/main.go:2", ""},
		"paths_from another scope":        {"api", "blog", "", []at{{"app/user.rb", 2}}, "", ""},
		"paths_from a wrong folder":       {"api", "apj", "", []at{{"main.go", 2}}, "main.go: Bad", "exactly one file"},
		"an image":                        {"api", "", "", []at{{"acme/shop:1.2", 1}, {"library/alpine", 0}}, "acme/shop: Bad, library/alpine: Bad", ""},
		"an image by digest":              {"api", "", "", []at{{"reg.example:5000/shop:v1@sha256:0a1b", 1}}, "reg.example:5000/shop: Bad", ""},
		"a package":                       {"api", "", "", []at{{"pkg:npm/lodash.merge@4.6.0?arch=x", 0}}, "pkg:npm/lodash.merge: Bad", ""},
		"a file of an image":              {"api", "", "", []at{{"/etc/passwd", 1}, {"app/shop.jar", 1}}, "/etc/passwd: Bad, app/shop.jar: Bad", ""},
		"a package that an image holds":   {"api", "", "", []at{{"app/node_modules/tar/package.json", 1}}, "app/node_modules/tar/package.json: Bad", ""},
		"an image's file with a namesake": {"api", "", "", []at{{"usr/share/x/package.json", 1}}, "usr/share/x/package.json: Bad", ""},
		"paths_from a selected file":      {"api/main.go", selectorArg, "", []at{{"main.go", 2}}, "api/main.go:2", ""},
		"source that is missing":          {"api", "", "", []at{{"lib/gone.rb", 1}}, "lib/gone.rb: Bad", "exactly one file"},
		"no image has a second line":      {"api", "", "", []at{{"bin/deploy", 2}}, "bin/deploy: Bad", "exactly one file"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var results, found []string
			for _, place := range test.reported {
				results = append(results, sarifResult(place.uri, place.line, ""))
			}
			entry := config{Format: "sarif", PathsFrom: test.pathsFrom, Run: fake{Stdout: sarifOf(results...)}.argv(t, test.argument)}
			got := resolve(t, entry).Run(t.Context(), narrowed(tree, test.selector))
			for _, f := range got.Findings {
				if f.Path == "" {
					found = append(found, f.Title)
				} else {
					found = append(found, phrase.Location(f.Path, f.Line))
				}
			}
			if strings.Join(found, ", ") != test.want || !strings.Contains(got.Reason, test.reason) || (got.Status == Complete) != (test.reason == "") {
				t.Errorf("is %s (%s), with %q", got.Status, got.Reason, found)
			}
		})
	}
}
