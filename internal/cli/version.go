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
			_, err := fmt.Fprintln(cmd.OutOrStdout(), versionLine())
			return err
		},
	}
}

func versionLine() string {
	version, charts := release, "without ECharts"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = cmp.Or(version, info.Main.Version)
	}
	if echarts, err := static.FS.ReadFile("assets/echarts/VERSION"); err == nil {
		charts = "ECharts " + strings.TrimSpace(string(echarts))
	}
	return fmt.Sprintf("rota %s (%s/%s, %s, %s)", cmp.Or(version, "(devel)"), runtime.GOOS, runtime.GOARCH, runtime.Version(), charts)
}
