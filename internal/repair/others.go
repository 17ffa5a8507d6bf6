package repair

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func (d *draft) addApprovals() error {
	return d.addEach(func(r *record) bool { return r.kind == approvalKind })
}

func (d *draft) addTheRest() error {
	return d.addEach(func(r *record) bool { return r.kind.Layout == format.Folder })
}

// addEach adds the wanted records that are not in the draft yet, oldest first.
func (d *draft) addEach(wanted func(*record) bool) error {
	var waiting []*record
	sound := keySet{}
	for s, r := range d.eachRecord() {
		if wanted(r) {
			waiting, sound[r.key()] = append(waiting, r), sound[r.key()] || s.passes() && !s.unsound[r.path]
		}
	}
	turn := func(r *record) int {
		if headed, ok := r.value.(rules.Record); ok {
			return headed.Head().Turn
		}
		return 0
	}
	slices.SortStableFunc(waiting, func(a, b *record) int { return cmp.Or(a.at.Compare(b.at), cmp.Compare(turn(a), turn(b))) })
	for _, r := range waiting {
		if !d.isPlaced(r) {
			if err := d.add(r, sound[r.key()]); err != nil {
				return err
			}
		}
	}
	return nil
}

// add gives a record a free id and a time that has come, and keeps it aside if the audit then refuses it.
// One that was never sound is added as it is, so that the audit of the draft refuses the repair.
func (d *draft) add(r *record, wasSound bool) error {
	_, taken := d.Files[r.path]
	switch {
	case taken && (d.past.edited[r.key()] || serialID(r.value) == nil):
		return wasEdited(r, "the default branch")
	case !wasSound && !taken:
		d.placed[r.key()] = r.name()
		return d.Put(r.path, r.text)
	}
	history, before, err := d.audited()
	if err != nil {
		return err
	}

	value, step := r.copyOfValue(), Step{Action: Renumbered, Record: r.name(), As: r.name()}
	if d.clock.ahead(r.at) {
		var why string
		value, why = d.moveBack(r, history)
		if why != "" {
			return d.keepRecordAside(r, why)
		}
		step.Action, step.At = MovedBack, d.clock.back(rules.At(r.at)).String()
	}
	if id := serialID(value); id != nil && taken {
		*id = d.FreeID(value, idPrefix(*id))
		step.As = *id
	} else if headed, ok := value.(rules.Record); ok {
		step.As = headed.Head().ID
	}
	file, content := r.path, r.text
	changed := step.As != step.Record || step.Action == MovedBack
	if changed {
		file = path.Join(r.kind.Path, step.As+".json")
		if content, err = store.Encode(value); err != nil {
			return err
		}
	}
	if why, err := d.tryFile(file, content, before); err != nil {
		return err
	} else if why != "" {
		return d.keepRecordAside(r, why)
	}
	d.placed[r.key()], d.renamed[r.id] = step.As, step.As
	if changed {
		d.step(step)
	}
	if step.Action == MovedBack {
		return d.Put(asidePath(r.key(), r.path), r.text)
	}
	return nil
}

func idPrefix(id string) string { return strings.TrimRight(id, "0123456789") }

// tryFile adds a file, unless the audit would have a problem more than before. It then says which.
func (d *draft) tryFile(file string, content []byte, before []audit.Problem) (why string, err error) {
	if err := d.Put(file, content); err != nil {
		return "", err
	}
	_, after, err := d.Audit()
	i := slices.IndexFunc(after, func(p audit.Problem) bool { return breaks(p) && !slices.Contains(before, p) })
	switch {
	case err != nil || i < 0:
		return "", err
	case after[i].File != file:
		why = "with it, " + after[i].File + " would break the rule " + after[i].Rule
	case after[i].Rule == "log-pin-holds" || after[i].Rule == "gaps-recompute":
		why = "it rests on runs that the log no longer has in that order"
	default:
		why = "it would break the rule " + after[i].Rule
	}
	return why, d.Remove(file)
}

func (d *draft) keepRecordAside(r *record, why string) error {
	switch r.value.(type) {
	case *rules.Approval:
		why += "; a person can decide again with rota approve"
	case *rules.CoverageReview:
		why += "; rota coverage --save makes another"
	case *rules.Proof:
		why += "; rota prove --save makes another"
	}
	return d.keepAside(r.key(), store.Files{r.path: r.text}, Step{Record: r.name(), Why: why})
}

// moveBack returns a record from the future with a time that has come, or says why it cannot have one.
func (d *draft) moveBack(r *record, h *audit.History) (value any, why string) {
	var pairs []string
	for old, now := range d.renamed {
		pairs = append(pairs, `"`+old+`"`, `"`+now+`"`)
	}
	renamed := *r
	if r.kind.HasHeader { // It may name lines and records that have been moved.
		renamed.text = []byte(strings.NewReplacer(pairs...).Replace(string(r.text)))
	}
	switch value := renamed.copyOfValue().(type) {
	case *rules.Approval:
		if value.Expires == value.DecidedAt { // A decline has no end of its own.
			value.Expires = d.clock.back(value.Expires)
		}
		value.DecidedAt = d.clock.back(value.DecidedAt)
		return value, ""
	case *rules.Pick:
		return value, d.rankAgain(value, h)
	case *rules.Signoff:
		return nil, "it is dated in the future, and its signature covers that date; its reviewer can sign again"
	case rules.Record:
		value.Head().At = d.clock.back(value.Head().At)
		value.Head().ID = value.WantID()
		return value, ""
	}
	return nil, "it is dated in the future, and what it says depends on that date"
}

// rankAgain gives a pick the figures of its new time, if it would then have picked the same scopes.
func (d *draft) rankAgain(pick *rules.Pick, h *audit.History) (why string) {
	const otherChoice = "it is dated in the future, and at the right time it would have picked other scopes"
	catalog, entries := h.Pinned(pick.Catalog), cmp.Or(d.Records.Log.Record, new(rules.Log)).Entries
	pick.AsOf = d.clock.back(pick.AsOf)
	entries = entries[:min(len(entries), pick.Log.Version-1)]
	if catalog == nil || len(entries) > 0 && entries[len(entries)-1].ReviewedAt.UTC().After(pick.AsOf.UTC()) {
		return otherChoice
	}
	var pinner rules.LogPinner
	for _, entry := range entries {
		pinner.Add(entry)
	}
	pressure := map[string]rules.Pressure{}
	for _, candidate := range pick.Candidates {
		pressure[candidate.ScopeID] = candidate.Pressure()
	}
	var approvals []*rules.Approval
	for _, file := range d.Records.Approvals {
		approvals = append(approvals, file.Record)
	}
	at, was := pick.AsOf.UTC(), slices.Sorted(slices.Values(pick.Picked))
	pick.Log, pick.Candidates = pinner.Pin(), catalog.Rank(rules.LatestOf(entries), pressure, at)
	pick.Picked, _ = rules.Choose(pick.Candidates, pick.ScopesPerWindow, rules.InForce(approvals, at), at)
	if !slices.Equal(was, slices.Sorted(slices.Values(pick.Picked))) {
		return otherChoice
	}
	return ""
}
