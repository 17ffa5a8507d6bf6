// Package templates holds the site's html/template files.
package templates

import "embed"

// FS holds the layout, the parts that pages share, and a file for each page.
//
//go:embed *.html
var FS embed.FS
