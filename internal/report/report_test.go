package report

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/rota/rota/internal/testenv"
)

type sample struct {
	name   string
	format Format
	text   []byte
	want   string
}

func samples(tb testing.TB) []sample {
	tb.Helper()
	var all []sample
	files := txtar.Parse(testenv.Read(tb, "testdata/formats.txtar")).Files
	files = append(files, txtar.Parse(testenv.Read(tb, "testdata/tools.txtar")).Files...)
	for pair := range slices.Chunk(files, 2) {
		format, _, _ := strings.Cut(pair[0].Name, "/")
		all = append(all, sample{pair[0].Name, Format(format), pair[0].Data, string(pair[1].Data)})
	}
	return all
}

func describe(r Report, err error) string {
	if err != nil {
		return fmt.Sprintln("error", err)
	}
	var b strings.Builder
	optional := func(format, value string) {
		if value != "" {
			fmt.Fprintf(&b, format, value)
		}
	}
	optional("version %s\n", r.Version)
	optional("failure %s\n", r.Failure)
	for _, a := range r.Attempts {
		fmt.Fprintf(&b, "%s %s", a.Ending, a.ID)
		optional(" in %s", strings.ReplaceAll(a.Suite, "\n", " > "))
		optional(" from %s", a.File)
		optional(" because %s", a.Reason)
		b.WriteString("\n")
	}
	for i, f := range slices.Concat(r.Findings, r.Suppressed) {
		if i >= len(r.Findings) {
			b.WriteString("suppressed ")
		}
		fmt.Fprintf(&b, "%s [%s] %s", f.Severity, f.Rule, f.Title)
		for _, place := range f.Places {
			fmt.Fprintf(&b, " @ %s:%d", place.Path, place.Line)
		}
		optional(" test %s", f.Test.ID)
		optional(" fingerprint %s", f.Fingerprint)
		optional(" known as %s", f.ToolFingerprint)
		optional(" formerly %s", strings.Join(f.FormerRules, ", "))
		b.WriteString("\n")
	}
	return b.String()
}

func TestReportsReadTheSameHoweverTheyAreSaved(t *testing.T) {
	for _, s := range samples(t) {
		crlf := bytes.ReplaceAll(s.text, []byte("\n"), []byte("\r\n"))
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(s.text)
		for saved, content := range map[string][]byte{
			"plain": s.text, "CRLF": crlf, "BOM": append([]byte("\uFEFF"), s.text...), "UTF-16LE": little, "UTF-16BE": big,
			"no last line feed": bytes.TrimSpace(s.text),
		} {
			if diff := cmp.Diff(s.want, describe(Parse(s.format, Text(content)))); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", s.name, saved, diff)
			}
		}
	}
}

func TestATruncatedReportIsRefused(t *testing.T) {
	for _, s := range samples(t) {
		if s.format == Lines || s.format == Govulncheck { // Nothing marks their end.
			continue
		}
		for n := range bytes.LastIndexAny(s.text, "]}>") + 1 {
			if _, err := Parse(s.format, s.text[:n]); err == nil {
				t.Fatalf("%s is accepted at %d bytes", s.name, n)
			}
		}
	}
}

func TestInputThatIsNotAReportIsRefused(t *testing.T) {
	for format := range parsers {
		if _, err := Parse(format, []byte(" \n")); !errors.Is(err, ErrEmpty) {
			t.Errorf("blank %s: %v", format, err)
		}
		for what, content := range map[string]string{
			"UTF-16 with no BOM": "a\x00.\x00c\x00:\x001\x00:\x00 \x00x\x00",
			"deep nesting":       map[bool]string{true: "<testsuite>", false: `{"a":`}[format == JUnit],
		} {
			if format == Lines && what == "deep nesting" {
				continue
			}
			if _, err := Parse(format, bytes.Repeat([]byte(content), 20_000)); err == nil {
				t.Errorf("%s is accepted as %s", what, format)
			}
		}
	}
}

func TestXMLIsReadInItsDeclaredEncoding(t *testing.T) {
	const layout = `<?xml version="1.0" encoding='%s'?><checkstyle><file name="a"><error message="%s"/></file></checkstyle>`
	for _, test := range []struct{ encoding, bytes, want string }{
		{"ISO-8859-1", "d\xe9j\xe0", "déjà"},
		{"windows-1251", "\xe4\xe0", "да"},
		{"Shift_JIS", "\x95\x5c", "表"},
		{"ISO-8859-1", "déjà", "déjà"}, // saved again as UTF-8
		{"UTF-8", "d\xe9j", "d\uFFFDj"},
		{"EBCDIC-9", "d\xe9j", `"EBCDIC-9" is unknown`},
	} {
		got := describe(Parse(Checkstyle, Text(fmt.Appendf(nil, layout, test.encoding, test.bytes))))
		if !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.encoding, got, test.want)
		}
	}
}

func TestColoursAreIgnored(t *testing.T) {
	got := describe(Parse(Lines, []byte("\x1b[01m\x1b[Ka.c:3:1:\x1b[m\x1b[K \x1b[01;35mwarning: \x1b[mUnused [\x1b[35m-Wunused\x1b[m]\n")))
	if want := "P2 [-Wunused] Unused @ a.c:3\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.text)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		for format := range parsers {
			report, _ := Parse(format, Text(content))
			for _, finding := range report.Findings {
				invalid := func(p Place) bool { return p.Path == "" || p.Line < 0 }
				if finding.Severity == "" || slices.ContainsFunc(finding.Places, invalid) {
					t.Errorf("%s gives %+v", format, finding)
				}
			}
		}
	})
}
