package rules

import (
	"maps"
	"math"
	"slices"
	"time"
)

// A Defect is what a person found wrong with a fix that a worker verified.
type Defect string

// The defects.
const (
	NoDefect Defect = "none"
	Minor    Defect = "minor"
	Major    Defect = "major"
	Critical Defect = "critical"
)

// Defects returns the defects, least severe first.
//
// Deprecated: For rota's own use.
func Defects() []Defect { return []Defect{NoDefect, Minor, Major, Critical} }

// Invalidates reports whether the defect invalidates a verification, and counts against its verifier.
func (d Defect) Invalidates() bool { return d == Major || d == Critical }

// A SampleJudgement is a person's judgement of one verification.
type SampleJudgement struct {
	Act
	Fingerprint  string `json:"fingerprint"`
	Verification string `json:"verification"`
	Verifier     string `json:"verifier"`
	// Draw is "" if no draw took the verification. It is then not a random sample,
	// and is left out of the defect rates.
	Draw   string   `json:"draw,omitzero"`
	Defect Defect   `json:"defect"`
	Note   string   `json:"note,omitzero"`
	Spends []string `json:"spends,omitempty"` // the ids that it invalidates: all of the fix's verifications so far
}

// WantID implements [Record].
func (a SampleJudgement) WantID() string { return digestID("SJ-", a) }

// Folder implements [Record].
func (SampleJudgement) Folder() string { return "sample-judgements" }

// A Resume is a person's decision to trust a suspended worker again.
type Resume struct {
	Act
	Verifier string `json:"verifier"`
}

// WantID implements [Record].
func (r Resume) WantID() string { return digestID("SU-", r) }

// Folder implements [Record].
func (Resume) Folder() string { return "sample-resumes" }

// Sampling holds the records of sampling, each kind oldest first.
type Sampling struct {
	Draws       []*Draw
	Assessments []*SampleJudgement
	Resumes     []*Resume
}

// The limits used by the report and by suspensions.
const (
	SampleDays       = 30
	ToleratedDefects = 0.01
	minJudged        = 10
)

// Wilson returns the 95% score interval of a proportion. With no trials it is 0 to 1.
//
// Deprecated: For rota's own use.
func Wilson(hits, trials int) (low, high float64) {
	if trials == 0 {
		return 0, 1
	}
	const z = 1.959963984540054
	bound := func(hits int) float64 {
		k, n := float64(hits), float64(trials)
		if hits == 0 {
			return 0
		}
		// The conversion forbids a fused multiply-add, so that all machines agree.
		return (k + z*z/2 - float64(z*math.Sqrt(k*(n-k)/n+z*z/4))) / (n + z*z)
	}
	return bound(hits), 1 - bound(trials-hits)
}

// A Quality is how often one worker's verifications were wrong.
type Quality struct {
	Name    string  `json:"name"`
	Judged  int     `json:"judged"`
	Defects int     `json:"defects"` // major and critical
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
}

// Report returns the quality of each worker that was ever drawn, by name, over
// the last [SampleDays] at t.
func (s Sampling) Report(t time.Time) (report []Quality) {
	names := map[string]string{}
	for _, d := range s.Draws {
		for _, stratum := range d.Strata {
			names[foldName(stratum.Name)] = stratum.Name
		}
	}
	for _, key := range slices.Sorted(maps.Keys(names)) {
		q := Quality{Name: names[key]}
		for _, a := range s.Rated(key, t) {
			q.count(a, 1)
		}
		q.Low, q.High = Wilson(q.Defects, q.Judged)
		report = append(report, q)
	}
	return report
}

// Rated returns the judgements that a worker's quality at t is computed from, oldest first.
func (s Sampling) Rated(name string, t time.Time) []*SampleJudgement {
	return slices.DeleteFunc(s.sampled(name), func(a *SampleJudgement) bool { return Days(a.At.UTC(), t) > SampleDays })
}

func (q *Quality) count(a *SampleJudgement, n int) {
	q.Judged += n
	if a.Defect.Invalidates() {
		q.Defects += n
	}
}

func (q Quality) suspends() bool {
	low, _ := Wilson(q.Defects, q.Judged)
	return q.Judged >= minJudged && low > ToleratedDefects
}

// sampled returns the judgements of a worker's drawn verifications, oldest first.
// Each verification has one: the first that invalidates it, or else the first.
func (s Sampling) sampled(name string) []*SampleJudgement {
	chosen := map[string]*SampleJudgement{}
	for _, a := range s.Assessments {
		first := chosen[a.Verification]
		replaces := first == nil || a.Defect.Invalidates() && !first.Defect.Invalidates()
		if replaces && a.Draw != "" && SameName(a.Verifier, name) {
			chosen[a.Verification] = a
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Assessments), func(a *SampleJudgement) bool { return chosen[a.Verification] != a })
}

// A Suspension is a period in which a worker may not verify.
type Suspension struct {
	From   time.Time
	Resume *Resume // nil while it lasts
}

// Suspensions returns a worker's suspensions up to t, oldest first. Each resume
// starts a new count, and only a resume by someone else ends a suspension.
func (s Sampling) Suspensions(name string, t time.Time) (all []Suspension) {
	rest := s.sampled(name)
	for _, resume := range s.Resumes {
		if !SameName(resume.Verifier, name) || SameName(resume.By, name) {
			continue
		}
		n := 0
		for n < len(rest) && resume.After(&rest[n].Act) {
			n++
		}
		if from, suspended := suspendedFrom(rest[:n], resume.At.UTC()); suspended {
			all = append(all, Suspension{from, resume})
		}
		rest = rest[n:]
	}
	if from, suspended := suspendedFrom(rest, t); suspended {
		all = append(all, Suspension{From: from})
	}
	return all
}

// Suspended reports whether a worker may not verify at t. No record may be later than t.
func (s Sampling) Suspended(name string, t time.Time) bool {
	all := s.Suspensions(name, t)
	return len(all) > 0 && all[len(all)-1].Resume == nil
}

// suspendedFrom slides a window of [SampleDays] over the judgements. The defect rate can
// pass the limit when a defect enters, or when a day of correct verifications leaves.
func suspendedFrom(judged []*SampleJudgement, until time.Time) (from time.Time, suspended bool) {
	var window Quality
	leaves := func(i int) time.Time { return judged[i].At.UTC().Truncate(24*time.Hour).AddDate(0, 0, SampleDays+1) }
	for in, out := 0, 0; out < len(judged); {
		from = leaves(out)
		if in < len(judged) && judged[in].At.UTC().Before(from) {
			from = judged[in].At.UTC()
			window.count(judged[in], 1)
			in++
		} else {
			for ; out < in && leaves(out).Equal(from); out++ {
				window.count(judged[out], -1)
			}
		}
		if from.After(until) {
			break
		} else if window.suspends() {
			return from, true
		}
	}
	return time.Time{}, false
}
