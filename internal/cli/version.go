package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/static"
)

// release is set by "make dist". Other builds have the version that Go gives them.
var release string

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print rota's version, and what it was built with",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			version, charts := release, "without ECharts"
			if info, ok := debug.ReadBuildInfo(); ok {
				version = cmp.Or(version, info.Main.Version)
			}
			if echarts, err := static.FS.ReadFile("assets/echarts/VERSION"); err == nil {
				charts = "ECharts " + strings.TrimSpace(string(echarts))
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "rota %s (%s/%s, %s, %s)\n",
				cmp.Or(version, "(devel)"), runtime.GOOS, runtime.GOARCH, runtime.Version(), charts)
			return err
		},
	}
}
