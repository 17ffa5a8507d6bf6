// Package release_test keeps the promises of past releases. It compares the exported
// Go API with the baselines in testdata/release, and writes new baselines. The
// commands and flags in those baselines are checked in package cli.
package release_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/exp/apidiff"

	"github.com/rota/rota/internal/testenv"
)

func TestTheAPIIsCompatibleWithEveryRelease(t *testing.T) {
	baselines, err := filepath.Glob(testenv.Root(t, "testdata", "release", "*", "commands.txt"))
	if err != nil || len(baselines) == 0 {
		t.Fatal("testdata/release has no baseline:", err)
	}
	_, current := compile(t, testenv.Root(t))
	for _, baseline := range baselines {
		dir := filepath.Dir(baseline)
		for _, problem := range incompatibilities(txtar.Parse(testenv.Read(t, dir, "api.txt")), current) {
			t.Errorf("since release %s: %s", filepath.Base(dir), problem)
		}
	}
	if t.Failed() {
		t.Log("Do not edit the baseline. Restore what was released; after a rename, keep the old name as a deprecated alias.")
	}
}

// incompatibilities compares released packages, each given as one Go file that is named
// by its import path, with the current ones.
func incompatibilities(released *txtar.Archive, current types.Importer) (problems []string) {
	if len(released.Files) == 0 {
		return []string{"the baseline has no package"}
	}
	for _, file := range released.Files {
		now, err := current.Import(file.Name)
		if err != nil {
			problems = append(problems, fmt.Sprintf("%s: removed (%v)", file.Name, err))
			continue
		}
		// apidiff follows an alias only within one package. So the released package imports
		// the current ones, in which the old name of a type leads to the renamed type.
		old, err := typeCheck(file, current)
		if err != nil {
			problems = append(problems, fmt.Sprintf("%s: its released declarations no longer compile: %v", file.Name, err))
			continue
		}
		for _, change := range apidiff.Changes(old, now).Changes {
			if !change.Compatible {
				problems = append(problems, file.Name+": "+change.Message)
			}
		}
	}
	return problems
}

func typeCheck(file txtar.File, imports types.Importer) (*types.Package, error) {
	positions := token.NewFileSet()
	syntax, err := parser.ParseFile(positions, file.Name, file.Data, 0)
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: imports, IgnoreFuncBodies: true}
	return config.Check(file.Name, positions, []*ast.File{syntax}, nil)
}

// compile returns the import paths of the public packages of the module in dir, and
// an importer for them and for their dependencies.
func compile(t *testing.T, dir string) (public []string, _ types.Importer) {
	t.Helper()
	for path := range strings.FieldsSeq(run(t, dir, "go", "list", "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...")) {
		if !slices.Contains(strings.Split(path, "/"), "internal") {
			public = append(public, path)
		}
	}
	exportFiles := map[string]string{}
	args := append([]string{"list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Export}}\t{{.Dir}}"}, public...)
	for line := range strings.SplitSeq(run(t, dir, "go", args...), "\n") {
		fields := strings.Split(line, "\t")
		exportFiles[fields[0]] = fields[1]
		// go test does not see what go list reads. Without this, it would reuse an old result after an edit.
		if _, err := os.ReadDir(fields[2]); err != nil {
			t.Fatal(err)
		}
	}
	return public, importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		if exportFiles[path] == "" {
			return nil, fmt.Errorf("%s is neither a public package nor imported by one", path)
		}
		return os.Open(exportFiles[path])
	})
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...) //nolint:gosec // The arguments are the test's own.
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// packages is an importer of type-checked packages, by import path.
type packages map[string]*types.Package

func (p packages) Import(path string) (*types.Package, error) {
	if p[path] == nil {
		return nil, os.ErrNotExist
	}
	return p[path], nil
}

func packagesOf(t *testing.T, source string) packages {
	t.Helper()
	all := packages{}
	for _, file := range txtar.Parse([]byte(source)).Files {
		pkg, err := typeCheck(file, all)
		if err != nil {
			t.Fatal(err)
		}
		all[file.Name] = pkg
	}
	return all
}

func TestIncompatibleChangesAreFound(t *testing.T) {
	const released = `
-- shop/money --
package money
type Price struct { Cents int; note string }
func (p Price) Add(other Price) Price
type Kind string
const Net Kind = "net"
const Rate, Whole, Mark = 0.05, 2.0, 'x'
type Payer interface { Pay(Price) error }
type List[T any] struct { Items []T; header }
func (l *List[T]) First() T
type header struct { Owner string }
func Parse(text string) (Price, error)
var Zero Price
-- shop/cart --
package cart
import "shop/money"
func Total(prices ...money.Price) money.Price
`
	baseline := describe(t, []string{"shop/money", "shop/cart"}, packagesOf(t, released))
	for name, c := range map[string]struct {
		edits []string // pairs of old and new text
		want  string   // "" if the change is compatible
	}{
		"no change":              {},
		"a new function":         {edits: []string{"var Zero", "func Free() Price\nvar Zero"}},
		"a new private field":    {edits: []string{"note string", "note, other string"}},
		"a rename with an alias": {edits: []string{"var Zero Price", "var Zero Cost\ntype Price = Cost", "Price", "Cost"}},

		"a rename with no alias":      {[]string{"Price", "Cost"}, "Price: removed"},
		"a removed function":          {[]string{"func Parse", "func parse"}, "Parse: removed"},
		"a changed signature":         {[]string{"Parse(text string)", "Parse(text string, strict bool)"}, "Parse: changed from"},
		"a renamed field":             {[]string{"Cents", "Amount"}, "Price.Cents: removed"},
		"a renamed promoted field":    {[]string{"Owner", "User"}, "Owner: removed"},
		"a removed method":            {[]string{"First", "first"}, "First: removed"},
		"a changed constant":          {[]string{`"net"`, `"gross"`}, "Net: value changed"},
		"a new interface method":      {[]string{"Pay(Price) error", "Pay(Price) error; Refund()"}, "Payer.Refund: added"},
		"a type that == now rejects":  {[]string{"note string", "note []string"}, "old is comparable, new is not"},
		"a package that is not there": {[]string{"shop/cart", "shop/basket"}, "shop/cart: removed"},
	} {
		current := packagesOf(t, strings.NewReplacer(c.edits...).Replace(released))
		got := strings.Join(incompatibilities(baseline, current), "\n")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
