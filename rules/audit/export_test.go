package audit

// Started lets the tests see the spans that begin in the run.
func (r *Review) Started() []*Span { return r.started }
