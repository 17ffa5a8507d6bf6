package cli

import (
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

// The project has become an ES module, and its tests import what a build writes.
func TestSlowReplayRunsTodaysESLintConfigOnAnOlderKindOfProject(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "eslint")
	const config = `import fs from "node:fs";
const missing = {create: context => ({ImportDeclaration(node) {
	if (!fs.existsSync(node.source.value)) context.report({node, message: "Cannot resolve it."});
}})};
export default [{plugins: {n: {rules: {"no-missing-import": missing}}}, rules: {eqeqeq: "error", "n/no-missing-import": "error"}}];
`
	p := newOldProject(t, catalogOf("eslint", "src"), "format: lines", grepBad)
	p.commitOn(17, "package.json", `{"type": "commonjs"}`, ".gitignore", "dist\n", "src/a.js", "a == b;\n", "src/b.js", "import './dist/a.js';\n")
	fix := p.commitOn(24, "src/a.js", "a === b;\n")
	p.commitOn(25, "package.json", `{"type": "module"}`, "eslint.config.js", config)
	p.write("dist/a.js", "")
	p.rota("replay", fromFebruary)
	p.expectEqual([]string{"Expected '===' and instead saw '=='. in src/a.js since Feb 22: fixed by " + theAuthor + " in " + fix}, lives(p.auditedHistory()))

	p.write("package.json", `{"type": "commonjs"}`)
	if _, _, stderr := p.try("run", "--all"); !strings.Contains(stderr, "Cannot use import statement") {
		t.Errorf("it does not give the cause: %s", stderr)
	}
}
