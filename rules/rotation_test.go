package rules_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rota/rota/rules"
)

type rankedScope struct {
	id             string
	interval, days int // days is -1 if never reviewed
	rules.Pressure
}

func rank(scopes ...rankedScope) (order []string) {
	var catalog rules.Catalog
	latest, pressure := rules.Latest{}, map[string]rules.Pressure{}
	for _, c := range scopes {
		catalog.Scopes = append(catalog.Scopes, rules.Scope{ID: c.id, Interval: c.interval, Churn: rules.Churn{Cap: 10000}})
		pressure[c.id] = c.Pressure
		if c.days >= 0 {
			latest[c.id] = &rules.Entry{ReviewedAt: rules.At(today.AddDate(0, 0, -c.days))}
		}
	}
	for _, candidate := range catalog.Rank(latest, pressure, today) {
		order = append(order, candidate.ScopeID)
	}
	return order
}

func TestRank(t *testing.T) {
	var calm rules.Pressure
	busy := rules.Pressure{Churn: 1e6, OpenHigh: 9}
	for name, c := range map[string]struct {
		scopes []rankedScope
		want   []string
	}{
		"scopes that were never reviewed come first, in catalog order": {
			[]rankedScope{{"urgent", 1, 99, busy}, {"z", 14, -1, calm}, {"a", 14, -1, busy}}, []string{"z", "a", "urgent"},
		},
		"busy scopes cannot starve a quiet one": {
			[]rankedScope{{"b1", 14, 28, busy}, {"b2", 14, 28, busy}, {"b3", 14, 28, busy}, {"quiet", 30, 61, calm}}, []string{"quiet", "b1", "b2", "b3"},
		},
		"urgent scopes are ordered by age alone": {
			[]rankedScope{{"busy", 10, 25, busy}, {"older", 10, 26, calm}}, []string{"older", "busy"},
		},
		"equal ages tie, whatever the interval": {
			[]rankedScope{{"b", 3, 7, busy}, {"a", 21, 49, calm}}, []string{"a", "b"},
		},
		"scores tie once rounded, and ids compare bytewise": {
			[]rankedScope{{"a", 14, 7, rules.Pressure{Churn: 4}}, {"B", 14, 7, calm}}, []string{"B", "a"},
		},
	} {
		if got := rank(c.scopes...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestScoreRoundsExactHalvesUp(t *testing.T) {
	for _, c := range []struct {
		days, interval   int
		churn, cap, want float64
	}{
		{1, 16, 0, 1, 0.063},
		{14, 14, 1, 2000, 1.001}, // 1.0005, which a float holds as 1.000499...
		{0, 14, 0.0045, 1, 0.005},
		{0, 14, 0.00049999999, 1, 0},
	} {
		scope := rules.Scope{Interval: c.interval, Churn: rules.Churn{Cap: c.cap}}
		if got := scope.Score(c.days, rules.Pressure{Churn: c.churn}); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestScoreAgreesWithIntegerArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50000 {
		// These denominators make exact halves common.
		interval, limit := []int{7, 8, 16, 30, 80, 365}[random.IntN(6)], []int{1, 3, 200, 400, 2000}[random.IntN(5)]
		days, churn, high := random.IntN(800), random.IntN(2*limit), random.IntN(4)
		over := 2 * interval * limit
		sum := 2*days*limit + 2*min(churn, limit)*interval + min(high, 2)*interval*limit
		want := float64((2000*sum+over)/(2*over)) / 1000

		scope := rules.Scope{Interval: interval, Churn: rules.Churn{Cap: float64(limit)}}
		if got := scope.Score(days, rules.Pressure{Churn: float64(churn), OpenHigh: high}); got != want {
			t.Fatalf("%d/%d days, %d/%d churn, %d high: got %v, want %v", days, interval, churn, limit, high, got, want)
		}
	}
}
