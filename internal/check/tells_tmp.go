package check

// TellsSuppressed is temporary.
func (c *Check) TellsSuppressed() bool { return false }
