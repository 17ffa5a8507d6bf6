package site

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rota/rota/internal/presets"
)

// createHidden creates a folder that git and the project's linters pass over. A folder that
// exists stays as it is: it may be committed, or be the checkout of a branch that is published.
func createHidden(dir string) error {
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return errors.Join(os.MkdirAll(dir, 0o777), Hide(dir))
}

// Hide makes git and the project's linters pass over a folder.
func Hide(dir string) (err error) {
	for name, text := range presets.Hide().Site {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return err
}
