package release_test

import (
	"fmt"
	"go/constant"
	"go/format"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/testenv"
)

// TestWriteBaseline writes testdata/release/NAME for the commit or tag NAME:
//
//	BASELINE=NAME go test -count=1 -run TestWriteBaseline ./internal/release
func TestWriteBaseline(t *testing.T) {
	name := os.Getenv("BASELINE")
	if name == "" {
		t.Skip("set BASELINE to a commit or a tag to write its baseline")
	}
	checkout := t.TempDir()
	if err := git.In(testenv.Root(t)).Export(t.Context(), name, checkout, func(string) bool { return true }); err != nil {
		t.Fatal(err)
	}
	public, compiled := compile(t, checkout)
	api := describe(t, public, compiled)
	if problems := incompatibilities(api, compiled); problems != nil {
		t.Fatalf("the baseline would not match its own release:\n%s", strings.Join(problems, "\n"))
	}
	binary := filepath.Join(t.TempDir(), "rota.exe")
	run(t, checkout, "go", "build", "-buildvcs=false", "-o", binary, "./cmd/rota")

	dir := testenv.Root(t, "testdata", "release", name)
	testenv.Write(t, filepath.Join(dir, "api.txt"), txtar.Format(api))
	testenv.Write(t, filepath.Join(dir, "commands.txt"), listCommands(t, binary))
	for _, name := range listFormats(t, binary) {
		testenv.Write(t, filepath.Join(dir, "schemas", name+".json"), run(t, "", binary, "schema", name)+"\n")
	}
}

// listFormats returns the names that rota schema offers to complete.
func listFormats(t *testing.T, binary string) []string {
	t.Helper()
	names, _, _ := strings.Cut(run(t, "", binary, "__complete", "schema", ""), "\n:")
	return strings.Fields(names)
}

var (
	flagInHelp    = regexp.MustCompile(`(?m)^  (?:(-\w),|   ) (--[\w-]+)`)
	commandInHelp = regexp.MustCompile(`(?m)^  ([a-z][\w-]*) +[A-Z]`)
)

// listCommands returns a line for a command and for each command below it, such as "rota show: --dir -C".
func listCommands(t *testing.T, binary string, command ...string) string {
	t.Helper()
	help := run(t, "", binary, slices.Concat(command, []string{"--help"})...)
	_, usage, _ := strings.Cut(help, "\nUsage:\n")
	list := strings.Join(append([]string{"rota"}, command...), " ") + ":"
	for _, match := range flagInHelp.FindAllStringSubmatch(usage, -1) {
		list += strings.TrimRight(" "+match[2]+" "+match[1], " ")
	}
	list += "\n"
	for _, match := range commandInHelp.FindAllStringSubmatch(usage, -1) {
		if match[1] != "rota" { // That is an example.
			list += listCommands(t, binary, slices.Concat(command, match[1:])...)
		}
	}
	return list
}

// describe returns the exported declarations of packages as Go source, without function bodies.
func describe(t *testing.T, paths []string, compiled types.Importer) *txtar.Archive {
	t.Helper()
	archive := &txtar.Archive{Comment: []byte("The exported Go API of a release. Do not edit; see ../README.md.\n\n")}
	for _, path := range paths {
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		source, err := format.Source([]byte(declarationsOf(pkg)))
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		if strings.Contains(string(source), "/internal/") {
			t.Fatalf("%s exposes a type of an internal package, which a baseline cannot describe", path)
		}
		archive.Files = append(archive.Files, txtar.File{Name: path, Data: append(source, '\n')})
	}
	return archive
}

var (
	identifier = regexp.MustCompile(`\w+`)
	// The compiler gives such names to the results of a function that ranges over an iterator.
	generatedName = regexp.MustCompile(`#rv\d+ `)
)

func declarationsOf(pkg *types.Package) string {
	imports := map[string]bool{}
	qualify := func(other *types.Package) string {
		if other == pkg {
			return ""
		}
		imports[fmt.Sprintf("import %q\n", other.Path())] = true
		return other.Name()
	}
	declarations := map[string]string{}
	var add func(types.Object)
	add = func(object types.Object) {
		if declarations[object.Name()] != "" {
			return
		}
		declarations[object.Name()] = declare(object, qualify)
		// A private type is needed too if a declaration mentions it.
		for _, name := range identifier.FindAllString(declarations[object.Name()], -1) {
			if mentioned, isType := pkg.Scope().Lookup(name).(*types.TypeName); isType {
				add(mentioned)
			}
		}
	}
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			add(object)
		}
	}
	source := append([]string{"package " + pkg.Name() + "\n"}, slices.Sorted(maps.Keys(imports))...)
	for _, name := range slices.Sorted(maps.Keys(declarations)) {
		source = append(source, declarations[name]+"\n")
	}
	return generatedName.ReplaceAllString(strings.Join(source, ""), "_ ")
}

func declare(object types.Object, qualify types.Qualifier) string {
	switch object := object.(type) {
	case *types.Const:
		return declareConstant(object, qualify)
	case *types.TypeName:
		if named, ok := object.Type().(*types.Named); ok && !object.IsAlias() {
			return declareType(named, qualify)
		}
	}
	return types.ObjectString(object, qualify)
}

func declareConstant(c *types.Const, qualify types.Qualifier) string {
	value := c.Val().ExactString()
	if c.Val().Kind() == constant.Float { // Its exact form is a fraction, which must not become an integer division.
		value = "1.0 * " + value
	} else if c.Type() == types.Typ[types.UntypedRune] {
		code, _ := constant.Int64Val(c.Val())
		value = fmt.Sprintf("%q", rune(code)) //nolint:gosec // It is a rune.
	}
	typeName := types.TypeString(c.Type(), qualify)
	if strings.HasPrefix(typeName, "untyped ") {
		typeName = ""
	}
	return fmt.Sprintf("const %s %s = %s", c.Name(), typeName, value)
}

func declareType(named *types.Named, qualify types.Qualifier) string {
	var definition string
	if fields, isStruct := named.Underlying().(*types.Struct); isStruct {
		definition = declareStruct(fields, qualify)
	} else {
		definition = types.TypeString(named.Underlying(), qualify)
	}
	lines := []string{"type " + types.TypeString(named, qualify) + " " + definition}
	for method := range named.Methods() {
		// A private method counts only because an exported interface may require it.
		if !method.Exported() && !inAnInterface(method) {
			continue
		}
		receiver := types.TypeString(method.Signature().Recv().Type(), qualify)
		signature := strings.TrimPrefix(types.TypeString(method.Type(), qualify), "func")
		lines = append(lines, fmt.Sprintf("func (%s) %s%s", receiver, method.Name(), signature))
	}
	slices.Sort(lines[1:])
	return strings.Join(lines, "\n")
}

func inAnInterface(method *types.Func) bool {
	scope := method.Pkg().Scope()
	return slices.ContainsFunc(scope.Names(), func(name string) bool {
		t := scope.Lookup(name).Type()
		required, _, _ := types.LookupFieldOrMethod(t, false, method.Pkg(), method.Name())
		return types.IsInterface(t) && required != nil
	})
}

// declareStruct leaves out private fields. If they keep == from working on the struct, a blank field does the same.
func declareStruct(s *types.Struct, qualify types.Qualifier) string {
	var fields []string
	canCompare := true
	for field := range s.Fields() {
		switch {
		case field.Embedded():
			fields = append(fields, types.TypeString(field.Type(), qualify))
		case field.Exported():
			fields = append(fields, field.Name()+" "+types.TypeString(field.Type(), qualify))
		case !types.Comparable(field.Type()):
			canCompare = false
		}
	}
	if !canCompare {
		fields = append(fields, "_ func()")
	}
	return "struct {\n" + strings.Join(fields, "\n") + "\n}"
}
