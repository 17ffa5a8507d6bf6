package show

import (
	"path"
	"path/filepath"
	"strings"
)

// A Repair is what rota repair did, or in a dry run would do.
type Repair struct {
	Dir    string       `json:"-"`
	DryRun bool         `json:"dry_run"`
	Steps  []RepairStep `json:"steps"`
	Run    []string     `json:"scopes_to_run"`
	// Rewrites says that check --since will report a record as changed.
	Rewrites bool `json:"rewrites_records"`
}

// A RepairStep is one thing that was done to a record.
type RepairStep struct {
	Action string `json:"action"`
	Record string `json:"record"`
	Scope  string `json:"scope_id,omitzero"`
	By     string `json:"reviewed_by,omitzero"`
	As     string `json:"new_id,omitzero"`
	At     string `json:"new_time,omitzero"`
	File   string `json:"aside,omitzero"`
	Why    string `json:"why,omitzero"`
}

// Print implements [View].
func (r Repair) Print(p *Printer) {
	if len(r.Steps) == 0 {
		p.Line("Nothing to repair.")
		return
	}
	if r.DryRun {
		p.Line("This is a dry run, and nothing was changed. A repair would do this:")
	}
	for _, step := range r.Steps {
		p.Line("%s", r.sentence(step))
	}
	if r.Rewrites {
		p.Paragraph("This rewrites records, so rota check --since will report them against any commit from before the repair.")
	}
	if len(r.Run) > 0 {
		p.Paragraph("To review the code as it is now, commit and then run: rota run %s --settle", strings.Join(r.Run, " "))
	}
}

func (r Repair) sentence(step RepairStep) string {
	if step.Action == "finished" {
		return "Finished a repair that was interrupted. It may have kept runs aside, so run rota run --all --settle."
	}
	text := step.Record
	if step.Scope != "" {
		text += " of " + step.Scope
	}
	if step.By != "" {
		text += " by " + step.By
	}
	if step.Action == "kept_id" {
		return text + ": keeps this id."
	}
	text += ": " + strings.TrimSuffix(string(Words(step.Action)), " log")
	if step.As != "" && step.As != step.Record {
		text += " as " + step.As
	}
	if step.At != "" {
		text += ", dated " + step.At
	}
	if step.File != "" && step.As != "" {
		text += ", with the original"
	}
	if step.File != "" {
		text += " in " + path.Join(filepath.ToSlash(r.Dir), step.File)
	}
	if step.Why != "" {
		text += ". " + strings.ToUpper(step.Why[:1]) + step.Why[1:]
	}
	return text + "."
}
