package cli

import (
	"bytes"
	"strings"
	"testing"
)

func TestAnEmptyFlagIsCalledEmpty(t *testing.T) {
	for _, command := range []string{
		"close F-1 --reason=wont_fix --note", "reopen F-1 --note", "fix F-1 --ref", "change decide --route=deferred --note",
		"incident open repo:a --level=S1 --note", "incident close IN-1 --cause", "incident close IN-1 --cause=x --no-guard",
		"incident close IN-1 --cause=x --guard", "prove --save --loosen", "prove --base",
	} {
		for _, blank := range []string{"", " \t"} {
			var out bytes.Buffer
			words := strings.Fields(command)
			code := execute(append(words, blank, "-C", t.TempDir()), &out, &out)
			if code != exitCannotRun || !strings.HasPrefix(out.String(), "rota: "+words[len(words)-1]+" is empty; write ") {
				t.Errorf("rota %s %q exits %d: %s", command, blank, code, &out)
			}
		}
	}
}
