// Package serve shows a built site to a browser, and has its pages reload after
// each build. It reads only the site's folder, and the times and sizes of the
// workspace's files.
package serve

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Failure is why the latest build wrote nothing.
type Failure struct {
	Summary string
	Details []string
}

// An outcome is how the latest build went.
type outcome struct {
	ID      string // a page that has another is out of date
	Failure *Failure
}

// A Server serves the site in one folder.
type Server struct {
	dir    string
	latest atomic.Pointer[outcome]
}

// New returns a server of the site in dir.
func New(dir string) *Server {
	s := &Server{dir: dir}
	s.Show(nil)
	return s
}

// Show has open pages reload, with the failure above them unless it is nil.
func (s *Server) Show(failure *Failure) { s.latest.Store(&outcome{rand.Text(), failure}) }

// Run serves until ctx ends, and calls build whenever the watch sees a change.
func (s *Server) Run(ctx context.Context, listener net.Listener, watch *Watch, build func() *Failure) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second}
	if Loopback(listener.Addr()) {
		server.Handler = localOnly(s)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return server.Serve(listener) })
	group.Go(func() error {
		for watch.wait(ctx) {
			s.Show(build())
		}
		return server.Close()
	})
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin") // or any site could load the data scripts
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "The site can only be read.", http.StatusMethodNotAllowed)
		return
	}
	// The outcome is read before the page, which is then never older than it says.
	latest, name := s.latest.Load(), strings.TrimPrefix(r.URL.Path, "/")
	if name == "" {
		name = "index.html"
	}
	content, err := s.read(name, latest)
	switch {
	case err != nil && path.Ext(name) == ".html":
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusNotFound)
		_ = pieces.ExecuteTemplate(w, "missing", latest) // It fails only if the browser has left.
	case err != nil:
		http.NotFound(w, r)
	default:
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	}
}

func (s *Server) read(name string, latest *outcome) ([]byte, error) {
	switch {
	case name == ".rota/build":
		return []byte(latest.ID), nil
	case name == ".rota/reload.js":
		return reloadScript, nil
	case strings.HasPrefix(name, "."):
		return nil, fs.ErrNotExist
	}
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	content, err := fs.ReadFile(root.FS(), name)
	if err != nil || path.Ext(name) != ".html" {
		return content, err
	}
	return enliven(content, latest)
}
