package compact

import "github.com/rota/rota/rules"

// evidenceLists are what a run's evidence says of each finding.
type evidenceLists struct {
	seen          map[string]*list[string] // by check
	open          *list[rules.OpenFinding]
	closed        *list[rules.Closure]
	fixes         *list[rules.FixClaim]
	verifications *list[rules.VerificationClaim]
	details       *table[rules.Details]
	unsettled     *table[rules.Unsettled]

	added []rules.OpenFinding // to seen, by the last record
}

var (
	fingerprints = kind[string]{func(f *string) string { return *f }, func(f *string) int { return length(`"",`, *f) }}
	openFindings = kind[rules.OpenFinding]{
		func(o *rules.OpenFinding) string { return o.Fingerprint },
		func(o *rules.OpenFinding) int { return length(claimText, o.Fingerprint, o.Check) },
	}
	closures = kind[rules.Closure]{
		func(c *rules.Closure) string { return c.Fingerprint },
		func(c *rules.Closure) int { return length(claimText, c.Fingerprint, c.ClosedRef) },
	}
	fixes = kind[rules.FixClaim]{
		func(c *rules.FixClaim) string { return c.Fingerprint },
		func(c *rules.FixClaim) int { return length(claimText, c.Fingerprint, c.FixRef) },
	}
	verifications = kind[rules.VerificationClaim]{
		func(c *rules.VerificationClaim) string { return c.Fingerprint },
		func(c *rules.VerificationClaim) int {
			return length(claimText, c.Fingerprint, c.VerificationRef, string(c.VerifiedBy))
		},
	}
)

func sizeOfDetails(d *rules.Details) int {
	m := &d.Marks
	return length(d.Title, d.Rule, d.Path, m.Text, m.Around, m.Test, m.Suite, m.Tool, m.Message)
}

func sizeOfDoubt(u *rules.Unsettled) int {
	b := &u.Basis
	return length(u.Detail, u.Commit, b.Inputs, b.Files, b.Path, b.History, b.Reported, b.Home, b.Version)
}

func listsOfEvidence(e *rules.Evidence) lists[rules.Evidence] {
	l := &evidenceLists{
		seen: map[string]*list[string]{}, open: newList(openFindings, e.PreviousOpen), closed: newList(closures, e.ClosedBefore),
		fixes: newList(fixes, e.Fixes), verifications: newList(verifications, e.Verifications),
		details: newTable(sizeOfDetails, e.Details), unsettled: newTable(sizeOfDoubt, e.Unsettled),
	}
	for _, check := range sortedKeys(e.SeenNow) {
		l.seen[check] = newList(fingerprints, e.SeenNow[check])
		l.noteAdded(check, e.SeenNow[check])
	}
	return l
}

func (l *evidenceLists) noteAdded(check string, seen []string) {
	for _, fingerprint := range seen {
		l.added = append(l.added, rules.OpenFinding{Fingerprint: fingerprint, Check: check})
	}
}

func (l *evidenceLists) carry(p *progress) {
	for _, seen := range l.added {
		if !l.open.has(seen.Fingerprint) && !l.closed.has(seen.Fingerprint) {
			l.open.append(seen)
			p.touch(seen.Fingerprint)
		}
	}
	l.added = nil
}

func (l *evidenceLists) apply(stored *rules.Evidence, p *progress) {
	c := stored.Changes
	l.applySeen(c.SeenNow, p)
	l.open.apply("previous_open", c.PreviousOpen, p)
	l.closed.apply("closed_before", c.ClosedBefore, p)
	l.fixes.apply("fixes", c.Fixes, p)
	l.verifications.apply("verifications", c.Verifications, p)
	l.unsettled.apply("unsettled", c.Unsettled, p)
	l.details.apply("details", c.Details, p)
	for _, fingerprint := range sortedKeys(c.Lines) {
		details, has := l.details.values[fingerprint]
		if !has {
			p.notInBase("lines", fingerprint)
		}
		details.Line = c.Lines[fingerprint]
		l.details.set(fingerprint, details)
		p.touch(fingerprint)
	}
}

func (l *evidenceLists) applySeen(changes map[string]rules.ListChanges[string], p *progress) {
	for _, check := range sortedKeys(l.seen) {
		if _, stays := changes[check]; !stays {
			p.touch(l.seen[check].items(nil)...)
			delete(l.seen, check)
		}
	}
	for _, check := range sortedKeys(changes) {
		l.seenBy(check).apply("seen_now."+check, changes[check], p)
		for _, insertion := range changes[check].Insert {
			l.noteAdded(check, insertion.Items)
		}
	}
}

func (l *evidenceLists) seenBy(check string) *list[string] {
	if l.seen[check] == nil {
		l.seen[check] = newList(fingerprints, nil)
	}
	return l.seen[check]
}

func (l *evidenceLists) fill(stored *rules.Evidence, only []string) *rules.Evidence {
	e := *stored
	e.Changes, e.SeenNow = nil, make(map[string][]string, len(l.seen))
	for check, seen := range l.seen {
		e.SeenNow[check] = seen.items(only)
	}
	e.PreviousOpen, e.ClosedBefore = l.open.items(only), l.closed.items(only)
	e.Fixes, e.Verifications = l.fixes.items(only), l.verifications.items(only)
	e.Details, e.Unsettled = l.details.items(only), l.unsettled.items(only)
	return &e
}

func (l *evidenceLists) changesTo(whole *rules.Evidence, base rules.Base) (_ *rules.Evidence, ok bool) {
	ok = true
	c := &rules.EvidenceChanges{
		Base: base, SeenNow: map[string]rules.ListChanges[string]{}, Lines: map[string]int{},
		PreviousOpen: l.open.changesTo(whole.PreviousOpen, &ok), ClosedBefore: l.closed.changesTo(whole.ClosedBefore, &ok),
		Fixes: l.fixes.changesTo(whole.Fixes, &ok), Verifications: l.verifications.changesTo(whole.Verifications, &ok),
		Details: l.details.changesTo(whole.Details), Unsettled: l.unsettled.changesTo(whole.Unsettled),
	}
	for check, seen := range whole.SeenNow {
		c.SeenNow[check] = l.seenBy(check).changesTo(seen, &ok)
	}
	for fingerprint, details := range c.Details.Set { // One added line moves every finding below it.
		old, had := l.details.values[fingerprint]
		old.Line = details.Line
		if had && old == details {
			c.Lines[fingerprint] = details.Line
			delete(c.Details.Set, fingerprint)
		}
	}
	if len(c.Details.Set) == 0 {
		c.Details.Set = nil
	}
	e := *whole
	e.SeenNow, e.PreviousOpen, e.ClosedBefore, e.Fixes, e.Verifications, e.Details, e.Unsettled = nil, nil, nil, nil, nil, nil, nil
	e.Changes = c
	return &e, ok
}

func (l *evidenceLists) size() int {
	n := l.open.size + l.closed.size + l.fixes.size + l.verifications.size + l.details.size + l.unsettled.size
	for _, seen := range l.seen {
		n += seen.size
	}
	return n
}

var evidence = recordType[rules.Evidence]{
	folder: "evidence", lists: listsOfEvidence,
	header: func(e *rules.Evidence) header {
		h := header{scope: e.ScopeID, previous: e.PreviousRun}
		if e.Changes != nil {
			h.base = &e.Changes.Base
		}
		return h
	},
}
