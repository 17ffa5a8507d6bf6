package page

import (
	"cmp"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
)

type worstRow struct {
	Finding summary
	Tags    []tag
	Owners  links
	Age     string
}

// worstFindings lists the few open findings to look at first. Within a severity the rules take turns, so that one cannot fill the list.
func (p *page) worstFindings() table {
	if p.public {
		return nil
	}
	const most = 5
	var candidates []*surveyed
	turn := map[*surveyed]int{}
	for _, r := range p.survey.rules {
		for i, f := range (listing[*surveyed]{items: r.open, size: most, compare: mostPressing(nil)}).top() {
			candidates, turn[f] = append(candidates, f), i
		}
	}
	worst := listing[*surveyed]{items: candidates, size: most, compare: mostPressing(turn)}.top()
	return paginate(p, listing[*surveyed]{
		name: "worst", title: "The worst open findings", empty: "No run lists an open finding.", items: worst, ordered: true, fixed: true,
		row: p.worstRow,
	})
}

// mostPressing puts last what a person has just waived. The rest go by severity and by their turn. Then come the reopened
// ones, the late ones, those that are present, and the oldest.
func mostPressing(turn map[*surveyed]int) func(a, b *surveyed) int {
	return func(a, b *surveyed) int {
		order := cmp.Or(
			trueFirst(a.now.Mark() != status.Waived, b.now.Mark() != status.Waived),
			compareSeverities(a.severity, b.severity), turn[a]-turn[b],
		)
		if order != 0 {
			return order
		}
		return cmp.Or(
			trueFirst(a.reopened != never, b.reopened != never), trueFirst(a.now.Late(), b.now.Late()),
			trueFirst(a.now.State == status.Present, b.now.State == status.Present), a.now.OpenSince().Compare(b.now.OpenSince()),
		)
	}
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (p *page) worstRow(f *surveyed) any {
	row := worstRow{
		Finding: p.summaryOf(f.Last()), Tags: append([]tag{lastingTag(f.now)}, markTags(f.now)...),
		Owners: firstLinks(2, p.ownersOf(f.Finding), p.ownerLink), Age: phrase.Count(rules.Days(f.now.OpenSince(), p.h.AsOf()), "day"),
	}
	row.Finding.Location = p.lastSource(f.Finding)
	return row
}
