// Package pending describes the folder in which the store prepares a write, so that
// both the store and a reader can tell what a killed command left. It touches nothing.
package pending

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// A group of files is made in Dir, then moved into place one by one. The move of
// Last commits the group. Plan has a [PlanLine] for each of the others.
const (
	Dir  = ".pending"
	Plan = Dir + "/plan"
	Last = Dir + "/last"
)

// PlanLine returns "DIGEST PATH" and a newline.
func PlanLine(path string, content []byte) string {
	return fmt.Sprintf("%x %s\n", sha256.Sum256(content), path)
}

// Leftovers returns the files that a group moved into place, if it was never committed. A
// file that is not byte for byte what the plan says has come from someone else since.
func Leftovers(read func(path string) ([]byte, error)) (paths []string, err error) {
	plan, err := read(Plan)
	if err == nil {
		_, err = read(Last)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(plan)) {
		_, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		if content, err := read(path); err == nil && PlanLine(path, content) == strings.TrimSpace(line)+"\n" {
			paths = append(paths, path)
		}
	}
	return paths, nil
}
