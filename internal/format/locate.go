package format

import "strings"

// Locate returns the line of each field in a record's text. For a missing field it
// returns the line of its nearest parent, or 1.
func Locate(text []byte, syntax Syntax, fields []string) []int {
	if syntax == YAML {
		text, _ = yamlToJSON(text, unconstrained)
	}
	l := locator{scanner: new(scratch).scanner(text), lines: map[string]int{"": 1}}
	for _, field := range fields {
		for ; field != ""; field = parent(field) {
			l.lines[field] = 0
		}
	}
	_ = l.value() // After a syntax error, keep the lines found so far.

	lines := make([]int, len(fields))
	for i, field := range fields {
		for l.lines[field] == 0 {
			field = parent(field)
		}
		lines[i] = l.lines[field]
	}
	return lines
}

func parent(field string) string { return field[:max(strings.LastIndexAny(field, ".["), 0)] }

type locator struct {
	scanner
	path  fieldPath
	lines map[string]int // the wanted fields and their parents; 0 until found
}

func (l *locator) value() error {
	field := l.path.String()
	line, wanted := l.lines[field]
	if !wanted {
		return l.SkipValue()
	}
	token, err := l.ReadToken()
	if err != nil {
		return err
	}
	if line == 0 {
		l.lines[field] = l.lineAt(l.here())
	}
	opened := token.Kind()
	if opened != '{' && opened != '[' {
		return nil
	}
	for i := 0; l.PeekKind() != '}' && l.PeekKind() != ']'; i++ {
		next := step{index: i}
		if opened == '{' {
			name, err := l.ReadToken()
			if err != nil {
				return err
			}
			next = step{name.String(), -1}
		}
		l.path = append(l.path, next)
		if err := l.value(); err != nil {
			return err
		}
		l.path = l.path[:len(l.path)-1]
	}
	_, err = l.ReadToken()
	return err
}
