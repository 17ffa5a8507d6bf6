package rules

import (
	"math"
	"strconv"
	"strings"
)

// A Baseline sets limits on a number that a check measures.
type Baseline struct {
	Max       *float64 `json:"max,omitzero"`
	Min       *float64 `json:"min,omitzero"`
	Margin    float64  `json:"margin,omitzero"`    // allowed noise, as a fraction of the bound
	Condition string   `json:"condition,omitzero"` // how the bounds were measured
}

// limits returns the lowest and the highest value allowed with a margin. It rounds
// them, because in floating point 900 plus 10% is not exactly 990.
func (b Baseline) limits(margin float64) (low, high float64) {
	widen := func(bound *float64, sign int) float64 {
		if bound == nil {
			return math.Inf(sign)
		}
		exact := *bound + float64(sign)*margin*math.Abs(*bound)
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(exact, 'g', 15, 64), 64)
		return rounded
	}
	return widen(b.Min, -1), widen(b.Max, 1)
}

// Meets reports whether a value is within the bounds and their margin.
//
// Deprecated: For rota's own use.
func (b Baseline) Meets(value float64) bool {
	low, high := b.limits(b.Margin)
	return low <= value && value <= high
}

// Looser reports whether b allows a value that an earlier baseline did not, with or without the margins.
//
// Deprecated: For rota's own use.
func (b Baseline) Looser(than Baseline) bool {
	wider := func(margin, earlier float64) bool {
		low, high := b.limits(margin)
		wasLow, wasHigh := than.limits(earlier)
		return low < wasLow || high > wasHigh
	}
	return wider(0, 0) || wider(b.Margin, than.Margin)
}

// Tightened returns the baseline with its bound moved to a value that is better by
// more than the margin. A baseline with both bounds cannot be tightened.
//
// Deprecated: For rota's own use.
func (b Baseline) Tightened(value float64) (tighter Baseline, ok bool) {
	switch low, high := b.limits(-b.Margin); {
	case b.Min == nil && b.Max != nil && value < high:
		b.Max = &value
	case b.Max == nil && b.Min != nil && value > low:
		b.Min = &value
	default:
		return b, false
	}
	return b, true
}

// String returns the bounds as features.yaml writes them.
func (b Baseline) String() string {
	var parts []string
	add := func(key string, value *float64) {
		if value != nil {
			parts = append(parts, key+": "+formatNumber(*value))
		}
	}
	add("min", b.Min)
	add("max", b.Max)
	if b.Margin != 0 {
		add("margin", &b.Margin)
	}
	return strings.Join(parts, ", ")
}

func formatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
