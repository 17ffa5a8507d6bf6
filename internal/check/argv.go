package check

import (
	"path"
	"slices"
	"strings"
)

// The placeholders of a command.
const (
	filesArg    = "{files}"
	dirsArg     = "{dirs}"
	selectorArg = "{selector}"
	outputArg   = "{output}"
	tempArg     = "{temp}"
	cacheArg    = "{cache}" // only in a preset's env
)

// A batch is the arguments for {files} and {dirs} in one command.
type batch struct{ files, dirs []string }

// batches divides files among commands, so that each command line is short enough. There is always at least one.
func (c *Check) batches(files []string) []batch {
	takesFiles, takesDirs := slices.Contains(c.entry.Run, filesArg), slices.Contains(c.entry.Run, dirsArg)
	all := []batch{{}}
	size := 0
	seen := map[string]bool{}
	for _, file := range files {
		if size > maxArgBytes || size > 0 && c.entry.ByFolder && !takesFiles {
			if !takesFiles && seen[path.Dir(file)] {
				continue
			}
			all = append(all, batch{})
			size = 0
			if takesFiles {
				clear(seen)
			}
		}
		last := &all[len(all)-1]
		const overhead = 9 // a pointer and a terminator, or quotes and a space
		if takesFiles {
			last.files = append(last.files, c.fileArg(file))
			size += len(file) + overhead
		}
		if dir := path.Dir(file); takesDirs && !seen[dir] {
			seen[dir] = true
			last.dirs = append(last.dirs, strings.TrimSuffix("./"+dir, "/."))
			size += len(dir) + overhead
		}
	}
	return all
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "[", "[[]", "*", "[*]", "?", "[?]", "(", "[(]", "{", `\{`, "}", `\}`)

// fileArg writes a file's name so that no tool mistakes it for an option, a file of
// options or a pattern.
func (c *Check) fileArg(file string) string {
	if c.entry.Globs {
		file = globEscaper.Replace(file)
	}
	if strings.ContainsAny(file[:1], "-+@!#~") {
		return "./" + file
	}
	return file
}

func expand(template []string, b batch, placeholders *strings.Replacer) []string {
	var argv []string
	for _, arg := range template {
		switch arg {
		case filesArg:
			argv = append(argv, b.files...)
		case dirsArg:
			argv = append(argv, b.dirs...)
		default:
			argv = append(argv, placeholders.Replace(arg))
		}
	}
	return argv
}
