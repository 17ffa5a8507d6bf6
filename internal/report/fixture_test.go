package report

import "testing"

func TestTheTitleOfASetupErrorIsItsCause(t *testing.T) {
	const rest = "&#10;&gt;       available fixtures: capfd&#10;&#10;/p/test_a.py:7"
	for message, want := range map[string]string{
		"file /p/test_a.py, line 7&#10;  def test_a(db):&#10;E       fixture 'db' not found" + rest:      "fixture 'db' not found",
		"file /p/test_a.py, line 7: source code not available&#10;E       fixture 'db' not found" + rest: "fixture 'db' not found",
		"ValueError: no db": `failed on setup with "ValueError: no db"`,
	} {
		text := `<testsuite><testcase name="test_a"><error message="failed on setup with &quot;` + message + `&quot;"/></testcase></testsuite>`
		got, err := parseJUnit([]byte(text))
		if err != nil || len(got.Findings) != 1 || got.Findings[0].Title != "test_a fails: "+want {
			t.Errorf("got %+v and %v, want %s", got.Findings, err, want)
		}
	}
}
