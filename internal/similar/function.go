package similar

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// sureDefinition matches a function that has a keyword, one that is assigned to a name, and a method in JavaScript.
	sureDefinition = regexp.MustCompile(`\b(?:def|func|function|fn|fun|sub)\s+(?:\([^)]*\)\s*)?(\w+)` +
		`|(\w+)\s*[=:]\s*(?:async\s*)?(?:function\s*\(|\([^()]*\)\s*=>\s*\{$)` +
		`|^(?:async\s+)?(\w+)\([^()]*\)\s*\{$`)
	// typedDefinition matches a function in C or Java, and some statements too.
	typedDefinition = regexp.MustCompile(`^(?:[\w<>\[\],*&:]+\s+)+\*?(\w+)\(`)
)

// statements start lines that can look like the definition of a function.
var statements = []string{
	"if", "elif", "else", "for", "while", "switch", "catch", "with", "return", "raise", "throw", "await", "async", "assert", "class",
}

// functionOf returns the name of the first function that a line, or one of those that it is nested in, defines.
func functionOf(lines []string) string {
	for i, line := range lines {
		if !strings.Contains(line, "(") && !strings.HasPrefix(line, "def ") {
			continue
		}
		line = line[:min(len(line), maxLineLength)]
		if m := sureDefinition.FindStringSubmatch(line); m != nil && !slices.Contains(statements, m[3]) {
			return m[1] + m[2] + m[3]
		}
		// Only a line with something nested in it can be told from a call.
		if m := typedDefinition.FindStringSubmatch(line); m != nil && i > 0 && !slices.Contains(statements, Words(line)[0]) {
			return m[1]
		}
	}
	return ""
}

// Defines reports whether a line defines a function.
func Defines(line string) bool { return functionOf([]string{"", strings.TrimSpace(line)}) != "" }
