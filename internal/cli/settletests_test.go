package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

// The runner sources src/code.txt, and runs each line of tests/*.txt, which is "NAME CONDITION". $n counts its calls.
const conditionRunner = `echo >> CALLS; n=$(wc -l < CALLS); . ./src/code.txt
echo '<testsuite name="all">'
cat tests/*.txt | while read -r name condition; do
	if eval "$condition"; then body=; else body='<failure message="no"/>'; fi
	echo "<testcase classname='c' name='$name'>$body</testcase>"
done
echo '</testsuite>'`

func TestATestIsFixedOnlyIfTheOldTestPassesEveryTime(t *testing.T) {
	t.Parallel()
	const test = "tests/a.txt"
	correct := func(p *project) { p.write("src/code.txt", "sum=4\n") }
	for name, c := range map[string]struct {
		change func(*project)
		want   string
	}{
		"the code is corrected":           {correct, "fixed"},
		"the test is tidied as well":      {func(p *project) { correct(p); p.edit(test, "[ $sum = 4 ]", "test $sum -eq 4") }, "fixed"},
		"the test expects something else": {func(p *project) { p.edit(test, "= 4", "= 5") }, "test changed"},
		"it is edited along with the code": {func(p *project) {
			p.write("src/code.txt", "sum=6\n")
			p.edit(test, "= 4", "= 6")
		}, "test changed"},
		"it is weakened, and then the code changes": {func(p *project) {
			p.edit(test, "= 4", "= 6")
			p.commit()
			p.write("src/code.txt", "sum=6\n")
		}, "test changed"},
		"it is edited to pass, and restored with a fix": {func(p *project) {
			p.edit(test, "= 4", "= 5")
			p.commit()
			p.edit(test, "= 5", "= 4")
			correct(p)
		}, "fixed"},
		"it now fails one time in three": {func(p *project) { p.write("src/code.txt", "sum=$((4 + (n % 3 == 1)))\n") }, "flaky"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runner := strings.ReplaceAll(conditionRunner, "CALLS", filepath.Join(t.TempDir(), "calls"))
			p := scripted(t, "format: junit", runner, map[string]string{"src/code.txt": "sum=5\n", test: "one [ $sum = 4 ]\n"})
			id := p.review().Findings[0].ID
			c.change(p)
			p.commit()
			p.expect(p.review("--settle"), outcomes{id: c.want})
		})
	}
}

func TestTestsRunThreeTimesOnEachSideForAllTheirFindings(t *testing.T) {
	t.Parallel()
	calls := filepath.Join(t.TempDir(), "calls")
	p := scripted(t, "format: junit", strings.ReplaceAll(conditionRunner, "CALLS", calls),
		map[string]string{"src/code.txt": "sum=5\n", "tests/a.txt": "one [ $sum = 4 ]\ntwo [ $sum -lt 5 ]\n"})
	p.review()
	p.write("src/code.txt", "sum=4\n")
	p.commit()
	p.review()
	testenv.Write(t, calls, "")
	if out := p.rota("settle"); !strings.Contains(out, "2 of 2") || len(testenv.Read(t, calls)) != 6 {
		t.Errorf("after %d calls: %s", len(testenv.Read(t, calls)), out)
	}
}
