package rules_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

const module = "github.com/rota/rota/"

// sources parses the code, tests aside, of a folder and those below it.
func sources(t *testing.T, dir string) map[string]*ast.File {
	t.Helper()
	files := map[string]*ast.File{}
	for path, text := range testenv.Files(t, testenv.Root(t, dir)) {
		if filepath.Ext(path) == ".go" && !strings.HasSuffix(path, "_test.go") {
			file, err := parser.ParseFile(token.NewFileSet(), path, text, 0)
			if err != nil {
				t.Fatal(err)
			}
			files[dir+"/"+path] = file
		}
	}
	if len(files) == 0 {
		t.Fatal("no code in", dir)
	}
	return files
}

func importsOf(file *ast.File) (paths []string) {
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		paths = append(paths, path)
	}
	return paths
}

func TestRulesTouchNothing(t *testing.T) {
	pure := strings.Fields(`cmp crypto/sha256 encoding/hex errors fmt hash iter maps math math/big net/url path slices sort strconv strings sync time unicode unicode/utf8
		github.com/hiddeco/sshsig golang.org/x/crypto/ssh
		github.com/bmatcuk/doublestar/v4 github.com/go-json-experiment/json github.com/go-json-experiment/json/jsontext ` + module + "rules " + module + "internal/format " + module + "internal/policy")
	impure := strings.Fields("time.Now time.Since time.Until time.Local time.Sleep time.LoadLocation fmt.Print fmt.Printf fmt.Println ssh.Dial ssh.NewClient doublestar.Glob doublestar.FilepathGlob")
	for path, file := range sources(t, "rules") {
		for _, imported := range importsOf(file) {
			if !slices.Contains(pure, imported) {
				t.Errorf("%s imports %s, which is not known to be pure", path, imported)
			}
		}
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.SelectorExpr); ok {
				if pkg, ok := call.X.(*ast.Ident); ok && slices.Contains(impure, pkg.Name+"."+call.Sel.Name) {
					t.Errorf("%s uses %s.%s", path, pkg.Name, call.Sel.Name)
				}
			}
		}
	}
}

func TestImportsGoOneWay(t *testing.T) {
	const reader = "generator/workspace"
	for path, file := range sources(t, "generator") {
		for _, imported := range importsOf(file) {
			own, ours := strings.CutPrefix(imported, module)
			inReader, ofReader := strings.HasPrefix(path, reader), strings.HasPrefix(own, reader)
			if imported == "os/exec" || ours && (inReader && !ofReader && own != "rules" && !strings.HasPrefix(own, "internal/format") || !inReader && ofReader) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	}
}
