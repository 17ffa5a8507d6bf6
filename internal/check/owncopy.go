package check

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

const nodeBin = "node_modules/.bin"

// binFolders are where package managers put a project's programs.
var binFolders = []string{".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts", nodeBin}

// GoToolModules is a glob of the files in which a Go project keeps its tool lines, from the folder of a module.
const GoToolModules = "{*.mod,tools/go.mod,*/tools/go.mod}"

// projectCommand returns argv with the program that is to run on a target. For a preset, the project's own copy wins over PATH.
func (c *Check) projectCommand(ctx context.Context, argv []string, t Target) ([]string, error) {
	name := argv[0]
	if c.entry.Use != "" && filepath.Base(name) == name {
		own, err := ownCopy(ctx, name, t)
		if err != nil || own != "" {
			return append([]string{own}, argv[1:]...), err
		}
	}
	return append([]string{t.Redirect.program(name, t.Dir)}, argv[1:]...), nil
}

// ownCopy returns the project's copy of a program, or "" if it has none. The nearest one wins, up to the top of the
// repository. It is the working tree's, so that old code gets today's tool. The exception is a node_modules that was
// made for a temporary checkout: the checkout's code imports from there, and must get the copy that runs it.
func ownCopy(ctx context.Context, name string, t Target) (string, error) {
	dir := t.Dir
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	today := t.Redirect.original(dir)
	for range strings.Count(t.Prefix, "/") + 1 {
		candidates := []string{filepath.Join(dir, nodeBin, name)}
		for _, bin := range binFolders {
			candidates = append(candidates, filepath.Join(today, bin, name))
		}
		for _, candidate := range candidates {
			if found, err := exec.LookPath(candidate); err == nil {
				return found, nil
			}
		}
		if tool, ok := findGoTool(today, name); ok {
			return tool.build(ctx)
		}
		dir, today = filepath.Dir(dir), filepath.Dir(today)
	}
	return "", nil
}

// original returns the work tree's folder for one in the checkout.
func (r *Redirect) original(dir string) string {
	if r != nil {
		if rest, inside := below(r.to, dir); inside {
			return filepath.Join(r.from, rest)
		}
	}
	return dir
}

// A goTool is a tool line of a Go module.
type goTool struct{ file, pkg string }

func findGoTool(dir, name string) (goTool, bool) {
	files, _ := doublestar.Glob(os.DirFS(dir), GoToolModules, doublestar.WithFilesOnly()) // The pattern is valid.
	for _, file := range files {
		file = filepath.Join(dir, file)
		text, err := readFile(file)
		if err != nil || !bytes.Contains(text, []byte(name)) {
			continue
		}
		mod, err := modfile.Parse(file, text, nil)
		if err != nil { // The go command could not use it either.
			continue
		}
		if i := slices.IndexFunc(mod.Tool, func(tool *modfile.Tool) bool { return programOf(tool.Path) == name }); i >= 0 {
			return goTool{file, mod.Tool[i].Path}, true
		}
	}
	return goTool{}, false
}

// programOf returns the name that the go command gives to a package's program.
func programOf(pkg string) string {
	unversioned, _, _ := module.SplitPathVersion(pkg)
	return path.Base(unversioned)
}

// builtTools has the program of each goTool that this process has built.
var builtTools sync.Map

// build returns the tool's program in Go's build cache. Running that, and not "go tool",
// leaves the tool free to work in a checkout whose go.mod does not name it.
func (tool goTool) build(ctx context.Context) (string, error) {
	if program, ok := builtTools.Load(tool); ok && runnable(program.(string)) {
		return program.(string), nil
	}
	// If it has to link the program first, "go tool -n" prints a temporary path, and removes that.
	for range 2 {
		cmd := exec.CommandContext(ctx, "go", "tool", "-n", tool.pkg) //nolint:gosec // The project names its tools.
		cmd.Dir = filepath.Dir(tool.file)
		if name := filepath.Base(tool.file); name != "go.mod" {
			cmd.Args = slices.Insert(cmd.Args, 2, "-modfile="+name)
			cmd.Env = append(cmd.Environ(), "GOWORK=off") // A workspace refuses -modfile.
		}
		var stdout, stderr bytes.Buffer
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		err := runGroup(cmd)
		switch {
		case ctx.Err() != nil:
			return "", fmt.Errorf("the build of %s was stopped: %w", tool.pkg, context.Cause(ctx))
		case cmd.ProcessState == nil:
			return "", fmt.Errorf("go %w", ErrNoTool)
		case err != nil:
			failed := process{program: "go tool", state: cmd.ProcessState.String(), stderr: stderr.Bytes()}
			return "", fmt.Errorf("%s does not build: %s", tool.pkg, failed.describeExit())
		}
		if program := strings.TrimSpace(stdout.String()); runnable(program) {
			builtTools.Store(tool, program)
			return program, nil
		}
	}
	return "", fmt.Errorf("go tool kept no program for %s; it needs Go 1.24 or later, and its build cache", tool.pkg)
}
