package cli

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/export"
	"github.com/rota/rota/internal/show"
)

func exportCommand(dir *string) *cobra.Command {
	var format show.Format
	cmd := &cobra.Command{
		Use:   "export DIR",
		Short: "Copy the workspace in format 1, for other tools",
		Long: `Export audits the workspace and copies it into DIR, with every run in full and
without the settings that format 1 lacks. An older rota, and other tools of the
original format, can read the copy. No figure, id or pin changes.

DIR must be absent or empty, and outside the workspace. Export says what it dropped,
what it left out, and which records it kept although format 1 lacks them.`,
		Example: `  rota export review-export
  rota export -C reviews /tmp/reviews --format json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("export takes one folder to write into; name the workspace with -C DIR")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	addFormat(cmd, &format)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		result, err := export.Write(ctx, *dir, args[0])
		if err != nil {
			return err
		}
		return show.Write(cmd.OutOrStdout(), format, result)
	}
	return cmd
}
