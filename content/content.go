// Package content holds the pages that explain a site to its readers.
package content

import "embed"

// FS holds the Markdown files.
//
//go:embed *.md
var FS embed.FS
