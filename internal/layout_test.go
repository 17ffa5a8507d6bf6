// These tests hold the code to the layout that docs/architecture.md describes.
package internal_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

const module = "github.com/rota/rota/"

var positions = token.NewFileSet()

// sources parses the code, without tests, of some folders and those below them.
func sources(t *testing.T, dirs string) map[string]*ast.File {
	t.Helper()
	files := map[string]*ast.File{}
	for dir := range strings.FieldsSeq(dirs) {
		for name, text := range testenv.Files(t, testenv.Root(t, dir)) {
			if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(positions, dir+"/"+name, text, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			files[dir+"/"+name] = file
		}
	}
	return files
}

const product = "cmd generator internal rules"

func importsOf(file *ast.File) (paths []string) {
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		paths = append(paths, strings.TrimPrefix(imported, module))
	}
	return paths
}

// uses returns each package.Name in a file.
func uses(file *ast.File) (names []string) {
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if pkg, ok := selector.X.(*ast.Ident); ok {
				names = append(names, pkg.Name+"."+selector.Sel.Name)
			}
		}
	}
	return names
}

func TestImportsGoOneWay(t *testing.T) {
	direct := map[string][]string{}
	for name, file := range sources(t, product) {
		direct[path.Dir(name)] = append(direct[path.Dir(name)], importsOf(file)...)
	}
	const (
		work     = "os os/exec net net/http internal/disk generator generator/workspace"
		optional = "internal/prove internal/governance"
	)
	// Not even by way of another of rota's packages.
	for from, banned := range map[string]string{
		"rules": work, "rules/audit": work, "internal/format": work, "internal/policy": work, "internal/status": work,
		"internal/report": work, "internal/show": work,
		"internal/review": optional + " internal/show", "internal/store": optional + " internal/review",
		"internal/settle": optional + " internal/store", "internal/track": optional + " internal/store",
		"generator":           "os/exec generator/workspace internal/store",
		"generator/workspace": "os/exec generator rules/audit internal/disk",
	} {
		reached := slices.Clone(direct[from])
		if len(reached) == 0 {
			t.Errorf("there is no package %s", from)
		}
		for i := 0; i < len(reached); i++ {
			if slices.Contains(strings.Fields(banned), reached[i]) {
				t.Errorf("%s depends on %s", from, reached[i])
			}
			reached = append(reached, slices.DeleteFunc(slices.Clone(direct[reached[i]]), func(p string) bool { return slices.Contains(reached, p) })...)
		}
	}
	for imported, only := range map[string]string{
		"internal/cli": "cmd/rota", "github.com/spf13/cobra": "internal/cli", "golang.org/x/term": "internal/cli",
	} {
		for from, all := range direct {
			if from != only && slices.Contains(all, imported) {
				t.Errorf("%s imports %s, which is for %s alone", from, imported, only)
			}
		}
	}
}

func TestRulesTouchNothing(t *testing.T) {
	impure := strings.Fields(`time.Now time.Since time.Until time.Local time.Sleep time.LoadLocation fmt.Print fmt.Printf fmt.Println
		ssh.Dial ssh.NewClient doublestar.Glob doublestar.FilepathGlob rand.Int rand.IntN`)
	for name, file := range sources(t, "rules internal/format internal/policy internal/status internal/show") {
		for _, used := range uses(file) {
			if slices.Contains(impure, used) {
				t.Errorf("%s uses %s", name, used)
			}
		}
	}
}

func TestNoHeaderHidesASideEffect(t *testing.T) {
	for _, file := range sources(t, product+" scripts") {
		for node := range ast.Preorder(file) {
			var first ast.Stmt
			switch node := node.(type) {
			case *ast.IfStmt:
				first = node.Init
			case *ast.SwitchStmt:
				first = node.Init
			}
			if first != nil && !declaresOrSetsErr(first) {
				t.Errorf("%s: give this statement a line of its own", positions.Position(first.Pos()))
			}
		}
	}
}

func declaresOrSetsErr(statement ast.Stmt) bool {
	assign, ok := statement.(*ast.AssignStmt)
	return ok && (assign.Tok == token.DEFINE || len(assign.Rhs) == 1 && types.ExprString(assign.Lhs[len(assign.Lhs)-1]) == "err")
}

func TestOnlyTheCommandLineKnowsTheClockTheEnvironmentAndTheTerminal(t *testing.T) {
	own := strings.Fields("time.Now time.Since os.Getenv os.LookupEnv os.Stdin os.Stdout os.Stderr os.Exit")
	for name, file := range sources(t, product) {
		for _, used := range uses(file) {
			if slices.Contains(own, used) && !strings.HasPrefix(name, "internal/cli/") && !strings.HasPrefix(name, "internal/testenv/") {
				t.Errorf("%s uses %s", name, used)
			}
		}
	}
}
