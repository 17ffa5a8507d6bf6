package rules

import (
	"math"
	"math/big"
	"strconv"
)

// Pressure is what, besides time, moves a scope up the rotation.
type Pressure struct {
	Churn    float64 // since the last review, in the scope's measure; finite and not negative
	OpenHigh int     // open P0 and P1 findings
}

// Terms are the three parts of a score, before rounding.
type Terms struct {
	Age      float64 // days ÷ interval
	Churn    float64 // churn ÷ cap, at most 1
	Findings float64 // 0.5 for each open P0 or P1 finding, at most 1
}

// Terms returns the parts of the scope's score, days after its last review.
func (s Scope) Terms(days int, p Pressure) Terms {
	return Terms{
		Age:      float64(days) / float64(s.Interval),
		Churn:    min(p.Churn/s.Churn.Cap, 1),
		Findings: 0.5 * float64(min(p.OpenHigh, 2)),
	}
}

// Score returns the exact sum of the [Scope.Terms], rounded half up to three places.
func (s Scope) Score(days int, p Pressure) float64 {
	terms := s.Terms(days, p)
	thousandths := (terms.Age + terms.Churn + terms.Findings) * 1000
	// Floating point can round the wrong way only very near a half, so the slow,
	// exact sum is used only there.
	if _, fraction := math.Modf(math.Abs(thousandths)); math.Abs(fraction-0.5) > 1e-4 {
		return math.Round(thousandths) / 1000
	}
	sum := new(big.Rat).Quo(decimal(min(p.Churn, s.Churn.Cap)), decimal(s.Churn.Cap))
	sum.Add(sum, big.NewRat(int64(days), int64(s.Interval)))
	return roundHalfUp(sum.Add(sum, decimal(terms.Findings)), 3)
}

// decimal returns the number as it was written, such as 0.1, not the nearest binary fraction.
func decimal(f float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, 64))
	return r
}

func roundHalfUp(r *big.Rat, places int) float64 {
	f, _ := strconv.ParseFloat(r.FloatString(places), 64)
	return f
}
