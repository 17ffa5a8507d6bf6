package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// installCopy installs today's packages in a copy of the work tree, and returns its top and its node_modules.
// It installs nothing for a tool that the work tree takes from PATH: with other packages, the two would disagree.
func (c *Check) installCopy(ctx context.Context, t Target) (top string, folders []string, err error) {
	r := t.Redirect
	top = filepath.Join(r.hook, "work-tree")
	today := Target{Dir: filepath.Join(r.from, t.Prefix), Prefix: t.Prefix}
	if _, err := exec.LookPath(c.entry.Run[0]); err == nil && !today.in(c.dir).usesPlugAndPlay() {
		return top, nil, nil
	}
	if r.installed == nil {
		if err := r.copyWorkTree(top); err != nil {
			return "", nil, err
		}
		r.installed = map[string]error{}
	}
	if top, err = filepath.EvalSymlinks(top); err != nil {
		return "", nil, err
	}
	copied := Target{Dir: filepath.Join(top, t.Prefix), Prefix: t.Prefix}
	copied.Tree, _ = walkPackages(copied.Dir)
	roots := []string{c.dir}
	if !c.fixed && len(c.rooting.Roots) > 0 {
		roots = c.newPackageFinder(copied).roots()
	}
	for _, root := range roots {
		project := copied.projectOf(root)
		if _, tried := r.installed[project]; !tried && project != "" {
			r.installed[project] = c.install(ctx, copied, project)
		}
		if err := r.installed[project]; err != nil {
			return "", nil, err
		}
	}
	_, folders = walkPackages(top)
	return top, folders, nil
}

// copyWorkTree copies the files that git does not ignore.
func (r *Redirect) copyWorkTree(to string) error {
	return filepath.WalkDir(r.from, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		rest, _ := below(r.from, name)
		skipped := slices.Contains(r.shared, name) || name == r.hook
		switch {
		case entry.IsDir() && skipped:
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, rest), 0o777)
		case !entry.Type().IsRegular() || skipped && entry.Name() != ".npmrc": // It may say where the packages are.
			return nil
		}
		return copyRegularFile(name, filepath.Join(to, rest))
	})
}

// walkPackages returns the node_modules below a folder, and the files outside them, sorted.
func walkPackages(dir string) (files, folders []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case !entry.IsDir():
			files = append(files, name)
		case entry.Name() == nodeModules:
			folders = append(folders, name)
			return fs.SkipDir
		}
		return nil
	})
	slices.Sort(files)
	return files, folders
}

func (t Target) has(dir, name string) bool { return isFile(t.Path(path.Join(dir, name))) }

// projectOf returns the folder in which the packages of another are installed, or "".
func (t Target) projectOf(dir string) (project string) {
	for _, around := range t.around(dir) {
		if !t.has(around, packageFile) {
			continue
		}
		if project == "" || len(t.members(around)) > 0 {
			project = around
		}
		if !t.isMember(project) {
			break
		}
	}
	return project
}

func (c *Check) install(ctx context.Context, t Target, project string) error {
	installer := *c
	var argv []string
	argv, installer.entry.Env = t.installCommand(project)
	err := installer.prepare(ctx, argv, t.in(project))
	if errors.Is(err, ErrNoTool) {
		return errors.New(argv[0] + ", the project's package manager, was not found; install it")
	}
	return err
}

// installCommand returns the command that installs a project's packages with its own package manager,
// and variables for it. It runs no install script, and keeps to the lock file if there is one.
func (t Target) installCommand(dir string) (argv, env []string) {
	p, _ := t.nodePackage(dir)
	manager, version, _ := strings.Cut(p.Manager, "@")
	yarnLock, _ := readFile(t.Path(path.Join(dir, "yarn.lock")))
	npmLock := t.has(dir, "package-lock.json") || t.has(dir, "npm-shrinkwrap.json")
	berry := t.has(dir, ".yarnrc.yml") || bytes.Contains(yarnLock, []byte("\n__metadata:"))
	switch {
	case manager == "yarn":
		berry = !strings.HasPrefix(version, "1.")
	case manager != "":
	case t.has(dir, "pnpm-lock.yaml") || t.has(dir, "pnpm-workspace.yaml"):
		manager = "pnpm"
	case berry || t.has(dir, "yarn.lock"):
		manager = "yarn"
	}
	switch {
	case manager == "pnpm":
		return []string{"pnpm", "install", "--ignore-scripts", "--no-frozen-lockfile", "--prod=false"}, nil
	case manager == "yarn" && berry: // The map of Plug'n'Play would lead to this copy's code, and not the checkout's.
		env = []string{"YARN_NODE_LINKER=node-modules", "YARN_ENABLE_IMMUTABLE_INSTALLS=0"}
		return []string{"yarn", "install", "--mode=skip-build"}, env
	case manager == "yarn":
		return []string{"yarn", "install", "--ignore-scripts", "--non-interactive", "--production=false"}, nil
	case npmLock:
		return []string{"npm", "ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"}, nil
	}
	return []string{"npm", "install", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"}, nil
}

// usesPlugAndPlay reports whether Yarn has installed the target's packages without a node_modules.
func (t Target) usesPlugAndPlay() bool {
	return slices.ContainsFunc(t.around("."), func(dir string) bool { return t.has(dir, ".pnp.cjs") })
}

// throughYarn returns the command that starts a preset's tool under Plug'n'Play, or nil if it needs no help.
func (c *Check) throughYarn(argv []string, t Target) []string {
	preset := PresetNamed(c.entry.Use)
	hasProgram := func(dir string) bool { return t.has(dir, nodeBin+"/"+argv[0]) }
	if !preset.Packages || argv[0] != preset.Run[0] || !t.usesPlugAndPlay() || slices.ContainsFunc(t.around("."), hasProgram) {
		return nil
	}
	p, _ := t.nodePackage(".")
	if name := cmp.Or(preset.Package, argv[0]); p.Dependencies[name] == "" && p.DevDependencies[name] == "" && t.isMember(".") {
		return slices.Concat([]string{"yarn", "run", "--top-level", "--binaries-only"}, argv)
	}
	return slices.Concat([]string{"yarn", "run", "--binaries-only"}, argv)
}
