// Package builtin holds the checks that need nothing installed. They only read
// files.
package builtin

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/rota/rota/internal/report"
)

// Input is what a check looks at. Paths are slash-separated from Dir, and sorted.
type Input struct {
	Dir       string
	Files     []string
	Tree      []string
	LineTimes func(path string) []time.Time // by line; may be nil
	Now       time.Time
}

// A Check returns the findings in the text of one file.
type Check func(in Input, path string, text []byte) []report.Finding

var checks = map[string]Check{"todos": todos, "links": links}

// Named returns the built-in check with that name, or nil.
func Named(name string) Check { return checks[name] }

// Run applies the check to each text file. If a file cannot be read, the report
// says that the check failed.
func (check Check) Run(ctx context.Context, in Input) (report.Report, error) {
	var found report.Report
	for _, path := range in.Files {
		if ctx.Err() != nil {
			return report.Report{}, context.Cause(ctx)
		}
		text, err := readText(filepath.Join(in.Dir, path))
		if err != nil && found.Failure == "" {
			found.Failure = err.Error()
		}
		found.Findings = append(found.Findings, check(in, path, text)...)
	}
	return found, nil
}

const maxFileBytes = 128 << 20

// readText returns nothing for a binary file, a symbolic link or a submodule.
func readText(path string) ([]byte, error) {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.

	const headBytes = 8000 // git reads as much to decide whether a file is binary
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	if err != nil || bytes.IndexByte(report.Text(head), 0) >= 0 {
		return nil, err
	}
	if info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s is over the %d MiB limit for a text file; exclude it with the check's files key", path, maxFileBytes>>20)
	}
	content := bytes.NewBuffer(head)
	_, err = content.ReadFrom(file)
	return report.Text(content.Bytes()), err
}
