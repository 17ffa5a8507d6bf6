package cli

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// A codebase is invented Python whose problems are known. Each function has one, or had.
type codebase struct {
	*rand.Rand
	files     map[string][]*function
	functions []*function
}

type function struct {
	name, argument, local string
	before, after         []string // other statements, in which ARG and LOCAL stand for those names
	kind                  problemKind
	corrected, suppressed bool
	file                  string // "" once it is deleted
}

// A problemKind is a statement that ruff reports, and its correction. The problem is on the line that ends with "@".
type problemKind struct{ rule, bad, good string }

var problemKinds = []problemKind{
	{"S307", "LOCAL = eval(ARG)@", "LOCAL = int(ARG)"},
	{"E711", "if ARG == None:@\n    return LOCAL", "if ARG is None:\n    return LOCAL"},
	// These lines are the same in every function.
	{"E722", "try:\n    LOCAL = ARG.pop()\nexcept:@\n    raise", "try:\n    LOCAL = ARG.pop()\nexcept KeyError:\n    raise"},
	{"T201", "print('done')@", "log.info('done')"},
}

var (
	verbs = strings.Fields("load save parse build check merge send read write count sort find clean split fetch update")
	nouns = strings.Fields(`user order item price token header query record value name path config result stream buffer index
		session cookie account invoice message channel payload row column page image region status limit offset`)
	statements = []string{
		"LOCAL = ARG.%s()", "LOCAL = %s(ARG, LOCAL)", "log.debug('%s', ARG)", "if not ARG.%s:\n    return None", "for part in ARG.%s:\n    LOCAL += part",
	}
)

func (c *codebase) noun() string { return randomOf(c.Rand, nouns...) }

func (c *codebase) someStatements() (lines []string) {
	for range c.IntN(3) {
		lines = append(lines, fmt.Sprintf(randomOf(c.Rand, statements...), randomOf(c.Rand, verbs...)+"_"+c.noun()))
	}
	return lines
}

func (c *codebase) add(file string) {
	f := &function{
		name: fmt.Sprint(randomOf(c.Rand, verbs...), "_", c.noun(), len(c.functions)), argument: c.noun(), local: c.noun() + "s",
		before: c.someStatements(), after: c.someStatements(), kind: randomOf(c.Rand, problemKinds...),
	}
	c.functions = append(c.functions, f)
	c.put(f, file)
}

// put moves a function to some place in a file, or with no file deletes it.
func (c *codebase) put(f *function, file string) {
	if f.file != "" {
		c.files[f.file] = slices.DeleteFunc(c.files[f.file], func(other *function) bool { return other == f })
	}
	if f.file = file; file != "" {
		c.files[file] = slices.Insert(c.files[file], c.IntN(len(c.files[file])+1), f)
	}
}

func (c *codebase) rename(file, to string) {
	c.files[to] = c.files[file]
	delete(c.files, file)
	for _, f := range c.files[to] {
		f.file = to
	}
}

// edit changes a function, but not its problem.
func (c *codebase) edit(f *function) {
	switch c.IntN(4) {
	case 0:
		f.argument = c.noun()
	case 1:
		f.local = c.noun() + "s"
	case 2:
		f.name = randomOf(c.Rand, verbs...) + "_" + f.name
	default:
		f.before = append(f.before, c.someStatements()...)
	}
}

func (f *function) live() bool { return f.file != "" && !f.corrected }

func (c *codebase) paths() []string { return slices.Sorted(maps.Keys(c.files)) }

// text returns a file's content, and the function of each line that has a problem.
func (c *codebase) text(file string) (string, map[int]*function) {
	lines, problems := []string{"import logging", "", "log = logging.getLogger(__name__)"}, map[int]*function{}
	for _, f := range c.files[file] {
		statement := f.kind.bad
		if f.corrected {
			statement = f.kind.good
		}
		body := strings.Join(slices.Concat([]string{"LOCAL = []"}, f.before, []string{statement}, f.after, []string{"return LOCAL"}), "\n")
		lines = append(lines, "", "", fmt.Sprintf("def %s(%s):", f.name, f.argument))
		for line := range strings.SplitSeq(strings.NewReplacer("ARG", f.argument, "LOCAL", f.local).Replace(body), "\n") {
			line, isProblem := strings.CutSuffix(line, "@")
			if isProblem {
				problems[len(lines)+1] = f
			}
			if isProblem && f.suppressed {
				line += "  # noqa: " + f.kind.rule
			}
			lines = append(lines, "    "+line)
		}
	}
	return strings.Join(lines, "\n") + "\n", problems
}
