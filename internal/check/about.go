package check

// Configuration returns how the Version of an outcome on this target would end.
// It tells a change of entry or config even when no file gave the tool cause to
// run, and so to say its version. It is "" if a config file cannot be read.
func (c *Check) Configuration(t Target) string {
	digest, _ := c.configDigest(t)
	return digest
}

// Preset returns the name of the preset or built-in check that it uses, or "".
func (c *Check) Preset() string { return c.entry.Use }
