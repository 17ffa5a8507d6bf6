package export

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
)

const commented = `# The settings.
format: 2 # of 2
title: "Ours"
# base_url: https://example.org/

# The checks.
checks:
  ruff: {use: ruff, secret: true} # Python

  # Our scanner.
  leaks:
    run: [scan, "{files}"]
    # It quotes the key.
    secret: true
    format: lines
  # spelling: {run: [codespell]}

waivers: {max_days: 90}

# scopes:
#   repo:api: {owner: us}
`

const commentedInFormat1 = `# The settings.
format: 1 # of 2
title: "Ours"
# base_url: https://example.org/

# The checks.
checks:
  ruff: {use: ruff} # Python

  # Our scanner.
  leaks:
    run: [scan, "{files}"]
    format: lines
  # spelling: {run: [codespell]}

waivers: {max_days: 90}

# scopes:
#   repo:api: {owner: us}
`

func TestSettings(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, file, text, want string
		dropped                []string
		lostComments           bool
	}{
		{name: "empty"},
		{name: "only a comment", text: "# Nothing yet.\n", want: "# Nothing yet.\n"},
		{name: "the layout stays", text: "{title: 'ü 2',   format:   2}   # 2\n\n\n", want: "{title: 'ü 2',   format:   1}   # 2\n\n\n"},
		{name: "a line separator", text: "# a\u2028\u2028\u2028format: 02", want: "# a\u2028\u2028\u2028format: 1"},
		{name: "a byte order mark", text: "\ufeffformat: 2\r\n", want: "format: 1\n"},
		{name: "comments", text: commented, want: commentedInFormat1, dropped: []string{"checks.leaks.secret", "checks.ruff.secret"}},
		{
			name: "the only key", text: "checks:\n  secret:\n    secret: true\n  b: {secret: false}\n",
			want: "checks:\n  secret: {}\n  b: {}\n", dropped: []string{"checks.secret.secret"},
		},
		{
			name: "aliases and merges", text: "checks:\n  a: &a {use: ruff, paths_from: x}\n  b: *a\n  c: {<<: [{secret: true}, *a], timeout: 1m}\n",
			want:    "checks:\n  a: &a {use: ruff}\n  b: *a\n  c: {<<: [{}, *a], timeout: 1m}\n",
			dropped: []string{"checks.a.paths_from", "checks.b.paths_from", "checks.c.paths_from", "checks.c.secret"},
		},
		{
			name: "an alias of what is dropped", text: "checks: {a: {paths_from: &x api}}\ntitle: *x # The same.\n",
			want: "{\n  \"title\": \"api\",\n  \"checks\": {\n    \"a\": {}\n  }\n}\n", dropped: []string{"checks.a.paths_from"}, lostComments: true,
		},
		{
			name: "JSON", file: "rota.json", text: `{"format": 2, "checks": {"a": {"secret_rules": []}}}`,
			want: "{\n  \"format\": 1,\n  \"checks\": {\n    \"a\": {}\n  }\n}\n", dropped: []string{"checks.a.secret_rules"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if c.file == "" {
				c.file = "rota.yaml"
			}
			files := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint"))).Files()
			files[c.file] = []byte(c.text)
			result, out := exported(t, testenv.Dir(t, files))
			if diff := cmp.Diff(c.want, string(testenv.Read(t, out, c.file))); diff != "" {
				t.Errorf("the text (-want +got):\n%s", diff)
			}
			if !cmp.Equal(result.DroppedSettings, c.dropped) || result.LostComments != c.lostComments {
				t.Errorf("the result is %+v", result)
			}
		})
	}
}
