package git

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// WebAddress returns where the origin remote is likely to be browsed, or "".
func (r Repo) WebAddress(ctx context.Context) string {
	remote, _ := r.line(ctx, "remote", "get-url", "origin") // There need not be one.
	return webAddress(remote)
}

var (
	scpLike  = regexp.MustCompile(`^(?:[^/]+@)?([^/:@]+):/?([^/].*)$`)
	hostName = regexp.MustCompile(`^[\w-]+(\.[\w-]+)+$`)
)

// webAddress keeps only a remote's host and path, so no password or token.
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
		// A name with no dot is an alias of SSH's own, or a drive's letter.
		if web.Scheme, web.Host = "https", u.Hostname(); !hostName.MatchString(web.Host) {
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
	spelled, err := r.line(ctx, "check-ref-format", "--branch", name)
	return err == nil && spelled == name && name != "@"
}

// Ignored returns those of the paths, which need not exist, that git would ignore.
func (r Repo) Ignored(ctx context.Context, paths ...string) []string {
	// check-ignore takes paths, but refuses to be told so.
	cmd := r.command(ctx, "--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
	cmd.Stdin = strings.NewReader(strings.Join(paths, "\x00"))
	out, _ := outputOf(cmd) // It exits 1 if there are none.
	return slices.Collect(records(out))
}

// Generated returns those of the files that .gitattributes marks as generated or vendored.
func (r Repo) Generated(ctx context.Context, files []string) (map[string]bool, error) {
	cmd := r.command(ctx, "check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored", "gitlab-generated")
	cmd.Stdin = strings.NewReader(strings.Join(files, "\x00"))
	out, err := outputOf(cmd)
	marked := map[string]bool{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if value := fields[2]; value == "set" || value == "true" {
			marked[fields[0]] = true
		}
	}
	return marked, err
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
