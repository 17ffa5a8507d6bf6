package page

import (
	"fmt"
	"slices"
	"time"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

type trendsPage struct {
	AsOf, Replay        string
	Months              *chart.Figure
	Ages, Speeds, Flaky table
}

type ageRow struct {
	Age        string
	BySeverity []number
	All        number
}

type speedRow struct {
	Severity, Median string
	Fixed            number
}

func (p *page) addTrends() {
	p.charts = len(p.h.Reviews()) > 0
	ages := paginate(p, listing[ageRow]{
		name: "ages", title: "Open findings by age and severity", empty: "No run lists an open finding.",
		items: p.ages(), ordered: true, fixed: true,
	})
	speeds := paginate(p, listing[speedRow]{
		name: "speeds", title: "Time to fix", empty: "Nothing was fixed in the last year.", items: p.speeds(), ordered: true, fixed: true,
	})
	flaky := p.flakyTests()
	replay := p.replayNotice()
	if replay != "" {
		replay += " Ages and times to fix count from those dates, and a finding of a baseline is older than that."
	}
	p.add("trends", func() any { return trendsPage{words.Minute(p.h.AsOf()), replay, p.months(), ages, speeds, flaky} })
}

func (p *page) ages() (rows []ageRow) {
	all := &group{all: p.survey.open}
	if len(all.all) == 0 {
		return nil
	}
	daysAgo := func(n int) time.Time { return p.h.AsOf().AddDate(0, 0, -n) }
	for _, age := range []struct {
		name  string
		dates period
	}{
		{"0 to 7 days", period{from: daysAgo(7)}},
		{"8 to 30 days", period{daysAgo(30), daysAgo(8)}},
		{"31 to 90 days", period{daysAgo(90), daysAgo(31)}},
		{"91 to 365 days", period{daysAgo(365), daysAgo(91)}},
		{"Over a year", period{to: daysAgo(366)}},
	} {
		since := age.dates.openSince()
		of := func(s rules.Severity) number { return p.countOf(all, ofSeverity(s), isOpen, since) }
		rows = append(rows, ageRow{age.name, mapped(severities, of), p.countOf(all, isOpen, since)})
	}
	return rows
}

// speeds gives the median time to fix, for all the last year's fixes and then for each severity that has any.
func (p *page) speeds() (rows []speedRow) {
	lastYear := p.lastDays(365).isFixed()
	fixed := &group{all: filter(p.survey.all, lastYear.holds)}
	add := func(name string, criteria ...criterion) {
		days := mapped(filter(fixed.all, meetsAll(criteria)), func(f *surveyed) int {
			return rules.Days(f.now.OpenSince(), f.Last().Review.ReviewedAt.UTC())
		})
		if len(days) > 0 {
			rows = append(rows, speedRow{name, medianDays(days), p.countOf(fixed, criteria...)})
		}
	}
	add("All", lastYear)
	for _, s := range severities {
		add(severityKey(s).Name, lastYear, ofSeverity(s))
	}
	return rows
}

func medianDays(days []int) string {
	slices.Sort(days)
	twice := days[(len(days)-1)/2] + days[len(days)/2]
	if twice%2 == 0 {
		return phrase.Count(twice/2, "day")
	}
	return fmt.Sprintf("%d.5 days", twice/2)
}

// months counts findings, and not events, so that each number has its rows. A fix that did not hold is not counted.
func (p *page) months() *chart.Figure {
	const most = 24
	if len(p.h.Reviews()) == 0 {
		return nil
	}
	series := chart.TimeSeries{
		ID: "months", Title: "New against fixed, by month", Axis: "Month", Beside: 1,
		Keys: chartKeys(classTag(rules.New), classTag(rules.Reopened), classTag(rules.Fixed)),
		Note: "A baseline is not new. A finding that is only gone is not fixed, and nor is one that came back.",
	}
	first, now := p.h.Reviews()[0].ReviewedAt.UTC(), p.h.AsOf().UTC()
	for back := most - 1; back >= 0; back-- {
		start := time.Date(now.Year(), now.Month()-time.Month(back), 1, 0, 0, 0, 0, time.UTC)
		month := period{start, start.AddDate(0, 1, -1)}
		if rules.Days(first, month.to) < 0 {
			continue
		}
		point := chart.Point{Label: start.Format("2006-01")}
		for _, c := range []criterion{month.isNew(), month.isReopened(), month.isFixed()} {
			n := p.countOf(&p.survey.group, c)
			point.Values, point.Rows = append(point.Values, n.N), append(point.Rows, n.Href)
		}
		series.Points = append(series.Points, point)
		if p.h.Replay().Covers(start) {
			series.Band = replayedBand(len(series.Points))
		}
	}
	return series.Figure()
}
