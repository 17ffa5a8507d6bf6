package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/marks"
)

// A setup is what has come of a check's setup command in the checkout, by digests of the project's manifests.
type setup struct {
	ready  string // the one for which it last worked; "" if it has not run, or has failed since
	failed map[string]error
}

// setUp runs a check's setup in the checkout, unless it has worked there, or has failed with the same
// manifests. If exact is true, it must have worked with the same manifests too.
func (p *Past) setUp(ctx context.Context, c *check.Check, files *Copy, exact bool) error {
	if p.isSetUp(c) && (!exact || !c.NeedsSetup()) {
		return nil
	}
	if p.setups[c.Name] == nil {
		p.setups[c.Name] = &setup{failed: map[string]error{}}
	}
	s, manifests := p.setups[c.Name], files.manifests(c)
	if s.ready == manifests || s.failed[manifests] != nil {
		return s.failed[manifests]
	}
	if s.ready != "" {
		p.versions = check.Versions{} // It may install another version of the tool.
	}
	if err := errors.Join(c.Setup(ctx, files.Target()), p.checkout.Keep(ctx)); err != nil {
		s.ready, s.failed[manifests] = "", err
		return err
	}
	s.ready = manifests
	return nil
}

func (p *Past) isSetUp(c *check.Check) bool {
	return !c.NeedsSetup() || p.setups[c.Name] != nil && p.setups[c.Name].ready != ""
}

// manifests returns a digest of the files that a check's setup depends on.
func (c *Copy) manifests(of *check.Check) string {
	var parts []string
	for _, file := range c.Tree {
		if of.IsManifest(file) {
			text, _ := os.ReadFile(filepath.Join(c.Dir, file)) // If it cannot be read, the setup will say so.
			parts = append(parts, file, marks.Hash(string(text)))
		}
	}
	return marks.Hash(parts...)
}
