package format

import "fmt"

// The limits on input, all far above real use.
const (
	MaxJSONBytes      = 128 << 20
	MaxYAMLBytes      = 8 << 20 // a YAML tree takes some fifty times its text
	MaxStandardsBytes = 256 << 10
	MaxFixtureBytes   = 8 << 20
	maxDepth          = 64
	maxAliasBytes     = 16 << 20
)

// A LimitError refuses input that exceeds a limit.
type LimitError struct {
	Line  int // 0 for the whole file
	Limit string
}

func (e *LimitError) Error() string { return "exceeds the limit of " + e.Limit }

// TooLarge refuses a file of more than limit bytes.
func TooLarge(limit int64) error {
	if limit < 1<<20 {
		return &LimitError{Limit: fmt.Sprintf("%d KiB for a file of its kind", limit>>10)}
	}
	return &LimitError{Limit: fmt.Sprintf("%d MiB for a file of its kind", limit>>20)}
}

func tooDeep(line int) error {
	return &LimitError{line, fmt.Sprintf("%d levels of nesting", maxDepth)}
}

func tooManyAliases(line int) error {
	return &LimitError{line, fmt.Sprintf("%d MiB of text repeated by YAML aliases", maxAliasBytes>>20)}
}
