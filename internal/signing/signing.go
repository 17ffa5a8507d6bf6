// Package signing has ssh-keygen sign a record's digest. rota never reads a
// private key, so agents, passphrases and security keys work as they do for git.
package signing

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/rules"
)

// Sign signs with a key that is given as git's user.signingkey is: a file, or the
// text of a public key whose private half an agent holds.
func Sign(ctx context.Context, key, digest string) (rules.Signature, error) {
	dir, err := os.MkdirTemp("", "rota-sign-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // It holds nothing secret.

	file := key
	if public := strings.TrimPrefix(key, "key::"); rules.IsPublicKey(public) {
		file = filepath.Join(dir, "key.pub")
		err = os.WriteFile(file, []byte(public), 0o600)
	}
	// The digest goes in a file, which leaves stdin for a passphrase.
	message := filepath.Join(dir, "digest")
	if err = errors.Join(err, os.WriteFile(message, []byte(digest), 0o600)); err != nil {
		return "", err
	}
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, "ssh-keygen", "-Y", "sign", "-n", rules.SignatureNamespace, "-f", file, message) //nolint:gosec // An argv, and the key is the user's own choice.
	cmd.Stdin, cmd.Stderr = os.Stdin, &said
	if err := cmd.Run(); errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("signing needs ssh-keygen; install OpenSSH 8.2 or later")
	} else if err != nil {
		return "", fmt.Errorf("ssh-keygen cannot sign with %q: %s; name an SSH key with --key", key, escape.Line(strings.TrimSpace(said.String())))
	}
	signature, err := os.ReadFile(message + ".sig")
	return rules.Signature(strings.ReplaceAll(string(signature), "\r\n", "\n")), err
}
