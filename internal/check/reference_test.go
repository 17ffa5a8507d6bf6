package check

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

type recordedRun struct {
	File     string `json:"file"`
	Tool     string `json:"tool"`
	Format   string `json:"format"`
	Stream   string `json:"stream"`
	Stdout   string `json:"stdout_file"`
	Stderr   string `json:"stderr_file"`
	Code     int    `json:"exit_code"`
	Outcome  string `json:"outcome"`
	Why      string `json:"why"`
	Findings []struct {
		Rule string `json:"rule"`
		Path string `json:"path"`
		Line int    `json:"line"`
	} `json:"findings"`
}

// These look like valid runs. docs/presets.md says what happens with each.
var indistinguishable = []string{
	"golangci-lint/partial-build-tags.sarif", "golangci-lint/partial-capped.sarif", "gosec/partial-missing-path.sarif",
	"staticcheck/broken-unknown-check.sarif.gz", "markdownlint/partial-missing-path.txt",
}

// In these the tool was given only files that the project tells it to ignore, which is no failure.
var nothingToLint = []string{"eslint/broken-ignored-file.sarif", "eslint/broken-zero-files-tolerated.sarif"}

func TestRecordedRunsThroughTheirPresets(t *testing.T) {
	dir := testenv.Reference(t, "reports")
	var runs []recordedRun
	if err := json.Unmarshal(testenv.Read(t, dir, "expected.json"), &runs); err != nil || len(runs) == 0 {
		t.Fatal("no runs", err)
	}
	target := targetIn(t, filepath.Join(dir, "project"))
	for _, run := range runs {
		t.Run(run.File, func(t *testing.T) {
			t.Parallel()
			preset, _, _ := strings.Cut(run.File, "/")
			config := rules.CheckConfig{Use: preset, Format: run.Format, Run: run.replay(t, dir), Version: []string{}}
			if run.Stream != "file" {
				config.Stream = run.Stream
			}
			got := resolve(t, config).Run(t.Context(), target)
			t.Log(got.Status, got.Reason)
			switch {
			case slices.Contains(nothingToLint, run.File):
				if got.Status != Complete || len(got.Findings) > 0 {
					t.Errorf("is %s (%s), with %v", got.Status, got.Reason, places(got))
				}
			case slices.Contains(indistinguishable, run.File):
				if !strings.HasPrefix(run.Why, "NOT") || got.Status != Complete {
					t.Errorf("is %s, so it can be told apart", got.Status)
				}
			case run.Outcome == "broken" || run.Outcome == "partial" || strings.HasPrefix(run.Why, "NOT"):
				if got.Status == Complete || got.Reason == "" {
					t.Errorf("is %s (%q), though %s", got.Status, got.Reason, run.Why)
				}
			default:
				var want, have []string
				for _, f := range run.Findings {
					want = append(want, fmt.Sprint(f.Path, ":", f.Line, " ", f.Rule))
				}
				for _, f := range got.Findings {
					if f.Test != "" {
						_, f.Rule, _ = strings.Cut(f.Test, " ")
					}
					have = append(have, fmt.Sprint(f.Path, ":", f.Line, " ", f.Rule))
				}
				slices.Sort(want)
				slices.Sort(have)
				if diff := cmp.Diff(want, have); diff != "" || got.Status != Complete {
					t.Errorf("is %s (%s); -want +got:\n%s", got.Status, got.Reason, diff)
				}
			}
		})
	}
}

func (run recordedRun) replay(t *testing.T, dir string) []string {
	t.Helper()
	read := func(name string) string {
		if name == "" {
			return ""
		}
		content := testenv.Read(t, dir, name)
		if strings.HasSuffix(name, ".gz") {
			r, err := gzip.NewReader(bytes.NewReader(content))
			if err == nil {
				content, err = io.ReadAll(r)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		return string(content)
	}
	tool := fake{Stdout: read(run.Stdout), Stderr: read(run.Stderr), Code: run.Code}
	switch run.Stream {
	case "stdout":
		tool.Stdout = read(run.File)
	case "stderr":
		tool.Stderr = read(run.File)
	default:
		tool.File = read(run.File)
		return tool.argv(t, outputArg)
	}
	return tool.argv(t)
}
