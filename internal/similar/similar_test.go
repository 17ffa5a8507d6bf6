package similar_test

import (
	"strings"
	"testing"

	"github.com/rota/rota/internal/similar"
)

// marked returns the piece around the line that ends in an arrow.
func marked(text string) *similar.Piece {
	before, after, _ := strings.Cut(text, " ←")
	return similar.NewFile(before + after).At(strings.Count(before, "\n") + 1)
}

const loadPrices = `def load_prices(path, currency):
    rows = open(path).read()
    table = eval(rows) ←
    return convert(table, currency)
`

func TestCodeIsAlikeAfterAnEditButNotByChance(t *testing.T) {
	for name, c := range map[string]struct {
		code  string
		alike bool
	}{
		"the same":           {loadPrices, true},
		"a variable renamed": {strings.ReplaceAll(loadPrices, "rows", "text"), true},
		"a new name":         {strings.ReplaceAll(loadPrices, "load_prices", "read_tariff"), true},
		"made a method":      {"class Shop:\n    " + strings.ReplaceAll(strings.Replace(loadPrices, "(", "(self, ", 1), "\n", "\n    "), true},
		"a comment added":    {strings.Replace(loadPrices, " ←", "  # noqa: S307, since we wrote this file ourselves ←", 1), true},
		"the same call":      {"def run_macro(editor, macro):\n    editor.save()\n    eval(macro) ←\n    editor.redraw()\n", false},
		"nothing":            {" ←", false},
	} {
		a, b := marked(loadPrices), marked(c.code)
		score := similar.Code(a, b)
		if back := similar.Code(b, a); score >= similar.Alike != c.alike || back >= similar.Alike != c.alike {
			t.Errorf("%s scores %.2f, and %.2f the other way; want alike = %v", name, score, back, c.alike)
		}
	}
}

func TestAPieceKnowsItsFunction(t *testing.T) {
	for code, want := range map[string]string{
		loadPrices: "load_prices",
		"async def fetch(\n    url,\n) -> str: ←\n    pass":                             "fetch",
		"func (s *Shop) Open() {\n\tif s.shut {\n\t\tpanic(1) ←\n\t}\n}":                "Open",
		"class A {\n  public static int size(int n) {\n    return n; ←\n  }\n}":         "size",
		"function draw(x) {\n  alert(x) ←\n}":                                           "draw",
		"export function draw(x) { ←\n}":                                                "draw",
		"const draw = async (x) => {\n  alert(x) ←\n}":                                  "draw",
		"class A {\n  async draw(x) {\n    while(x) {\n      alert(x) ←\n    }\n  }\n}": "draw",
		"async with connect(url) as c:\n    print(c) ←":                                 "",
		"with open(path) as f:\n    print(f) ←":                                         "",
		"def first():\n    pass\n\nprint(first()) ←":                                    "",
	} {
		if got := marked(code).Function; got != want {
			t.Errorf("got %q, want %q in:\n%s", got, want, code)
		}
	}
}

func TestACommentIsLeftOutOnlyAfterCode(t *testing.T) {
	for line, want := range map[string]string{
		"x = 1 # one":            "x = 1",
		"x := 1 // one":          "x := 1",
		"    # TODO: one":        "    # TODO: one",
		`get("https://a.test/")`: `get("https://a.test/")`,
		"n = ${#list}":           "n = ${#list}",
	} {
		if got := similar.WithoutComment(line); got != want {
			t.Errorf("WithoutComment(%q) = %q, want %q", line, got, want)
		}
	}
}
