// Package serve serves a built site over HTTP, and makes open pages reload after
// each build. It reads only the site's folder, the times and sizes of a build's
// inputs, and git's status.
package serve

import (
	"bytes"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"html/template"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

var (
	//go:embed reload.js
	reloadScript []byte
	//go:embed templates.html
	templatesText string

	templates = template.Must(template.New("").Parse(templatesText))
)

// A Failure is why the latest build wrote nothing.
type Failure struct {
	Summary string
	Details []string
}

// Shown returns the details that fit on a page.
func (f *Failure) Shown() []string { return f.Details[:min(len(f.Details), 100)] }

// More returns how many details are not shown.
func (f *Failure) More() int { return len(f.Details) - len(f.Shown()) }

// A buildResult says how a build ended.
type buildResult struct {
	ID      string // a page with a different id is out of date
	Failure *Failure
}

// A Server serves the site in one folder.
type Server struct {
	dir    string
	latest atomic.Pointer[buildResult]
}

// New returns a server of the site in dir.
func New(dir string) *Server {
	s := &Server{dir: dir}
	s.Show(nil)
	return s
}

// Show makes open pages reload. If failure is not nil, they show it at the top.
func (s *Server) Show(failure *Failure) { s.latest.Store(&buildResult{rand.Text(), failure}) }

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
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin") // Otherwise any site could load the data scripts.
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "The site can only be read.", http.StatusMethodNotAllowed)
		return
	}
	// Read the build id first, so that a page is never older than the id that it carries.
	latest := s.latest.Load()
	name := strings.TrimPrefix(r.URL.Path, "/")
	if strings.HasSuffix(r.URL.Path, "/") {
		name += "index.html"
	}
	content, err := s.read(name, latest)
	switch {
	case err != nil && path.Ext(name) == ".html":
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusNotFound)
		_ = templates.ExecuteTemplate(w, "missing", latest) // It fails only if the browser has disconnected.
	case err != nil && s.hasSiteIn(name, latest):
		w.Header().Set("Location", "./"+url.PathEscape(path.Base(name))+"/")
		w.WriteHeader(http.StatusFound)
	case err != nil:
		http.NotFound(w, r)
	default:
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	}
}

// hasSiteIn reports whether a folder is that of a portfolio's project.
func (s *Server) hasSiteIn(folder string, latest *buildResult) bool {
	_, err := s.read(folder+"/index.html", latest)
	return err == nil
}

func (s *Server) read(name string, latest *buildResult) ([]byte, error) {
	switch {
	case name == ".rota/build":
		return []byte(latest.ID), nil
	case name == ".rota/reload.js":
		return reloadScript, nil
	case strings.Contains("/"+name, "/."):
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
	return addLiveReload(content, latest)
}

// addLiveReload adds to a page the script that reloads it, permission for that script
// to call this server, and the latest failure. The file on disk is not changed.
func addLiveReload(page []byte, latest *buildResult) ([]byte, error) {
	var added bytes.Buffer
	if err := templates.ExecuteTemplate(&added, "live", latest); err != nil {
		return nil, err
	}
	insertBefore := func(mark, text string) { page = bytes.Replace(page, []byte(mark), []byte(text+mark), 1) }
	insertBefore("default-src 'none'", "connect-src 'self'; ")
	insertBefore("</header>", added.String())
	return page, nil
}

// Address returns what to listen on for --addr. A port with no host means
// loopback here, although to Go it would mean every interface.
func Address(addr string) string {
	if strings.HasPrefix(addr, ":") {
		return "127.0.0.1" + addr
	} else if !strings.Contains(addr, ":") && strings.Trim(addr, "0123456789") == "" {
		return "127.0.0.1:" + addr
	}
	return addr
}

// Loopback reports whether only this machine can reach an address.
func Loopback(addr net.Addr) bool {
	tcp, ok := addr.(*net.TCPAddr)
	return ok && tcp.IP.IsLoopback()
}

// localOnly refuses a request whose host is not localhost or a loopback address. Otherwise a
// web site could point its own name at 127.0.0.1, and read the findings.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host := (&url.URL{Host: r.Host}).Hostname(); !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() {
			http.Error(w, "Open this site as localhost or 127.0.0.1.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
