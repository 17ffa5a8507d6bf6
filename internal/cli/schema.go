package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/format"
)

func schemaCommand() *cobra.Command {
	formats := append(workspace.Formats(), format.Portfolio.Name)
	names := "the names are " + strings.Join(formats, ", ")
	return &cobra.Command{
		Use:       "schema NAME",
		Short:     "Print the JSON Schema of a kind of record",
		Long:      "Schema prints the JSON Schema of a kind of record, for an editor to check it as\nyou type; " + names + ".",
		Example:   `  rota schema catalog > catalog.schema.json`,
		ValidArgs: formats,
		Args:      cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("schema takes one name; %s", names)
			}
			schema, err := schemaOf(args[0])
			if err != nil {
				return fmt.Errorf("%w; %s", err, names)
			}
			_, err = cmd.OutOrStdout().Write(schema)
			return err
		},
	}
}

func schemaOf(name string) ([]byte, error) {
	if name == format.Portfolio.Name {
		return format.Portfolio.JSONSchema()
	}
	return workspace.Schema(name)
}
