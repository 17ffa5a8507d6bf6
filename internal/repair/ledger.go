package repair

import (
	"cmp"
	"slices"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// addLedger keeps the present files of the ledger, and adds the lines that they lack.
func (d *draft) addLedger() error {
	var missing []*record
	stays := func(r *record) bool {
		id, placed := d.placed[r.key()]
		return r.value != nil && !d.clock.ahead(r.at) && (!placed || id != "")
	}
	keep := func(s *side, file string) error {
		lines := s.byName[withoutExtension(file)]
		if _, taken := d.Files[file]; taken || !all(lines, stays) {
			return nil
		}
		for _, line := range lines {
			d.placed[line.key()] = line.id
		}
		return d.Put(file, s.Files[file])
	}
	for file := range d.present.Files {
		if kind := kindAt(file); kind != nil && kind.Layout == format.Lines {
			if err := keep(d.present, file); err != nil {
				return err
			}
		}
	}
	for s, r := range d.eachRecord() {
		if r.kind.Layout == format.Lines && !d.isPlaced(r) {
			if err := keep(s, r.path); err != nil {
				return err
			}
			if !d.isPlaced(r) {
				missing, d.placed[r.key()] = append(missing, r), r.id
			}
		}
	}
	return d.addLines(missing)
}

func (d *draft) addLines(records []*record) error {
	if len(records) == 0 {
		return nil
	}
	// A verification names its fix, and a withdrawal its decision, which may have the same time.
	slices.SortStableFunc(records, func(a, b *record) int { return cmp.Or(a.at.Compare(b.at), cmp.Compare(a.id, b.id)) })
	var lines []*rules.Line
	originals := map[string][]byte{}
	for _, r := range records {
		line := r.copyOfValue().(*rules.Line)
		if d.clock.ahead(r.at) && line.ID == line.WantID() { // The audit refuses one that was edited.
			line.At, line.Fix = d.clock.back(line.At), cmp.Or(d.renamed[line.Fix], line.Fix)
			line.Decision = cmp.Or(d.renamed[line.Decision], line.Decision)
			line.ID = line.WantID()
			d.renamed[r.id], originals[r.path] = line.ID, append(originals[r.path], r.text...)
			d.step(Step{Action: MovedBack, Record: r.id, As: line.ID, At: line.At.String()})
		} else {
			d.step(Step{Action: Restored, Record: r.id})
		}
		lines = append(lines, line)
	}
	for file, content := range originals {
		if err := d.Put(asidePath(keyOf(rules.Digest(content)), file), content); err != nil {
			return err
		}
	}
	return d.AddLines(lines)
}
