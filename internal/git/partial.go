package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// promisors returns the remotes from which a partial clone gets the objects that it lacks.
func (r Repo) promisors(ctx context.Context) (remotes []string, err error) {
	out, err := r.output(ctx, "config", "-z", "--type=bool-or-str", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
	if _, none := errors.AsType[*exec.ExitError](err); none {
		return nil, nil
	}
	for record := range records(out) {
		key, value, _ := strings.Cut(record, "\n")
		if key == "extensions.partialclone" {
			remotes = append(remotes, value)
		} else if value == "true" {
			remotes = append(remotes, strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".promisor"))
		}
	}
	return remotes, err
}

// missing returns the ids of the trees and files of a commit or tree that a partial clone lacks.
func (r Repo) missing(ctx context.Context, version string) (ids []string, err error) {
	out, err := r.output(ctx, "rev-list", "--objects", "--no-object-names", "--no-walk", "--missing=print",
		"--end-of-options", version, "--")
	for line := range strings.FieldsSeq(out) {
		if id, ok := strings.CutPrefix(line, "?"); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// fetchObjects are the arguments that fetch the objects named on standard input, and nothing else.
var fetchObjects = []string{
	"-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc",
	"--recurse-submodules=no", "--filter=blob:none", "--stdin", "--",
}

// fetchMissing fetches what a partial clone lacks of a commit or tree, as git does for its own
// checkouts: all the trees at once, and then all the files. It changes no ref.
func (r Repo) fetchMissing(ctx context.Context, remotes []string, version string) error {
	var asked []string
	var failure error
	for {
		ids, err := r.missing(ctx, version)
		if err != nil || len(ids) == 0 {
			return err
		}
		if slices.Equal(ids, asked) {
			return fmt.Errorf("this partial clone lacks its files, and cannot fetch them from %s; "+
				"try again when the remote can be reached: %w", strings.Join(remotes, " or "), failure)
		}
		asked, failure = ids, errors.New("they were not sent")
		for _, remote := range remotes {
			_, err := r.outputWithInput(ctx, strings.Join(ids, "\n")+"\n", slices.Concat(fetchObjects, []string{remote})...)
			if err == nil {
				break
			}
			cause, _, _ := strings.Cut(err.Error(), "\n") // The other lines are general advice.
			failure = errors.New(cause)
		}
	}
}
