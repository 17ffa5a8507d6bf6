package render

import "testing"

// InterpretOnly leaves every template to html/template until the test ends.
func InterpretOnly(t *testing.T) {
	t.Helper()
	interpretOnly = true
	t.Cleanup(func() { interpretOnly = false })
}
