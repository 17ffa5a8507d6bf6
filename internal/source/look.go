package source

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// A Look is what one check made of one scope.
type Look struct {
	Check     string           `json:"check"`
	Status    check.Status     `json:"status"`
	Reason    string           `json:"reason,omitzero"` // for a status other than complete
	Version   string           `json:"version,omitzero"`
	Idle      string           `json:"idle,omitzero"` // its configuration, if it had no file to run on and so no Version
	Output    string           `json:"output_sha256,omitzero"`
	Sightings []track.Sighting `json:"findings"`

	passed map[string]bool // the marks of the tests that passed
}

// NotRun returns the look of a check that did not run.
func NotRun(name, reason string) Look { return Look{Check: name, Status: check.NotRun, Reason: reason} }

// Ran reports whether the check gave a report, whole or not.
func (l Look) Ran() bool { return l.Status != check.NotRun }

// Complete reports whether what the check did not report is not there.
func (l Look) Complete() bool { return l.Status == check.Complete }

// Passed reports whether the test with this mark ran and passed.
func (l Look) Passed(test string) bool { return l.passed[test] }

// Look runs a check on a scope as it is on disk. If a report is supplied it reads
// that instead.
func (f *Folder) Look(ctx context.Context, c *check.Check, scope Scope, now time.Time, supplied io.Reader) Look {
	target := check.Target{
		Dir: f.Dir, Cache: f.cache(), Selector: scope.Selector, Files: f.Files(scope), Tree: f.tree, Now: now,
		Written: func(path string) []time.Time { return f.Repo.Written(ctx, path) },
	}
	if supplied != nil {
		return lookOf(c, target, c.Read(target, supplied))
	}
	return lookOf(c, target, c.Run(ctx, target))
}

// cache returns where a tool may keep what it learns of this folder, or "".
func (f *Folder) cache() string {
	all, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(all, "rota", track.Hash(f.Dir))
}

func lookOf(c *check.Check, target check.Target, outcome check.Outcome) Look {
	look := Look{Check: c.Name, Status: outcome.Status, Reason: outcome.Reason, Version: outcome.Version, Output: outcome.Output, passed: map[string]bool{}}
	if look.Complete() && look.Version == "" {
		look.Idle = c.Configuration(target)
	}
	for _, test := range outcome.Passed {
		look.passed[track.Hash(test)] = true
	}
	for _, found := range outcome.Findings {
		details := rules.Details{Severity: found.Severity, Title: found.Title, Rule: found.Rule, Path: found.Path, Line: found.Line}
		if found.Test != "" {
			details.Marks.Test = track.Hash(found.Test)
		}
		look.Sightings = append(look.Sightings, track.Sighting{Check: c.Name, Given: found.Fingerprint, Details: details})
	}
	if err := track.Mark(target.Dir, look.Sightings); err != nil {
		return NotRun(c.Name, err.Error())
	}
	return look
}
