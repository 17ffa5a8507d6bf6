package detect

import (
	"io"
	"maps"
	"path"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	// unknown stands for text that only running something could tell. To a shell it is part of a word.
	unknown = "\uFFFD"
	// longestValue stops variables that are made of each other from growing without end.
	longestValue = 8 << 10
)

// An origin is where a command is written, and what is known when it runs.
type origin struct {
	dir, file string
	rank      rank
	variables map[string]string
	filter    func(file string) bool // for a hook, the files that it is given; may be nil
}

// enter returns the folder that cd leads to. If that is not a folder of the repository, it stays in dir.
func (s *scanner) enter(dir, to string) string {
	if next := path.Join(dir, to); !path.IsAbs(to) && !strings.Contains(to, unknown) && s.isFolder(next) {
		return next
	}
	return dir
}

// readLines reads commands that each run in a shell of their own.
func (s *scanner) readLines(at origin, lines string) {
	for line := range strings.Lines(strings.ReplaceAll(lines, "\\\n", " ")) {
		s.readScript(at, line)
	}
}

// readScript reads the commands of a shell script, up to the first that does not parse. It runs nothing.
func (s *scanner) readScript(at origin, script string) {
	at = at.subshell()
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(script)) {
		if err != nil {
			return
		}
		s.walk(&at, statement)
	}
}

func (at origin) subshell() origin {
	variables := map[string]string{}
	maps.Copy(variables, at.variables)
	at.variables = variables
	return at
}

// walk visits the commands in the order in which they are written, whatever their conditions.
func (s *scanner) walk(at *origin, root syntax.Node) {
	syntax.Walk(root, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Subshell:
			inner := at.subshell()
			for _, statement := range n.Stmts {
				s.walk(&inner, statement)
			}
		case *syntax.DeclClause:
			at.assign(n.Args)
		case *syntax.CallExpr:
			s.visit(at, n)
		default:
			return true
		}
		return false
	})
}

func (s *scanner) visit(at *origin, command *syntax.CallExpr) {
	words, err := expand.Fields(at.config(), command.Args...)
	switch {
	case err != nil:
	case len(words) == 0:
		at.assign(command.Assigns)
	case len(words) == 2 && words[0] == "cd":
		at.dir = s.enter(at.dir, words[1])
	default:
		inner := at.subshell()
		inner.assign(command.Assigns)
		s.readCommand(inner, words)
	}
}

func (at origin) assign(assignments []*syntax.Assign) {
	for _, assignment := range assignments {
		if assignment.Name == nil || assignment.Value == nil {
			continue
		}
		value, err := expand.Literal(at.config(), assignment.Value)
		if err != nil || len(value) > longestValue {
			value = unknown
		}
		at.variables[assignment.Name.Value] = value
	}
}

// config expands only the script's own variables. It reads neither files nor the environment.
func (at origin) config() *expand.Config {
	return &expand.Config{
		Env: expand.FuncEnviron(func(name string) string { return at.variables[name] }),
		CmdSubst: func(w io.Writer, _ *syntax.CmdSubst) error {
			_, err := io.WriteString(w, unknown)
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return unknown, nil },
	}
}

// fields splits text into words as a shell does.
func fields(text string) []string {
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			break
		}
		words = append(words, word)
	}
	expanded, _ := expand.Fields(origin{}.config(), words...) // Words that cannot be expanded name nothing.
	return expanded
}
