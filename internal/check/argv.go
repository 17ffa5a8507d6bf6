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

// batches cuts files into as few commands as fit a command line. There is always one.
func (c *Check) batches(files []string) []batch {
	wantFiles, wantDirs := slices.Contains(c.entry.Run, filesArg), slices.Contains(c.entry.Run, dirsArg)
	all, size, seen := []batch{{}}, 0, map[string]bool{}
	for _, file := range files {
		if size > maxArgBytes || size > 0 && c.entry.ByFolder && !wantFiles {
			if !wantFiles && seen[path.Dir(file)] {
				continue
			}
			if all, size = append(all, batch{}), 0; wantFiles {
				clear(seen)
			}
		}
		last := &all[len(all)-1]
		const overhead = 9 // a pointer and a terminator, or quotes and a space
		if wantFiles {
			last.files = append(last.files, c.fileArg(file))
			size += len(file) + overhead
		}
		if dir := path.Dir(file); wantDirs && !seen[dir] {
			seen[dir] = true
			last.dirs = append(last.dirs, strings.TrimSuffix("./"+dir, "/."))
			size += len(dir) + overhead
		}
	}
	return all
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "[", "[[]", "*", "[*]", "?", "[?]", "(", "[(]", "{", `\{`, "}", `\}`)

// fileArg spells a file so that no tool takes it for an option, a file of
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

func expand(template []string, b batch, words *strings.Replacer) []string {
	var argv []string
	for _, arg := range template {
		switch arg {
		case filesArg:
			argv = append(argv, b.files...)
		case dirsArg:
			argv = append(argv, b.dirs...)
		default:
			argv = append(argv, words.Replace(arg))
		}
	}
	return argv
}
