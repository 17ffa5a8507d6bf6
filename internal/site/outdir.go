package site

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/rota/rota/generator/workspace"
)

// keepApart refuses an output folder where the site would mix with the records.
func keepApart(dir, out string) error {
	if out == "" {
		return errors.New("--out needs a folder")
	}
	records, site := Resolved(dir), Resolved(out)
	if rel, err := filepath.Rel(site, records); err == nil && filepath.IsLocal(rel) {
		return fmt.Errorf("the output folder %s is or contains the workspace; give --out a folder of its own", out)
	}
	if rel, err := filepath.Rel(records, site); err == nil && workspace.Reads(filepath.ToSlash(rel)) {
		return fmt.Errorf("the output folder %s is among the workspace's records; give --out a folder of its own", out)
	}
	return nil
}

// Resolved returns the absolute path without links, as far as it exists yet.
func Resolved(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolved(parent), filepath.Base(path))
	}
	return path
}
