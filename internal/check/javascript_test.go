package check

func javaScriptCases() map[string]toolCase {
	cases := map[string]toolCase{}
	files, want := oddNames(".js", "a == b;\n", ":1 eqeqeq", map[string]string{
		"eslint.config.mjs": "export default [{ignores: ['made']}, {rules: {eqeqeq: 'error'}}];\n", "made/x.js": "a == b;\n", ".eslintcache": "{}",
	})
	cases["eslint"] = toolCase{files, want, map[string]string{"bad.js": "function ("}}
	return cases
}
