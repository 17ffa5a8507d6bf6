package replay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/rota/rota/internal/git"
)

var dayZero = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

// historyOf has a commit on each of the days, whose id is its index.
func historyOf(days ...int) (history []git.Commit) {
	for i, n := range days {
		history = append(history, git.Commit{ID: strconv.Itoa(i), Time: dayZero.AddDate(0, 0, n)})
	}
	return history
}

func TestEachDateGetsTheCommitOfItsTime(t *testing.T) {
	for name, test := range map[string]struct {
		days []int
		want string // the commits of days 0, 10, 20, 30 and 40
	}{
		"in order":                      {[]int{-5, 3, 10, 12, 35}, "0 2 3 3 4"},
		"a repository that is younger":  {[]int{15, 25}, "0 1 1"},
		"one that is younger than all":  {[]int{45}, ""},
		"a clock that was years behind": {[]int{-5, 5, 15, -9000, 25, 35}, "0 1 3 4 5"},
		"a clock that was years ahead":  {[]int{-5, 5, 9000, 15, 25, 35}, "0 1 3 4 5"},
		"a last commit in the future":   {[]int{-5, 15, 9000}, "0 0 1 1 1"},
		"a last commit in the past":     {[]int{-5, 5, 25, -9000}, "0 1 1 3 3"},
		"a first commit in the future":  {[]int{9000, 5, 15, 25}, "1 2 3 3"},
	} {
		var got []any
		for _, date := range datesOf(historyOf(test.days...), dayZero, dayZero.AddDate(0, 0, 50), 10) {
			n, _ := strconv.Atoi(date.Commit)
			got = append(got, n)
		}
		if fmt.Sprint(got...) != test.want {
			t.Errorf("%s: got %v, want %s", name, got, test.want)
		}
	}
}

func TestDatesAndCommitsNeverGoBackwards(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 0))
	for range 500 {
		days := make([]int, 1+random.IntN(12))
		for i := range days {
			days[i] = random.IntN(60) - 10
		}
		history := historyOf(days...)
		if times := landingTimes(history); !slices.IsSortedFunc(times, time.Time.Compare) {
			t.Fatalf("%v: the times are %v", days, times)
		}
		slices.Sort(days)
		for i, at := range landingTimes(historyOf(days...)) {
			if !at.Equal(dayZero.AddDate(0, 0, days[i])) {
				t.Fatalf("%v: commit %d was moved to %v, though all are in order", days, i, at)
			}
		}
	}
}
