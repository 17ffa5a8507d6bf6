package serve_test

import (
	"net"
	"testing"

	"github.com/rota/rota/internal/serve"
)

func TestAddressIsLoopbackUnlessAHostIsGiven(t *testing.T) {
	for addr, want := range map[string]bool{"": true, "8080": true, ":8080": true, "[::1]:80": true, "0.0.0.0:80": false, "[::]:80": false} {
		host, _, err := net.SplitHostPort(serve.Address(addr))
		if got := serve.Loopback(&net.TCPAddr{IP: net.ParseIP(host)}); err != nil || got != want {
			t.Errorf("%q: loopback is %v, %v", addr, got, err)
		}
	}
}
