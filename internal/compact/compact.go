// Package compact stores a large run, and its evidence, as changes from the scope's previous
// run, and makes them whole again. A run takes time in step with its changes. It does no I/O.
package compact

import (
	"cmp"
	"slices"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// A Run is a run and its evidence, with their changes applied. It can be used until its [Reader] is called again.
type Run struct {
	Name   string
	Stored rules.RunFiles

	run      link[rules.Run]
	evidence link[rules.Evidence]
}

// Whole returns the files as they would read if they had been written in full.
func (r *Run) Whole() rules.RunFiles { return r.Only(nil) }

// Only returns the files with no other findings than these, which must include all that [Run.Changed] returns.
func (r *Run) Only(fingerprints []string) rules.RunFiles {
	files := rules.RunFiles{Run: r.run.filled(fingerprints), Evidence: r.evidence.filled(fingerprints)}
	if lists, ok := r.run.lists.(runLists); ok {
		files.Run.Excess = append(format.ExcessRows(lists.counts(), len(lists[rules.DecidedSeen].nodes)), files.Run.Excess...)
	}
	return files
}

// Changed returns the findings of which the changes make the run or its evidence say anything
// else than its base, some more than once. It is not ok unless both are stored as changes.
func (r *Run) Changed() (fingerprints []string, ok bool) {
	return slices.Concat(r.run.touched, r.evidence.touched), r.run.lists != nil && r.evidence.lists != nil
}

// Base returns the name of the run that it rests on, or "".
func (r *Run) Base() string { return baseOf(r.Stored) }

func baseOf(files rules.RunFiles) string {
	return cmp.Or(runs.headerOf(files.Run).base, evidence.headerOf(files.Evidence).base, &noBase).RunID
}

var noBase rules.Base

// Counts returns the counts of the whole run. They are zero if it could not be read.
func (r *Run) Counts() (counts rules.Counts) {
	if lists, ok := r.run.lists.(runLists); ok {
		return lists.counts()
	} else if run := r.run.file.Record; run != nil {
		return run.Diff.Counts()
	}
	return counts
}

// Wanted reports whether a workspace stores a run as its changes: it is
// of format 2 or later, and the run has more rows than the original format allows.
func Wanted(config rules.Config, run *rules.Run) bool {
	return config.Format >= 2 && !run.FirstRun && len(format.ExcessRows(run.Diff.Counts(), len(run.DecidedSeen))) > 0
}

// OnFile returns what to encode for a run or its evidence: if it has changes, it has no lists.
// Any other record is returned as it is.
func OnFile(record any) any {
	type omitted = struct{}
	switch record := record.(type) {
	case *rules.Run:
		if record.Changes != nil {
			return struct {
				*rules.Run
				Diff        omitted `json:"diff,omitzero"`
				DecidedSeen omitted `json:"decided_seen,omitzero"`
			}{Run: record}
		}
	case *rules.Evidence:
		if record.Changes != nil {
			return struct {
				*rules.Evidence
				PreviousOpen  omitted `json:"previous_open,omitzero"`
				ClosedBefore  omitted `json:"closed_before,omitzero"`
				SeenNow       omitted `json:"seen_now,omitzero"`
				Fixes         omitted `json:"fixes,omitzero"`
				Verifications omitted `json:"verifications,omitzero"`
			}{Evidence: record}
		}
	}
	return record
}

// WithDigests works out the digests that the next run of a chain will need, so that a reader can do so on all cores.
func WithDigests(files rules.RunFiles) rules.RunFiles {
	if runs.headerOf(files.Run).base != nil {
		files.Run.Digest = Digest(files.Run.Record)
	}
	if evidence.headerOf(files.Evidence).base != nil {
		files.Evidence.Digest = Digest(files.Evidence.Record)
	}
	return files
}

// Digest returns the digest of a run or its evidence as it is on file.
func Digest(record any) string { return rules.Digest(OnFile(record)) }
