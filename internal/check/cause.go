package check

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/internal/report"
)

// describeExit says how a process ended, and quotes its error message if it printed one.
func (p process) describeExit() string {
	ending := p.program + " ended with " + p.state
	if line := p.errorLine(); line != "" {
		return ending + ": " + line
	}
	return ending
}

// errorLine returns the line most likely to give the cause: the first that
// mentions an error, or else the last. A report on standard output has none.
func (p process) errorLine() string {
	if cause := p.knownCause(); cause != "" {
		return cause
	}
	text := bytes.TrimSpace(p.stderr)
	if len(text) == 0 {
		text = bytes.TrimSpace(p.stdout)
	}
	if len(text) == 0 || bytes.ContainsAny(text[:1], "{<") || bytes.HasPrefix(text, []byte("[]")) {
		return ""
	}
	const tail = 16 << 10
	lines := strings.Split(string(report.Plain(text[max(0, len(text)-tail):])), "\n")
	if others := filter(lines, func(line string) bool { return !aboutALog.MatchString(line) }); len(others) > 0 {
		lines = others
	}
	for _, line := range lines {
		if errorWords.MatchString(line) {
			return line
		}
	}
	return lines[len(lines)-1]
}

var errorWords = regexp.MustCompile(`(?i)(error|cause|fatal|panic)(:| msg=)|^no files`)

// aboutALog matches a line that is empty, or only says where a log is. That file is often gone when the reason is read.
var aboutALog = regexp.MustCompile(`(?i)^\s*$|\blogs?\b.*\b(found|written|see)\b|\b(see|found)\b.*\blogs?\b|^\W*(npm \S+\s+)?\S+\.log\W*$`)

// packageManagerCauses find the cause in what npm, pnpm and Yarn print. The last two print it on standard output.
var packageManagerCauses = []*regexp.Regexp{
	regexp.MustCompile(`(?m)^\W*(ERR_PNPM_\w+.*)`),
	regexp.MustCompile(`(?m)^\x{2009}E[A-Z]+\x{2009} (.*)`),
	regexp.MustCompile(`(?m)^\S+ YN00(?:01|09|1[0-8]|2[0-9]|3[0-9]|4[0-9]|8[0-2]): (?:│ )?(.*(?:Error|found|forbidden|couldn't|failed).*)`),
	regexp.MustCompile(`(?m)^Usage Error: (.*)`),
	regexp.MustCompile(`(?ms)^error (?:An unexpected error occurred: )?(\S[^\n]*).*^(?:info Visit https://yarnpkg|yarn \w+ v1\.)`),
}

var (
	npmError  = regexp.MustCompile(`(?m)^npm (?:error|ERR!) +(\S.*)`)
	npmDetail = regexp.MustCompile(`^(?:code|errno|syscall|path|command failed)\b|^\w+$`)
)

// knownCause returns the cause that a preset's tool or a package manager gave in its usual form, or "".
func (p process) knownCause() string {
	text := report.Plain(slices.Concat(p.stderr, []byte("\n"), p.stdout[:min(len(p.stdout), 1<<20)]))
	var said []string
	for _, m := range npmError.FindAllSubmatch(text, -1) {
		if line := string(m[1]); !npmDetail.MatchString(line) && !aboutALog.MatchString(line) {
			said = append(said, line)
		}
	}
	if said != nil {
		return strings.Join(said[:min(len(said), 3)], " ")
	}
	for _, re := range slices.Concat([]*regexp.Regexp{p.cause}, packageManagerCauses) {
		if re == nil {
			continue
		}
		if m := re.FindSubmatch(text); m != nil {
			return string(m[1])
		}
	}
	return ""
}
