package compact

import "github.com/rota/rota/rules"

// runLists are the rows of a run, by class.
type runLists map[rules.Class]*list[rules.Row]

var rows = kind[rules.Row]{
	func(r *rules.Row) string { return r.Fingerprint },
	func(r *rules.Row) int {
		return length(claimText, r.Fingerprint, r.Check, r.ProposedVerb) +
			length(r.FindingRef, r.FixRef, r.VerificationRef, r.ClosedRef, r.DecisionRef)
	},
}

// A changeList is the changes to the rows of one class.
type changeList struct {
	class   rules.Class
	changes *rules.ListChanges[rules.Row]
}

func changeLists(c *rules.RunChanges) [8]changeList {
	return [...]changeList{
		{rules.New, &c.New}, {rules.Reopened, &c.Reopened}, {rules.StillOpen, &c.StillOpen}, {rules.GoneUnverified, &c.GoneUnverified},
		{rules.GoneUnexplained, &c.GoneUnexplained}, {rules.NotChecked, &c.NotChecked}, {rules.Fixed, &c.Fixed},
		{rules.DecidedSeen, &c.DecidedSeen},
	}
}

func listsOfRun(run *rules.Run) lists[rules.Run] {
	l := runLists{}
	for _, c := range changeLists(new(rules.RunChanges)) {
		l[c.class] = newList(rows, *run.List(c.class))
	}
	return l
}

func (l runLists) carry(p *progress) {
	for _, row := range l[rules.New].all() {
		l[rules.StillOpen].append(row)
	}
	for _, class := range []rules.Class{rules.New, rules.Reopened, rules.Fixed} {
		for fingerprint := range l[class].all() {
			p.touch(fingerprint)
		}
		if len(l[class].nodes) > 0 {
			l[class] = newList(rows, nil)
		}
	}
}

func (l runLists) apply(stored *rules.Run, p *progress) {
	for _, c := range changeLists(stored.Changes) {
		l[c.class].apply(string(c.class), *c.changes, p)
	}
}

func (l runLists) fill(stored *rules.Run, only []string) *rules.Run {
	run := *stored
	run.Changes = nil
	for class, list := range l {
		if class == rules.New { // Their order is that of the findings, and all of them have changed.
			run.Diff.New = list.items(nil)
		} else {
			*run.List(class) = list.items(only)
		}
	}
	return &run
}

func (l runLists) changesTo(whole *rules.Run, base rules.Base) (_ *rules.Run, ok bool) {
	run, ok := *whole, true
	run.Diff, run.DecidedSeen, run.Changes = rules.Diff{}, nil, &rules.RunChanges{Base: base}
	for _, c := range changeLists(run.Changes) {
		*c.changes = l[c.class].changesTo(*whole.List(c.class), &ok)
	}
	return &run, ok
}

func (l runLists) size() (n int) {
	for _, list := range l {
		n += list.size
	}
	return n
}

func (l runLists) counts() rules.Counts {
	var counts rules.ByClass[int]
	for _, class := range rules.Classes() {
		*counts.Of(class) = len(l[class].nodes)
	}
	return rules.Counts(counts)
}

var runs = recordType[rules.Run]{
	folder: "runs", lists: listsOfRun,
	header: func(r *rules.Run) header {
		h := header{scope: r.ScopeID, previous: r.PreviousRunRef}
		if r.Changes != nil {
			h.base = &r.Changes.Base
		}
		return h
	},
}
