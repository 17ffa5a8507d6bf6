package render_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules/audit"
)

func TestTheExampleSiteIsWhatHTMLTemplateWrites(t *testing.T) {
	records, err := workspace.Open(testenv.Root(t, "testdata", "example"))
	if err != nil {
		t.Fatal(err)
	}
	history, problems, err := audit.Run(records, audit.Options{})
	if history == nil {
		t.Fatal(err, problems)
	}
	for name, options := range map[string]generator.Options{"full": {}, "public": {Public: true}} {
		t.Run(name, func(t *testing.T) {
			build := func() map[string]string {
				dir := t.TempDir()
				if _, err := generator.Build(history, dir, options); err != nil {
					t.Fatal(err)
				}
				return testenv.Files(t, dir)
			}
			render.RequireCompiled(t)
			got := build()
			render.InterpretOnly(t)
			want := build()
			if len(got) != len(want) || want["index.html"] == "" {
				t.Fatalf("render wrote %d files, and html/template %d", len(got), len(want))
			}
			for file := range want {
				if got[file] != want[file] {
					t.Fatalf("%s (-html/template +render):\n%s", file, cmp.Diff(want[file], got[file]))
				}
			}
		})
	}
}
