package check

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rota/rota/internal/report"
)

// A testFinder finds the file that defines a test. Runners seldom say, but most name a test after its file.
type testFinder struct {
	*locator
	classes  map[string]string            // from a class to the end of its file's path, or ""
	byStem   map[string][]string          // source files, by the last word of their name; built on first use
	modules  map[string]string            // from the path of a Go module to its folder; built on first use
	packages map[string]map[string]string // by folder, the file of each function in its Go tests
}

func newTestFinder(l *locator) *testFinder {
	return &testFinder{locator: l, classes: map[string]string{}, packages: map[string]map[string]string{}}
}

var (
	sourceFile     = regexp.MustCompile(`\.(?:py|java|kt|scala|groovy|clj|cs|fs|vb|php|rb|[cm]?[jt]sx?|swift|dart|exs|rs|cc|cpp|cxx)$`)
	testFile       = regexp.MustCompile(`(?:^|[/_.-])(?i:tests?|specs?)[/_.-]|(?:^|/)Test[^/]*$|(?:Tests?|Spec|IT)[./]`)
	pathAsName     = regexp.MustCompile(`^\S+\.[A-Za-z]\w*$`)
	goFunctionName = regexp.MustCompile(`^(?:Test|Example|Fuzz|Benchmark)[^/\s]*`)
	goFunction     = regexp.MustCompile(`(?m)^func (\pL[\pL\pN_]*)\(`)
	goModule       = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
)

// find returns where a test is defined, by its name or else by its traceback.
func (f *testFinder) find(t report.Test, traceback []report.Place) location {
	if at := f.byName(t); at.relation != unknown {
		return at
	}
	var first location
	for _, place := range traceback {
		at := f.tracked(place)
		if !testFile.MatchString(at.path) {
			continue
		}
		if at.relation != outside { // The other frames may be in helpers that scopes share.
			return at
		}
		first = cmp.Or(first, at)
	}
	return first
}

func (f *testFinder) byName(t report.Test) location {
	if at := f.inGoPackage(t); at.found() {
		return at
	}
	for _, name := range f.spellings(t) {
		if at := f.tracked(report.Place{Path: name}); at.relation != unknown {
			return at
		}
	}
	return location{}
}

// tracked finds a file of the tree. Any other, such as a compiled test, is in no scope, so its tests would be lost.
func (f *testFinder) tracked(place report.Place) location {
	at := f.locator.find(place)
	if !contains(f.Tree, at.path) {
		return location{}
	}
	return at
}

// places returns the path that each test's names suggest first.
func (f *testFinder) places(attempts []report.Attempt) (places []report.Place) {
	for _, a := range attempts {
		if names := f.spellings(a.Test); len(names) > 0 {
			places = append(places, report.Place{Path: names[0]})
		}
	}
	return places
}

// spellings returns the paths that a test's names suggest, most likely first.
func (f *testFinder) spellings(t report.Test) []string {
	// A module that could not be loaded is listed as a name with no class.
	names := slices.Concat([]string{cmp.Or(t.Class, t.Name)}, strings.Split(t.Suite, "\n"))
	paths := []string{t.File}
	for _, name := range names {
		if pathAsName.MatchString(name) && (strings.ContainsAny(name, `/\`) || sourceFile.MatchString(name) && testFile.MatchString(name)) {
			paths = append(paths, name)
		}
	}
	paths = append(paths, f.classFile(names[0]))
	return filter(paths, func(name string) bool { return name != "" })
}

var classSeparators = strings.NewReplacer("::", ".", `\`, ".", "$", ".", "+", ".")

// classFile returns how the path of a class's file ends, such as com/acme/CartTest.java, or "".
func (f *testFinder) classFile(class string) string {
	name, ok := f.classes[class]
	if !ok {
		name = f.searchClass(strings.Split(classSeparators.Replace(class), "."))
		f.classes[class] = name
	}
	return name
}

// searchClass drops words from the end, which are classes inside the file, and
// then from the start, since the folders of some languages do not follow their namespaces.
func (f *testFinder) searchClass(words []string) string {
	for first := range words {
		for last := len(words) - 1; last >= first; last-- {
			dotted, isClass := strings.Join(words[first:last+1], "."), capitalized(words[last])
			for _, file := range f.named(words[last]) {
				name, ok := spelledAs(file, dotted)
				// One word may as well name the code under test, and a module's name says nothing without its package.
				if ok && (first == 0 && last > 0 || testFile.MatchString(file) && (first == 0 || isClass || name == file)) {
					return name
				}
			}
			if !isClass {
				break
			}
		}
	}
	return ""
}

func capitalized(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// spelledAs returns the end of a file's path that a dotted name stands for, if there is one.
func spelledAs(file, dotted string) (string, bool) {
	stem := strings.TrimSuffix(file, path.Ext(file))
	if !strings.HasSuffix("."+strings.ReplaceAll(stem, "/", "."), "."+dotted) {
		return "", false
	}
	return file[strings.LastIndexByte(stem[:len(stem)-len(dotted)], '/')+1:], true
}

func (f *testFinder) named(word string) []string {
	if f.byStem == nil {
		f.byStem = map[string][]string{}
		for _, file := range f.Tree {
			if ext := path.Ext(file); sourceFile.MatchString(ext) {
				stem := strings.TrimSuffix(file, ext)
				last := stem[strings.LastIndexAny(stem, "./")+1:]
				f.byStem[last] = append(f.byStem[last], file)
			}
		}
	}
	return f.byStem[word]
}

// inGoPackage finds a Go test from its package, which is its class or its suite.
func (f *testFinder) inGoPackage(t report.Test) location {
	function := goFunctionName.FindString(t.Name)
	if function == "" {
		return location{}
	}
	for _, dir := range slices.Concat(f.goFolders(t.Class), f.goFolders(t.Suite)) {
		functions := f.goFunctions(dir)
		if file := functions[function]; file != "" {
			return f.file(file)
		}
		if len(functions) == 0 {
			continue
		}
		// No file defines it, as when the package does not compile, but the folder says whose it is.
		for _, file := range functions {
			if f.file(file).relation == inside {
				return location{relation: inside}
			}
		}
		return location{relation: outside}
	}
	return location{}
}

// goFolders returns the folders that an import path may mean, most likely first.
func (f *testFinder) goFolders(pkg string) []string {
	if f.modules == nil {
		f.modules = map[string]string{}
		for _, file := range filter(f.Tree, func(file string) bool { return path.Base(file) == "go.mod" }) {
			if m := goModule.FindSubmatch(f.text(file)); m != nil {
				f.modules[string(m[1])] = cmp.Or(f.modules[string(m[1])], path.Dir(file))
			}
		}
	}
	for module := pkg; module != ""; module = module[:max(strings.LastIndexByte(module, '/'), 0)] {
		if dir, ok := f.modules[module]; ok {
			return []string{path.Join(dir, pkg[len(module):])}
		}
	}
	if !strings.Contains(pkg, "/") {
		return nil
	}
	return suffixes(pkg)
}

// text returns a file's content. One that cannot be read defines nothing.
func (f *testFinder) text(file string) []byte {
	name := filepath.Join(f.Dir, file)
	if !isFile(name) {
		return nil
	}
	text, _ := readFile(name)
	return text
}

func (f *testFinder) goFunctions(dir string) map[string]string {
	functions, ok := f.packages[dir]
	if ok {
		return functions
	}
	functions = map[string]string{}
	for _, file := range filesBelow(f.Tree, dir) {
		if path.Dir(file) != dir || !strings.HasSuffix(file, "_test.go") {
			continue
		}
		functions[""] = file // so that a package with tests is never empty
		for _, m := range goFunction.FindAllSubmatch(f.text(file), -1) {
			functions[string(m[1])] = file
		}
	}
	f.packages[dir] = functions
	return functions
}
