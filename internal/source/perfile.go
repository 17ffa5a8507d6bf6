package source

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// fileReports are what [check.Check.PerFile] checks have said about single files, so that no file is
// checked twice as it is. They are safe for concurrent use.
type fileReports struct {
	mu            sync.Mutex
	recent, older map[fileKey]*fileReport
}

// A fileKey has all that a report on a file depends on.
type fileKey struct {
	check, path string
	content     string // a digest of it
	setting     string // see [listing.setting]
}

type fileReport struct {
	sightings, suppressed []track.Sighting
	call                  *check.Result // that gave it, without any sightings
}

func newFileReports() *fileReports { return &fileReports{recent: map[fileKey]*fileReport{}} }

func (f *fileReports) get(key fileKey) *fileReport {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.recent[key] == nil && f.older[key] != nil {
		f.recent[key] = f.older[key]
	}
	return f.recent[key]
}

// age forgets the reports that were not used since it was last called.
func (f *fileReports) age() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.recent, f.older = map[fileKey]*fileReport{}, f.recent
}

// add divides a result among the files that it is of. It cannot if the call failed,
// or has a finding in none of them, since that may be about any of the files.
func (f *fileReports) add(keys []fileKey, result check.Result) (divided bool) {
	call, byPath := result, map[string]*fileReport{}
	call.Sightings, call.Suppressed = nil, nil
	for _, key := range keys {
		byPath[key.path] = &fileReport{call: &call}
	}
	elsewhere := func(s track.Sighting) bool { return byPath[s.Path] == nil }
	if !result.Complete() || slices.ContainsFunc(result.Sightings, elsewhere) || slices.ContainsFunc(result.Suppressed, elsewhere) {
		return false
	}
	for _, s := range result.Sightings {
		byPath[s.Path].sightings = append(byPath[s.Path].sightings, s)
	}
	for _, s := range result.Suppressed {
		byPath[s.Path].suppressed = append(byPath[s.Path].suppressed, s)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, key := range keys {
		f.recent[key] = byPath[key.path]
	}
	return true
}

// join returns the result that one call on some files would have given. It needs a report on each.
func (f *fileReports) join(keys []fileKey) check.Result {
	result := *f.get(keys[0]).call
	result.Rules = map[string]rules.RuleText{}
	var said []string
	for _, key := range keys {
		report := f.get(key)
		result.Sightings = append(result.Sightings, report.sightings...)
		result.Suppressed = append(result.Suppressed, report.suppressed...)
		result.AllSuppressed = result.AllSuppressed && report.call.AllSuppressed
		for _, s := range report.sightings {
			said = append(said, s.Rule, s.Path, s.Title, s.Marks.Text)
			if text, described := report.call.Rules[s.Rule]; described {
				result.Rules[s.Rule] = text
			}
		}
	}
	result.Output = rules.Digest(said)
	return result
}

// A listing is the files of a version, as a check sees them.
type listing struct {
	files   []string // sorted
	entries map[string]git.Entry
	// setting stands for what a report on a file depends on besides that file. Unless rota knows that, it is the whole version.
	setting string
}

type listingKey struct {
	version revision.Version
	check   string
}

// list returns nil if the check's reports cannot be kept by file.
func (p *Past) list(ctx context.Context, version revision.Version, c *check.Check) *listing {
	const mostKept = 16
	key := listingKey{version, c.Name}
	if l, known := p.listings[key]; known || !c.PerFile() {
		return l
	}
	if len(p.listings) == mostKept {
		clear(p.listings)
	}
	p.listings[key] = p.newListing(ctx, version, c)
	return p.listings[key]
}

func (p *Past) newListing(ctx context.Context, version revision.Version, c *check.Check) *listing {
	entries, filesErr := p.Git.RegularFiles(ctx, version.Tree())
	included, configErr := c.IncludedFiles(p.today())
	// A checkout has today's text of a config file, and not that of the version.
	if filesErr != nil || configErr != nil || slices.ContainsFunc(append(c.ConfigFiles(p.today()), included...), c.Takes) {
		return nil
	}
	maps.DeleteFunc(entries, func(file string, _ git.Entry) bool { return p.InWorkspace(file) || c.Configures(file) })
	l := &listing{files: slices.Sorted(maps.Keys(entries)), entries: entries, setting: string(version)}
	if c.KnownInputs() {
		l.setting = marks.Hash(slices.DeleteFunc(slices.Clone(l.files), func(file string) bool { return !c.Reads(file) })...)
	}
	return l
}

// keys returns those of the files that a check takes in a trial.
func (l *listing) keys(c *check.Check, trial Trial) (keys []fileKey) {
	for _, file := range trial.Only {
		key := fileKey{c.Name, file, l.entries[file].ID, l.setting}
		if text, replaced := trial.Replaced[file]; replaced {
			key.content = marks.Hash(text)
		}
		if key.content != "" && c.Takes(file) {
			keys = append(keys, key)
		}
	}
	return keys
}

// tryByFile runs a check on those of the files of which there is no report yet, and returns the result for them all.
// If it has no such result, the caller must run the check itself.
func (p *Past) tryByFile(ctx context.Context, kept *fileReports, trial Trial, c *check.Check, now time.Time) (_ check.Result, ok bool) {
	l := p.list(ctx, trial.Version, c)
	if l == nil {
		return check.Result{}, false
	}
	for file := range trial.Replaced {
		if !slices.Contains(trial.Only, file) { // It is there to change the report on others.
			return check.Result{}, false
		}
	}
	keys := l.keys(c, trial)
	missing := slices.DeleteFunc(slices.Clone(keys), func(key fileKey) bool { return kept.get(key) != nil })
	if len(keys) == 0 {
		return check.Result{}, false
	} else if len(missing) == 0 {
		return kept.join(keys), true
	}
	trial.Only = nil
	for _, key := range missing {
		trial.Only = append(trial.Only, key.path)
	}
	result := p.call(ctx, trial, c, Scope{}, now)
	if !kept.add(missing, result) {
		return result, len(missing) == len(keys)
	}
	return kept.join(keys), true
}
