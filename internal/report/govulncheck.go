package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/rules"
)

// Govulncheck is what govulncheck prints with -format json. Its SARIF is not used, because that
// also has the advisories of code that nothing calls, and does not name the module in a result.
var Govulncheck = define("govulncheck", parseGovulncheck)

type (
	vulnMessage struct {
		Config   *vulnConfig  `json:"config"`
		Advisory vulnAdvisory `json:"osv"`
		Finding  vulnFinding  `json:"finding"`
	}
	vulnConfig struct {
		Version  string `json:"scanner_version"`
		Go       string `json:"go_version"`
		Modified string `json:"db_last_modified"`
		Level    string `json:"scan_level"`
	}
	vulnAdvisory struct {
		ID       string `json:"id"`
		Summary  string `json:"summary"`
		Details  string `json:"details"`
		Database struct {
			URL string `json:"url"`
		} `json:"database_specific"`
	}
	vulnFinding struct {
		Advisory string      `json:"osv"`
		Fixed    string      `json:"fixed_version"`
		Trace    []vulnFrame `json:"trace"` // from the vulnerable code to the module's own
	}
	vulnFrame struct {
		Module   string `json:"module"`
		Version  string `json:"version"`
		Package  string `json:"package"`
		Function string `json:"function"`
		Receiver string `json:"receiver"`
	}
)

// parseGovulncheck gives a finding in go.mod for each advisory and module whose vulnerable code is reached.
func parseGovulncheck(text []byte) (Report, error) {
	messages, err := decodeVulnMessages(text)
	if err != nil {
		return Report{}, err
	}
	if len(messages) == 0 || messages[0].Config == nil {
		return Report{}, errors.New("it does not start with a config; run govulncheck with -format json")
	}
	config := messages[0].Config
	// With the database in the version, an advisory that is new there is not taken for a new problem of the code.
	report := Report{Version: fmt.Sprintf("govulncheck %s %s, database %s", config.Version, config.Go, config.Modified)}
	if config.Modified == "" {
		return Report{}, errors.New("its database could not be read")
	}
	advisories, calls := map[string]vulnAdvisory{}, []vulnFinding(nil)
	for _, m := range messages {
		advisories[m.Advisory.ID] = m.Advisory
		if m.Finding.reaches(config.Level) {
			calls = append(calls, m.Finding)
		}
	}
	slices.SortFunc(calls, func(a, b vulnFinding) int {
		return cmp.Or(cmp.Compare(a.id(), b.id()), cmp.Compare(a.call(), b.call()))
	})
	for _, f := range slices.CompactFunc(calls, func(a, b vulnFinding) bool { return a.id() == b.id() }) {
		advisory := advisories[f.Advisory]
		report.Findings = append(report.Findings, f.finding())
		report.describeRule(f.Advisory, ruleText(advisory.Summary, advisory.Details, advisory.Database.URL))
	}
	return report, nil
}

func decodeVulnMessages(text []byte) (messages []vulnMessage, err error) {
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true)); ; {
		value, err := decoder.ReadValue()
		switch {
		case errors.Is(err, io.EOF):
			return messages, nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, errTruncated
		case err != nil:
			return nil, err
		}
		var message vulnMessage
		if err := decodeJSON(value, &message); err != nil {
			return nil, err
		}
		messages = append(messages, message)
	}
}

// reaches reports whether a finding is as exact as the scan. The others are steps towards those.
func (f vulnFinding) reaches(level string) bool {
	if len(f.Trace) == 0 {
		return false
	}
	return level == "module" || level == "package" && f.Trace[0].Package != "" || f.Trace[0].Function != ""
}

func (f vulnFinding) id() string { return f.Advisory + " " + f.Trace[0].Module }

func (f vulnFinding) call() string {
	if len(f.Trace) < 2 {
		return ""
	}
	return f.Trace[len(f.Trace)-1].name() + " reaches " + f.Trace[0].name() + "."
}

func (f vulnFrame) name() string {
	return strings.ReplaceAll(f.Package+"."+strings.TrimPrefix(f.Receiver, "*")+"."+f.Function, "..", ".")
}

// finding has a title without the advisory's own words, which its authors may change, since a finding with no line is known by its title.
func (f vulnFinding) finding() Finding {
	finding := Finding{
		Title: fmt.Sprintf("%s@%s is vulnerable to %s", f.Trace[0].Module, f.Trace[0].Version, f.Advisory),
		Rule:  f.Advisory, Places: at("go.mod", 0), Severity: rules.P1,
	}
	if call := f.call(); call != "" {
		finding.addNote(call)
	}
	if f.Fixed != "" {
		finding.addNote("It is fixed in " + f.Fixed + ".")
	}
	return finding
}
