package rules

import "slices"

// A Cycle is how far the review of a change has come. A change has two at most,
// and each allows one correction.
type Cycle struct {
	Second  bool
	Reviews []*ChangeReview // those of this cycle that count, oldest first
	// Correction is the review that sent the change back, until a recheck approves.
	Correction *ChangeReview
	Tripped    bool
	Decision   *ChangeDecision // the latest since it tripped
	// Void holds the records that count for nothing, by id, in either cycle.
	// Branches that did not know of each other can make them.
	Void map[string]Refusal

	corrected bool
	isAuthor  func(name string) bool
}

// Cycle replays a change. Its authors are whoever opened it, and those named.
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
			// A correction stands even if its reviewer has since joined in, or doing
			// so would be a way around the breaker.
			if refusal = cycle.RefusesReview(step); refusal == "" || step.Corrects() && !cycle.Tripped {
				refusal = ""
				cycle.review(step)
			}
		case *ChangeDecision:
			if refusal = cycle.RefusesDecision(step); refusal == "" {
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

// Rechecker returns the one reviewer who can lift the correction. It returns ""
// if there is none to lift, or if that reviewer has become an author or is on
// record as unavailable, so that anyone can.
func (c *Cycle) Rechecker() string {
	if c.Correction == nil || c.isAuthor(c.Correction.By) {
		return ""
	}
	if c.last(func(r *ChangeReview) bool { return SameName(r.By, c.Correction.By) }).Verdict == Unavailable {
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
	if c.Decision = d; d.Route == Redesign {
		*c = Cycle{Second: true, Void: c.Void, isAuthor: c.isAuthor}
	}
}

func (c *Cycle) last(fits func(*ChangeReview) bool) *ChangeReview {
	for _, r := range slices.Backward(c.Reviews) {
		if fits(r) {
			return r
		}
	}
	return nil
}
