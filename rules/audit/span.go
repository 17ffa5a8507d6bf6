package audit

import (
	"cmp"
	"slices"

	"github.com/rota/rota/rules"
)

// A Span is a stretch of consecutive runs of one scope that all had the same result for a finding.
type Span struct {
	Step // in the first of them

	row rules.Row // a copy, so that the run's own rows need not be kept
	end *Review   // nil while it goes on
}

// End returns the span's last run.
func (s *Span) End() *Review {
	if s.end != nil {
		return s.end
	}
	return s.Review.Scope.Last()
}

// Last returns the finding's step in the span's last run.
func (s *Span) Last() *Step { return s.In(s.End()) }

// Reviews returns the span's runs, oldest first.
func (s *Span) Reviews() []*Review {
	return slices.Clip(s.Review.Scope.Reviews[s.Review.nth : s.End().nth+1])
}

// In returns the finding's step in one of the span's runs.
func (s *Span) In(r *Review) *Step {
	switch f := s.Finding; {
	case f.Steps != nil:
		i, _ := slices.BinarySearchFunc(f.Steps, r.index, func(step *Step, index int) int { return step.Review.index - index })
		return f.Steps[i]
	case r == s.Review:
		return &s.Step
	case r == f.last.Review:
		return &f.last
	}
	step := s.Step
	step.Review = r
	return &step
}

// reaches reports whether the span lasted until a run of its scope that is not before its first.
func (s *Span) reaches(r *Review) bool { return s.end == nil || s.end.index >= r.index }

// goesOnWith reports whether a step of the scope's next run only repeats the span. A move is not repeated.
func (s *Span) goesOnWith(step *Step) bool {
	return s.end == nil && s.MovedFrom() == nil && s.Class == step.Class && s.row == *step.Row && s.Check == step.Check &&
		s.Code == step.Code && s.NewlyReported == step.NewlyReported && s.checkChangedIn == step.checkChangedIn &&
		sameValue(s.Details, step.Details) && sameValue(s.Unsettled, step.Unsettled)
}

func sameValue[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }

// AllSteps returns a step for each finding that the run lists or closes, in the order of [History.Findings].
func (r *Review) AllSteps() []*Step {
	var steps []*Step
	for _, span := range r.spans {
		if span.reaches(r) {
			steps = append(steps, span.In(r))
		}
	}
	slices.SortFunc(steps, func(a, b *Step) int { return cmp.Compare(a.Finding.index, b.Finding.index) })
	return steps
}

// stop ends the finding's span with its scope's last run, unless it has ended already.
func (f *Finding) stop() {
	if len(f.Spans) > 0 && f.lastSpan().end == nil {
		span := f.lastSpan()
		span.end = span.End()
		span.Review.Scope.ongoing--
	}
}

// foldSpans lengthens the span of each finding whose step repeats it, and starts one for each other
// step. It ends the span of a finding that the entry covers and gives no step.
func (h *History) foldSpans(e *entry) {
	scope := e.Scope
	for _, f := range e.covered {
		if f.step == nil {
			f.stop()
		}
	}
	for i := range e.steps {
		step, f := &e.steps[i], e.steps[i].Finding
		if len(f.Spans) == 0 || !f.lastSpan().goesOnWith(step) {
			f.stop()
			span := &Span{Step: *step, row: *step.Row}
			span.Row = &span.row
			f.Spans, e.started = append(f.Spans, span), append(e.started, span)
		}
		f.step, f.last = nil, f.lastSpan().Step
		f.last.Review = e.Review
	}
	slices.SortFunc(e.started, func(a, b *Span) int { return cmp.Compare(a.Finding.index, b.Finding.index) })
	scope.ongoing += len(e.started)

	// Runs share one list of spans until half of those have ended, so the lists take memory in step with the changes.
	if e.Previous != nil {
		e.spans = e.Previous.spans
	}
	switch {
	case !h.spansOnly: // [Review.Steps] are in the order of the run's rows.
		e.spans = mapped(e.steps, func(step Step) *Span { return step.Finding.lastSpan() })
		return
	case len(e.spans)+len(e.started) > 2*scope.ongoing:
		e.spans = slices.DeleteFunc(slices.Clone(e.spans), func(s *Span) bool { return s.end != nil })
	}
	e.spans = append(e.spans, e.started...)
}

// finishSteps makes each finding's last step ready to read. Unless the history is of spans only, it gives every step.
func (h *History) finishSteps() {
	h.hideTextsNearSecrets()
	for _, f := range h.findings {
		f.last = f.lastSpan().Step
		f.last.Review, f.finished = f.lastSpan().End(), true
	}
	if h.spansOnly {
		return
	}
	for _, r := range h.reviews {
		if r.Steps == nil && r.Run != nil {
			r.Steps = make([]Step, len(r.spans))
		}
		for i, span := range r.spans {
			r.Steps[i] = span.Step
			r.Steps[i].Review = r
			span.Finding.Steps = append(span.Finding.Steps, &r.Steps[i])
		}
	}
}
