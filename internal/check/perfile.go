package check

import "slices"

// KnownInputs reports whether rota knows all that a [Check.PerFile] check's report on a file depends on: that file,
// the configuration, and the names of the files that it reads. That is so for a preset whose command and config are its own.
func (c *Check) KnownInputs() bool {
	preset := PresetNamed(c.entry.Use)
	return c.PerFile() && preset.PerFile != nil && len(c.args) == 0 && !c.NeedsSetup() &&
		slices.Equal(c.entry.Run, preset.Run) && slices.Equal(c.entry.Config, preset.Config) && slices.Equal(c.entry.Env, preset.Env)
}
