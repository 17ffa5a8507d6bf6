package rules

import "slices"

// A Cycle is one round of review of a change. A change has at most two, and may be
// sent back once in each.
type Cycle struct {
	Second  bool
	Reviews []*ChangeReview // those of this cycle that count, oldest first
	// Correction is the review that sent the change back, until a recheck approves.
	Correction *ChangeReview
	Tripped    bool            // it was sent back twice
	Decision   *ChangeDecision // the latest since then
	// Void holds the records of either cycle that do not count, by id. Merging
	// branches can produce them.
	Void map[string]Refusal

	corrected bool
	isAuthor  func(name string) bool
}

// Cycle replays a change. Its authors are those who submitted it, and the ones given.
func (c *Change) Cycle(authors ...string) *Cycle {
	for _, p := range c.Submissions() {
		authors = append(slices.Clip(authors), p.By)
	}
	cycle := &Cycle{Void: map[string]Refusal{}, isAuthor: func(name string) bool {
		return slices.ContainsFunc(authors, func(author string) bool { return SameName(author, name) })
	}}
	for _, step := range c.Steps {
		var refusal Refusal
		switch step := step.(type) {
		case *ChangeReview:
			// A request for a correction counts even if its reviewer has become an author.
			// Otherwise that would be a way around the limit on corrections.
			refusal = cycle.RefusesReview(step)
			if refusal == "" || step.Corrects() && !cycle.Tripped {
				refusal = ""
				cycle.review(step)
			}
		case *ChangeDecision:
			refusal = cycle.RefusesDecision(step)
			if refusal == "" {
				cycle.decide(step)
			}
		}
		if refusal != "" {
			cycle.Void[step.Head().ID] = refusal
		}
	}
	return cycle
}

// RefusesReview says why a review may not come next.
//
// Deprecated: For rota's own use.
func (c *Cycle) RefusesReview(r *ChangeReview) Refusal {
	switch owner := c.Rechecker(); {
	case c.isAuthor(r.By):
		return DistinctReviewerRequired
	case c.Tripped && c.Second:
		return ChangeTerminal
	case c.Tripped:
		return BreakerTripped
	case r.Approves() && owner != "" && !SameName(owner, r.By):
		return SameReviewerRequired
	}
	return ""
}

// RefusesDecision says why a decision may not come next.
//
// Deprecated: For rota's own use.
func (c *Cycle) RefusesDecision(d *ChangeDecision) Refusal {
	switch {
	case d.Route == Redesign && d.Role != Person:
		return PersonRequired
	case !c.Tripped:
		return NothingToDecide
	case c.Second:
		return ChangeTerminal
	}
	return ""
}

// Rechecker returns the only reviewer who may approve the correction. It returns "" if
// none is open, or if anyone may because that reviewer is now an author or unavailable.
//
// Deprecated: For rota's own use.
func (c *Cycle) Rechecker() string {
	if c.Correction == nil || c.isAuthor(c.Correction.By) {
		return ""
	}
	if findLast(c.Reviews, func(r *ChangeReview) bool { return SameName(r.By, c.Correction.By) }).Verdict == Unavailable {
		return ""
	}
	return c.Correction.By
}

func (c *Cycle) review(r *ChangeReview) {
	c.Reviews = append(c.Reviews, r)
	switch {
	case r.Corrects():
		c.Tripped, c.Correction, c.corrected = c.corrected, r, true
	case r.Approves():
		c.Correction = nil
	}
}

func (c *Cycle) decide(d *ChangeDecision) {
	c.Decision = d
	if d.Route == Redesign {
		*c = Cycle{Second: true, Void: c.Void, isAuthor: c.isAuthor}
	}
}
