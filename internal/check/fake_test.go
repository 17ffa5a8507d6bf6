package check

import (
	"context"
	"encoding/gob"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// A fake is a tool that the test binary imitates, so that the real runner is used.
type fake struct {
	Stdout, Stderr string
	File           string // written to its first argument
	Code           int
	Echo           bool     // report each argument as a finding, if it names a file or folder
	Flood          bool     // print forever
	Child          []string // start this first
	Dial           string   // hold a connection to the test's own listener while it runs
	Hang           bool
}

const playArg = "-play-tool"

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == playArg {
		var tool fake
		script, err := os.Open(os.Args[2]) //nolint:gosec // The test wrote it.
		must(err)
		must(gob.NewDecoder(script).Decode(&tool)) //nolint:gosec // The test wrote it.
		tool.play(os.Args[3:])
		os.Exit(tool.Code)
	}
	m.Run()
}

func (f fake) play(args []string) {
	fmt.Print(f.Stdout)
	fmt.Fprint(os.Stderr, f.Stderr)
	if f.File != "" {
		must(os.WriteFile(args[0], []byte(f.File), 0o666)) //nolint:gosec // The runner chose the path.
	}
	for _, arg := range args {
		if _, err := os.Stat(arg); f.Echo && err == nil && arg[0] != '-' { //nolint:gosec // The test chose the path.
			fmt.Printf("%s:1: given %s among %d\n", arg, arg, len(args))
		}
	}
	for chunk := strings.Repeat("flood\n", 1<<14); f.Flood; {
		fmt.Print(chunk)
	}
	if f.Child != nil {
		must(exec.CommandContext(context.Background(), f.Child[0], f.Child[1:]...).Start()) //nolint:gosec // The test binary.
	}
	if f.Dial != "" {
		conn, err := new(net.Dialer).DialContext(context.Background(), "tcp", f.Dial)
		must(err)
		defer conn.Close() //nolint:errcheck // Nothing was written.
	}
	if f.Hang {
		time.Sleep(time.Minute)
	}
}

func (f fake) argv(tb testing.TB, args ...string) []string {
	tb.Helper()
	var script strings.Builder
	must(gob.NewEncoder(&script).Encode(f))
	path := filepath.Join(tb.TempDir(), "script")
	testenv.Write(tb, path, script.String())
	self, err := os.Executable()
	must(err)
	return append([]string{self, playArg, path}, args...)
}

func resolve(tb testing.TB, config rules.CheckConfig) *Check {
	tb.Helper()
	c, err := Resolve("tool", rules.Config{Checks: map[string]rules.CheckConfig{"tool": config}})
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

// targetIn returns a scope of every file in dir.
func targetIn(tb testing.TB, dir string) Target {
	tb.Helper()
	files := slices.Sorted(maps.Keys(testenv.Files(tb, dir)))
	return Target{Dir: dir, Selector: "**", Files: files, Tree: files}
}

func project(tb testing.TB, files map[string]string) Target {
	tb.Helper()
	return targetIn(tb, testenv.Dir(tb, files))
}

// places lists an outcome's findings as "path:line rule".
func places(o Outcome) []string {
	var all []string
	for _, f := range o.Findings {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s:%d %s", f.Path, f.Line, f.Rule)))
	}
	return all
}
