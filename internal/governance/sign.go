package governance

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/rules"
)

// A Signer has ssh-keygen sign a record's digest. rota never reads a private key, so
// agents, passphrases and security keys work as they do for git.
type Signer struct {
	// Key is as git's user.signingkey: a file, or the text of a public key whose private
	// half an agent holds.
	Key   string
	Stdin io.Reader // for a passphrase
}

func (signer Signer) sign(ctx context.Context, digest string) (rules.Signature, error) {
	dir, err := os.MkdirTemp("", "rota-sign-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // It holds nothing secret.

	file := signer.Key
	if public := strings.TrimPrefix(signer.Key, "key::"); rules.IsPublicKey(public) {
		file = filepath.Join(dir, "key.pub")
		err = os.WriteFile(file, []byte(public), 0o600)
	}
	// The digest goes in a file, which leaves stdin for a passphrase.
	message := filepath.Join(dir, "digest")
	if err = errors.Join(err, os.WriteFile(message, []byte(digest), 0o600)); err != nil {
		return "", err
	}
	var stderr bytes.Buffer
	//nolint:gosec // An argv, and the key is the user's own choice.
	cmd := exec.CommandContext(ctx, "ssh-keygen", "-Y", "sign", "-n", rules.SignatureNamespace, "-f", file, message)
	cmd.Stdin, cmd.Stderr = signer.Stdin, &stderr
	if err := cmd.Run(); errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("signing needs ssh-keygen; install OpenSSH 8.2 or later")
	} else if err != nil {
		why := escape.Line(strings.TrimSpace(stderr.String()))
		return "", fmt.Errorf("ssh-keygen cannot sign with %q: %s; name an SSH key with --key", signer.Key, why)
	}
	signature, err := os.ReadFile(message + ".sig")
	return rules.Signature(strings.ReplaceAll(string(signature), "\r\n", "\n")), err
}
