package export

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/manifest"
	"github.com/rota/rota/internal/pending"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
)

// withhold keeps a file from being copied as it is.
func (x *exporter) withhold(name string) {
	x.handled[name], x.withheld[x.resolve(name)] = true, true
}

func (x *exporter) leaveOut(name string, why show.Omission) {
	if name != "" {
		x.withhold(name)
		x.LeftOut[name] = why
	}
}

// resolve returns the path in the workspace that a name leads to, or "" if it leads out.
func (x *exporter) resolve(name string) string {
	if target, inside := relative(x.dir, disk.RealPath(filepath.Join(x.dir, filepath.FromSlash(name)))); inside {
		return target
	}
	return ""
}

// copyFolder copies all in a folder that is not handled yet. A link is replaced by what it leads to,
// so that the export has none. Linked says that a link led to this folder, or to one above it.
func (x *exporter) copyFolder(ctx context.Context, dir string, linked bool) error {
	entries, err := fs.ReadDir(x.root.FS(), dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name, isLink := path.Join(dir, entry.Name()), entry.Type()&fs.ModeSymlink != 0
		if x.handled[name] {
			continue
		}
		target := name
		if linked || isLink {
			target = x.resolve(name)
		}
		info, err := x.root.Stat(name)
		switch {
		case ctx.Err() != nil:
			err = context.Cause(ctx)
		case isLeftover(name), isLeftover(target):
			x.LeftOut[name], err = show.Leftover, nil
		case isLink && (err != nil || info.IsDir() && (linked || contains(target, name))):
			x.LeftOut[name], err = show.BadLink, nil
		case err != nil:
		case contains(store.Aside, target+"/"): // Its runs are as they were stored, with all their titles.
			x.LeftOut[name] = show.KeptAside
		case x.withheld[target]:
			x.LeftOut[name] = show.OtherName
		case info.IsDir() && x.isSite(name):
			x.LeftOut[name] = show.BuiltSite
		case info.IsDir():
			err = x.copyFolder(ctx, name, linked || isLink)
		case info.Mode().IsRegular():
			err = x.copyFile(name, info.Mode().Perm())
		default:
			x.LeftOut[name] = show.SpecialFile
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func contains(dir, name string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") }

func (x *exporter) copyFile(name string, perm fs.FileMode) error {
	f, err := x.root.Open(name)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // It was only read.
	x.Files++
	return x.draft.Copy(name, f, perm)
}

// copyOfRecord matches what editors and merge tools leave beside a run's files, such as
// RR-1.json.orig and .RR-1.json.swp. Like git's own files, they may have titles that must be hidden.
var copyOfRecord = regexp.MustCompile(`(?i)^(runs|evidence)/((\.|~\$)[^/]*\.(json|ya?ml)|[^/]+\.(json|ya?ml)[^/]+)$`)

func isLeftover(name string) bool {
	ofTool := func(part string) bool {
		return part == ".git" || part == pending.Dir || strings.HasPrefix(part, store.DraftPrefix)
	}
	return copyOfRecord.MatchString(name) || slices.ContainsFunc(strings.Split(name, "/"), ofTool)
}

// isSite reports whether rota build wrote a folder. A site can be older than a setting that hides a title.
func (x *exporter) isSite(dir string) bool {
	_, err := x.root.Lstat(path.Join(dir, manifest.Name))
	return err == nil && !workspace.Reads(dir)
}
