package check

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// slashed cleans a path from any system.
func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func isAbsolute(slashed string) bool { return path.IsAbs(slashed) || strings.Index(slashed, ":/") == 1 }

func contains(sorted []string, file string) bool {
	_, ok := slices.BinarySearch(sorted, file)
	return ok
}

func filter(files []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !keep(file) })
}

// filesBelow returns those of the sorted files that are below dir.
func filesBelow(files []string, dir string) []string {
	if dir == "." {
		return files
	}
	first, _ := slices.BinarySearch(files, dir+"/")
	end, _ := slices.BinarySearch(files, dir+"0") // '0' follows '/'
	return files[first:end]
}

func anyBelow(files []string, dir string) bool { return len(filesBelow(files, dir)) > 0 }

// commonFolder returns the deepest folder that holds all the sorted files.
func commonFolder(files []string) string {
	if len(files) == 0 {
		return "."
	}
	dir := path.Dir(files[0])
	for dir != "." && !strings.HasPrefix(files[len(files)-1], dir+"/") {
		dir = path.Dir(dir)
	}
	return dir
}

const installFolder = `(?:^|/)(?:node_modules|site-packages|dist-packages)/`

var installed = regexp.MustCompile(`^.*` + installFolder)

// suffixes returns a path, and then what is left as each of its folders is dropped. It keeps
// the name of an installed package, whose package.json is not the project's.
func suffixes(name string) []string {
	shortest := len(name) - len(installed.FindString(name))
	var all []string
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
		if shortest < len(name) && len(rest) < shortest {
			break
		}
		all = append(all, rest)
	}
	return all
}

// A suffixIndex finds files by the end of their path. It is built on first use.
type suffixIndex struct {
	files    []string
	bySuffix map[string][]string
}

// endingIn returns the files whose path is some folder followed by name.
func (index *suffixIndex) endingIn(name string) []string {
	if index.bySuffix == nil {
		index.bySuffix = map[string][]string{}
		for _, file := range index.files {
			for _, rest, more := strings.Cut(file, "/"); more; _, rest, more = strings.Cut(rest, "/") {
				index.bySuffix[rest] = append(index.bySuffix[rest], file)
			}
		}
	}
	return index.bySuffix[name]
}

// lineCounts knows how long the files below dir are.
type lineCounts struct {
	dir    string
	counts map[string]int // or -1 if the file cannot be read
}

// has reports whether a file may have a line. An empty file has the first.
func (c lineCounts) has(file string, line int) bool {
	if line <= 1 {
		return true
	}
	count, ok := c.counts[file]
	if !ok {
		count = countLines(filepath.Join(c.dir, file))
		c.counts[file] = count
	}
	return count < 0 || line <= count
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func countLines(file string) int {
	if !isFile(file) {
		return -1
	}
	text, err := readFile(file)
	if err != nil {
		return -1
	}
	count := 1
	text = bytes.TrimSuffix(text, []byte("\n"))
	for _, end := range []string{"\n", "\r", "\u2028", "\u2029"} { // Some languages end a line at each of these.
		count += bytes.Count(text, []byte(end))
	}
	return count
}

var (
	packageURL  = regexp.MustCompile(`^(pkg:[^?#]+?)(?:@[^/?#]*)?(?:[?#].*)?$`)
	imageDigest = regexp.MustCompile(`@?sha(?:256|512)(?::|%3A)[0-9a-f]+`)
	imageTag    = regexp.MustCompile(`:\w[\w.-]*(?: \(.*\))?$`) // Trivy may add the image's system.
	otherScheme = regexp.MustCompile(`^[a-z][a-z0-9+-]+://`)
	inImage     = regexp.MustCompile(`^/?(?:etc|usr/(?:local/)?(?:lib\w*|s?bin|share)|var/lib/(?:dpkg|rpm))/|` + installFolder)
	sourceName  = regexp.MustCompile(`(?:\.[A-Za-z][\w+-]*|(?:^|/)[A-Z]\w*file)$`)
	builtName   = regexp.MustCompile(`(?i)\.(?:[jwea]ar|so|dll|dylib|exe|whl|egg|gem|nupkg|apk|deb|rpm|tar|t?gz|zip|img|db|sqlite)$`)
)

// artifactName reports whether a location that matches no file looks like an image, a package or a path
// inside an image, rather than like source. It returns the name without the parts that change with each build.
func artifactName(location string) (name string, ok bool) {
	if m := packageURL.FindStringSubmatch(location); m != nil {
		return m[1], true
	}
	name = imageTag.ReplaceAllString(imageDigest.ReplaceAllString(location, ""), "")
	certain := imageDigest.MatchString(location) || otherScheme.MatchString(location) || inImage.MatchString(name)
	return name, certain || builtName.MatchString(name) || !sourceName.MatchString(name)
}
