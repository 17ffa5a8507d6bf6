package rules

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strconv"
)

// A Draw is a random sample of the fixes that workers verified, for people to judge.
type Draw struct {
	Act
	Seed   int64     `json:"seed"`
	Rate   float64   `json:"rate"`
	Min    int       `json:"min"`
	Days   int       `json:"days"`
	Strata []Stratum `json:"strata"`
}

// A Stratum is one verifier's part of a draw. It lists its population, because a
// merge can add older verifications later.
type Stratum struct {
	Name       string   `json:"name"`
	Population []string `json:"population"`           // these two are ids of verifications
	Drawn      []string `json:"drawn"`                // in the order of the draw
	DoubledBy  []string `json:"doubled_by,omitempty"` // the ids of critical judgements
}

// WantID implements [Record].
func (d Draw) WantID() string { return digestID("SD-", d) }

// Folder implements [Record].
func (Draw) Folder() string { return "samples" }

// Covers reports whether a line is a worker's verification within the draw's days.
//
// Deprecated: For rota's own use.
func (d Draw) Covers(line *Line) bool {
	at, drawnAt := line.At.UTC(), d.At.UTC()
	return line.Type == Verification && line.Role == Worker && !at.After(drawnAt) && Days(at, drawnAt) <= d.Days
}

// Pick draws from a stratum the verifications with the lowest SHA-256 of "SEED ID".
//
// Deprecated: For rota's own use.
func (d Draw) Pick(s Stratum) []string {
	ticket := make(map[string]string, len(s.Population))
	for _, id := range s.Population {
		ticket[id] = hexSum([]byte(strconv.FormatInt(d.Seed, 10) + " " + id))
	}
	size := min(max(d.Min, share(d.Rate, len(ticket))), len(ticket))
	if len(s.DoubledBy) > 0 {
		size = min(2*size, len(ticket))
	}
	return slices.SortedFunc(maps.Keys(ticket), func(a, b string) int { return cmp.Compare(ticket[a], ticket[b]) })[:size]
}

// share returns rate × of, rounded up. It is exact: in floating point, 0.07 of 100 would be 8.
func share(rate float64, of int) int {
	exact := decimal(rate)
	if exact == nil {
		return 0
	}
	exact.Mul(exact, big.NewRat(int64(-of), 1))
	return -int(new(big.Int).Div(exact.Num(), exact.Denom()).Int64())
}

// Stratify fills in the strata of a draw whose other fields are set. If a worker verified
// a fix several times it takes the last, unless that one is already judged.
//
// Deprecated: For rota's own use.
func (d *Draw) Stratify(ledger Ledger, s Sampling) {
	judged, byName := map[string]bool{}, map[string][]*Line{}
	for _, a := range s.Assessments {
		judged[a.Verification] = true
	}
	for _, lines := range ledger {
		taken := map[[2]string]bool{}
		for _, line := range slices.Backward(lines) {
			name := foldName(line.By)
			key := [2]string{name, line.Fix}
			if !d.Covers(line) || taken[key] || lines.FixVerifiedBy(line) == nil {
				continue
			}
			taken[key] = true
			if !judged[line.ID] {
				byName[name] = append(byName[name], line)
			}
		}
	}
	d.Strata = nil
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		lines := slices.SortedFunc(slices.Values(byName[name]), func(a, b *Line) int { return cmp.Compare(a.ID, b.ID) })
		stratum := Stratum{Name: lines[0].By, DoubledBy: s.unusedCritical(name)}
		for _, line := range lines {
			stratum.Population = append(stratum.Population, line.ID)
		}
		stratum.Drawn = d.Pick(stratum)
		d.Strata = append(d.Strata, stratum)
	}
}

// unusedCritical returns the ids of a worker's critical defects that have not doubled a draw yet.
func (s Sampling) unusedCritical(name string) (ids []string) {
	for _, a := range s.Assessments {
		doubled := func(d *Draw) bool {
			return slices.ContainsFunc(d.Strata, func(stratum Stratum) bool { return slices.Contains(stratum.DoubledBy, a.ID) })
		}
		if a.Defect == Critical && SameName(a.Verifier, name) && !slices.ContainsFunc(s.Draws, doubled) {
			ids = append(ids, a.ID)
		}
	}
	return ids
}

// FixVerifiedBy returns the fix that a verification counts for, or nil.
//
// Deprecated: For rota's own use.
func (ls Lines) FixVerifiedBy(verification *Line) *Line {
	return findLast(ls, func(l *Line) bool { return l.Type == Fix && verification.Verifies(l) })
}

// MaxSeed is the highest whole number that every reader of JSON keeps exact.
const MaxSeed = 1<<53 - 1

// DrawOf returns the id of the first draw that took a verification, or "".
//
// Deprecated: For rota's own use.
func (s Sampling) DrawOf(verification string) string {
	for _, d := range s.Draws {
		if slices.ContainsFunc(d.Strata, func(stratum Stratum) bool { return slices.Contains(stratum.Drawn, verification) }) {
			return d.ID
		}
	}
	return ""
}
