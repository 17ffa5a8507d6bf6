// Package static holds the files that are copied into every site.
package static

import "embed"

// FS holds assets/, and styles/, whose files a build adds to assets/site.css.
// ECharts is in assets/echarts/ only if make fetched it before the binary was built.
//
//go:embed assets styles
var FS embed.FS
