//go:build unix

package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/testenv"
)

func (w workTree) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// expectInCopy edits a file in a copy, and runs a script there.
func (w workTree) expectInCopy(past *source.Past, script, file, content, want string) {
	w.Helper()
	c := w.check(saying(script))
	copied, err := past.Copy(w.Context(), c)
	w.must(err)
	w.must(copied.Put(file, []byte(content)))
	if got := c.Run(w.Context(), copied.Target()); len(got.Findings) != 1 || got.Findings[0].Title != want {
		w.Errorf("a copy gave %+v, want the title %q", got, want)
	}
}

func TestSearchPathsLeadToTheCheckout(t *testing.T) {
	w := newWorkTree(t)
	w.write("bin/own", "#!/bin/sh\necho '{\"findings\": [{\"title\": \"old\"}]}'", "deps/tool", "#!/bin/sh\nexec own")
	w.exec("chmod", "+x", "bin/own", "deps/tool")
	old := w.commit(".gitignore", "deps", "lib/x", "old", "deps/x", "dep")
	w.commit("bin/own", "#!/bin/sh\nexit 3", "lib/x", "new")
	link := filepath.Join(t.TempDir(), "link")
	w.must(os.Symlink(w.dir, link))
	t.Setenv("PATH", w.path("bin")+":"+w.path("deps")+":"+os.Getenv("PATH"))
	t.Setenv("NODE_PATH", link+"/lib:"+w.path("deps"))

	const script = `IFS=:; for dir in $NODE_PATH; do cat "$dir/x"; done`
	past := w.past(".")
	w.expect(past, source.Trial{Version: old}, w.check(saying(script)), "olddep")
	w.expectInCopy(past, script, "lib/x", "edited", "editeddep")
	for _, program := range []string{"own", "tool", "deps/tool"} {
		config := saying("")
		config.Run = []string{program}
		w.expect(past, source.Trial{Version: old}, w.check(config), "old")
	}

	w.must(os.RemoveAll(w.path(".git")))
	w.expectInCopy(w.past("."), script, "lib/x", "edited", "editeddep")
}

// importHook finds one package in a fixed folder, as the hooks of build tools do.
const importHook = `import sys, importlib.util
class Finder:
    def find_spec(self, name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, %q)
sys.meta_path.append(Finder())
`

func TestPythonImportsTheCheckoutOfAnEditableProject(t *testing.T) {
	python := testenv.Program(t, "python3")
	for name, install := range map[string]func(w workTree, site string){
		"a .pth file": func(w workTree, site string) { testenv.Write(w, site+"/shop.pth", w.path("src")) },
		"an import hook": func(w workTree, site string) {
			testenv.Write(w, site+"/shop.pth", "import shop_hook")
			testenv.Write(w, site+"/shop_hook.py", fmt.Sprintf(importHook, w.path("src/shop/__init__.py")))
		},
		"a link":     func(w workTree, site string) { w.must(os.Symlink(w.path("src/shop"), site+"/shop")) },
		"PYTHONPATH": func(w workTree, _ string) { w.Setenv("PYTHONPATH", w.path("src")) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkTree(t)
			before := w.commit(".gitignore", ".venv\nbuilt.py\n__pycache__", "svc/README", "")
			old := w.commit("src/shop/__init__.py", "", "src/shop/price.py", "X = 'old'")
			w.commit("src/shop/price.py", "X = 'new'", "src/shop/later.py", "X = 'later'", "src/shop/built.py", "X = 'built'")
			w.exec(python, "-m", "venv", "--without-pip", ".venv")
			site := w.exec(w.path(".venv/bin/python"), "-c", "import site; print(site.getsitepackages()[0])")
			testenv.Write(t, site+"/dependency.py", "X = 'dependency'")
			install(w, site)
			t.Setenv("PATH", w.path(".venv/bin")+":"+os.Getenv("PATH"))

			const script = `python -c 'import importlib
for name in "shop.price", "shop.later", "shop.built", "dependency":
    try: print(importlib.import_module(name).X)
    except ImportError: pass'`
			c, past := w.check(saying(script)), w.past(".")
			w.expect(past, source.Trial{Version: old}, c, "old built dependency")
			w.expect(past, source.Trial{Version: old, Replaced: map[string]string{"src/shop/price.py": "X = 'try'"}}, c, "try built dependency")
			w.expect(past, source.Trial{Version: before}, c, "dependency")
			w.expectInCopy(past, script, "src/shop/price.py", "X = 'copy'", "copy later built dependency")
			w.expect(w.past("svc"), source.Trial{Version: old}, c, "old built dependency")
		})
	}
}

func TestPythonStillRunsItsOwnSitecustomize(t *testing.T) {
	testenv.Program(t, "python3")
	w := newWorkTree(t)
	version := w.commit("a.py", "")
	t.Setenv("PYTHONPATH", testenv.Dir(t, map[string]string{"sitecustomize.py": "print('mine')"}))
	w.expect(w.past("."), source.Trial{Version: version}, w.check(saying("python3 a.py 2>&1")), "mine")
}
