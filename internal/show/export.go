package show

import (
	"maps"
	"slices"
	"strings"

	"github.com/rota/rota/internal/phrase"
)

// An Export is a copy of a workspace in format 1, and how it differs from the workspace.
type Export struct {
	Dir   string `json:"dir"`
	Runs  int    `json:"runs"`
	Files int    `json:"files"`
	// Signoffs are unproven where git cannot see the code.
	Signoffs int `json:"signoffs"`

	DroppedSettings []string `json:"dropped_settings"`     // such as checks.leaks.secret
	LostComments    bool     `json:"lost_comments"`        // of rota.yaml
	HiddenTitles    int      `json:"hidden_titles"`        // of secret findings, counted in each run
	RenamedDoubts   int      `json:"renamed_doubts"`       // likewise
	Withdrawals     int      `json:"withdrawals,omitzero"` // rewritten as decisions that have lapsed

	Kept    NewRecords          `json:"kept"`
	LeftOut map[string]Omission `json:"left_out"` // by path in the workspace
}

// NewRecords counts the records that format 1 lacks, and that cannot be dropped without changing a figure or an id.
type NewRecords struct {
	Handovers     int  `json:"handovers"`
	RuleRetired   int  `json:"rule_retired"`
	Replayed      int  `json:"replayed_runs,omitzero"`  // without its mark, such a run would look like a review of that date
	Nested        bool `json:"nested,omitzero"`         // a catalog has that setting
	ReportFormats int  `json:"report_formats,omitzero"` // the checks that name a newer one
}

// An Omission says why a file or a folder is not in an export.
type Omission string

// The reasons for leaving something out.
const (
	BrokenChain Omission = "broken_chain"
	Leftover    Omission = "leftover"
	KeptAside   Omission = "aside"
	BuiltSite   Omission = "built_site"
	BadLink     Omission = "link"
	OtherName   Omission = "other_name"
	SpecialFile Omission = "special_file"
)

var omissionWords = map[Omission]Safe{
	BrokenChain: "it is stored as its changes from an earlier file, which is missing; restore that one from git",
	Leftover:    "it belongs to git, an editor or a command that was killed",
	KeptAside:   "it has what rota repair took out of the history",
	BuiltSite:   "it is a built site",
	BadLink:     "it is a link that leads out of the workspace or to nothing, or that may loop",
	OtherName:   "it is another name for a file that was rewritten or left out",
	SpecialFile: "it is not a regular file",
}

// Print implements [View].
func (e Export) Print(p *Printer) {
	p.Line("Exported %s to %s: %s.", Count(e.Runs, "run"), e.Dir, Count(e.Files, "file"))
	if e.Signoffs > 0 {
		p.Line("Its sign-offs can be proven only beside the workspace, in a clone of the repository.")
	}
	if len(e.DroppedSettings) > 0 {
		p.Paragraph("Dropped these settings, which format 1 lacks:")
		p.list(e.DroppedSettings...)
	}
	if slices.ContainsFunc(e.DroppedSettings, isAboutSecrets) {
		p.Line("Do not run those checks in the export: it would record the secrets that they find.")
	}
	if e.LostComments {
		p.Paragraph("The settings are written as JSON, without their comments.")
	}
	if e.HiddenTitles > 0 {
		p.Paragraph("Hid %s that may quote a secret.", Count(e.HiddenTitles, "title"))
	}
	if e.RenamedDoubts > 0 {
		p.Paragraph("Gave %s of settling the nearest name that format 1 has.", Count(e.RenamedDoubts, "outcome"))
	}
	if e.Withdrawals > 0 {
		p.Paragraph("Rewrote %s, which format 1 lacks. Each is now a decision that has lapsed.", Count(e.Withdrawals, "withdrawal"))
	}
	e.Kept.print(p)
	if len(e.LeftOut) > 0 {
		p.Paragraph("Left out:")
	}
	for _, name := range slices.Sorted(maps.Keys(e.LeftOut)) {
		p.Row(p.Text(name), omissionWords[e.LeftOut[name]])
	}
}

func isAboutSecrets(setting string) bool {
	return strings.HasSuffix(setting, ".secret") || strings.HasSuffix(setting, ".secret_rules")
}

func (n NewRecords) print(p *Printer) {
	var kinds []string
	if n.Handovers > 0 {
		kinds = append(kinds, phrase.Count(n.Handovers, "hand-over"))
	}
	if n.RuleRetired > 0 {
		kinds = append(kinds, phrase.Count(n.RuleRetired, "rule_retired decision"))
	}
	if n.Replayed > 0 {
		kinds = append(kinds, "the mark of "+phrase.Count(n.Replayed, "replayed run"))
	}
	if n.Nested {
		kinds = append(kinds, "the catalog's nested setting")
	}
	if n.ReportFormats > 0 {
		kinds = append(kinds, "the report format of "+phrase.Count(n.ReportFormats, "check"))
	}
	if kinds != nil {
		p.Paragraph("Kept %s, which format 1 lacks, because figures depend on such records.", Safe(phrase.And(kinds)))
		p.Line("A tool that knows only format 1 may refuse this export.")
	}
}
