package permalink_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/rota/rota/internal/permalink"
)

func TestASlugIsASCIIWordsAndAHash(t *testing.T) {
	for id, words := range map[string]string{
		"repo:src/API v2": "repo-src-api-v2-",
		"page:/":          "page-",
		"../../x_y":       "x-y-",
		"Café\u212a":      "caf-", // The Kelvin sign lowers to k, but is not ASCII.
		"日本":              "",
	} {
		sum := sha256.Sum256([]byte(id))
		if got, want := permalink.Scope(id), fmt.Sprintf("scopes/%s%x.html", words, sum[:3]); got != want {
			t.Errorf("%q: got %s, want %s", id, got, want)
		}
	}
}
