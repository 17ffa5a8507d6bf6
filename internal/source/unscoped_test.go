package source

import (
	"slices"
	"strings"
	"testing"
)

func TestOutsideAgreesWithTheSelectors(t *testing.T) {
	files := strings.Fields("README a a.go a/b/c.go a/x.py a0/x.py ab/x.py app/[id]/page.tsx app/i/page.tsx b/x.py c,d/x {e}/x")
	for glob := range strings.FieldsSeq(`a a/ ./a a/** a/*.py . ** **/*.py ?*.* {a,b} {a,b}/** a{,b}/x.py {a/**,README} {a/{b,c},b}
		app/[id] app/\[id\]/** {c\,d,b} {c[,]d,b} \{e\} {a b/../a {,a}0`) {
		scope := Scope{Glob: glob}
		if got, want := Outside([]Scope{scope}, files), slices.DeleteFunc(slices.Clone(files), scope.Holds); !slices.Equal(got, want) {
			t.Errorf("%s leaves %q, want %q", glob, got, want)
		}
	}
}
