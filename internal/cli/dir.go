package cli

import "fmt"

// dirFlag is the value of -C.
type dirFlag struct {
	dir   string
	given int
}

func (f *dirFlag) Type() string   { return "string" }
func (f *dirFlag) String() string { return f.dir }

func (f *dirFlag) Set(dir string) error {
	f.dir = dir
	f.given++
	return nil
}

func (f *dirFlag) warnings() []string {
	if f.given < 2 {
		return nil
	}
	const text = "-C is given %d times, and only the last counts: %q; for one site over several workspaces, use rota portfolio"
	return []string{fmt.Sprintf(text, f.given, f.dir)}
}
