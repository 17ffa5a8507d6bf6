package page

import (
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules/audit"
)

// source is where a step saw its finding, at the commit that its run reviewed.
// The link has no line if that commit's lines may not be the ones that it saw.
func (s *site) source(step *audit.Step) link {
	version := revision.Version(step.Review.TargetVersion)
	commit, changed := version.Commit(), version.Dirty()
	line := step.Details.Line
	if changed || !step.Review.Proven() {
		line = 0
	}
	return link{s.repo.Source(commit, step.Details.Path, line), place(step.Details.Path, step.Details.Line)}
}

// lastSource is where a finding was last seen. Later commits do not have it.
func (s *site) lastSource(f *audit.Finding) link {
	if step := f.LastSeen(); step != nil {
		return s.source(step)
	}
	return link{Text: place(f.Last().Details.Path, f.Last().Details.Line)}
}

func (s *site) commitLink(commit string) link {
	return link{s.repo.Commit(commit), commit[:min(len(commit), 9)]}
}

// comparison leads to what changed between a run's commit and the one before.
func (s *site) comparison(r *audit.Review) link {
	if r.Previous == nil {
		return link{}
	}
	from := revision.Version(r.Previous.TargetVersion).Commit()
	to := revision.Version(r.TargetVersion).Commit()
	return link{s.repo.Compare(from, to), "What changed since " + r.Previous.RunID}
}
