package serve

import (
	"net"
	"net/http"
	"net/url"
	"strings"
)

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
