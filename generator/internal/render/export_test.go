package render

import "testing"

// InterpretOnly leaves every template to html/template until the test ends.
func InterpretOnly(t *testing.T) {
	t.Helper()
	interpretOnly = true
	t.Cleanup(func() { interpretOnly = false })
}

// RequireCompiled fails the test if, before it ends, a template is too much for the compiler.
func RequireCompiled(t *testing.T) {
	t.Helper()
	before := onUnsupported
	onUnsupported = func(name string) {
		if name != "chart-options" { // It writes JSON, once for each chart.
			t.Errorf("the template %s is left to html/template, which is several times slower", name)
		}
	}
	t.Cleanup(func() { onUnsupported = before })
}
