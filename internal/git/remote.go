package git

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// WebAddress returns the likely web address of the origin remote, or "".
func (r Repo) WebAddress(ctx context.Context) string {
	remote, _ := r.line(ctx, "remote", "get-url", "origin") // The repository may have no origin.
	return webAddress(remote)
}

var (
	scpLike  = regexp.MustCompile(`^(?:[^/]+@)?([^/:@]+):/?([^/].*)$`)
	hostName = regexp.MustCompile(`^[\w-]+(\.[\w-]+)+$`)
)

// webAddress keeps only a remote's host and path, so that no password or token is published.
func webAddress(remote string) string {
	if !strings.Contains(remote, "://") {
		remote = scpLike.ReplaceAllString(remote, "ssh://$1/$2")
	}
	u, err := url.Parse(remote)
	// A slash in a password ends the host early, and leaves the rest in the path.
	if err != nil || u.Host == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
		return ""
	}
	web := url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(strings.TrimRight(u.Path, "/"), ".git")}
	switch u.Scheme {
	case "http", "https":
	case "ssh", "git":
		web.Scheme, web.Host = "https", u.Hostname()
		if !hostName.MatchString(web.Host) { // A name with no dot is an SSH alias, or a drive letter.
			return ""
		}
	default:
		return ""
	}
	return web.String()
}

// IsBranchName reports whether a branch may have this name.
func (r Repo) IsBranchName(ctx context.Context, name string) bool {
	// It prints the name, unless that is a shorthand such as @{-1}.
	printed, err := r.line(ctx, "check-ref-format", "--branch", name)
	return err == nil && printed == name && name != "@"
}

// RemoteTip returns the remote's branch that HEAD follows: its upstream, or else
// the one that shares its first commit.
func (r Repo) RemoteTip(ctx context.Context) (string, error) {
	if upstream, _ := r.line(ctx, "rev-parse", "--symbolic-full-name", "@{upstream}"); strings.HasPrefix(upstream, "refs/remotes/") {
		return upstream, nil
	}
	first, err := r.line(ctx, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
	if err != nil {
		return "", err
	}
	out, err := r.output(ctx, "for-each-ref", "--format=%(if)%(symref)%(then)%(else)%(refname)%(end)", "--contains", first, "refs/remotes")
	refs := strings.Fields(out)
	if own := "refs/remotes/origin/" + r.Branch(ctx); slices.Contains(refs, own) {
		return own, nil
	} else if len(refs) != 1 {
		return "", errors.Join(err, errors.New("git cannot tell which remote branch it follows; push it, and set its upstream"))
	}
	return refs[0], nil
}
