// Package static holds the files that are copied into every site.
package static

import "embed"

// FS holds assets/. ECharts is in assets/echarts/ only if make fetched it
// before the binary was built.
//
//go:embed assets
var FS embed.FS
