package chart_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/internal/testenv"
)

var keys = []chart.Key{{Class: "a", Name: "First"}, {Class: "b", Name: "Second"}}

func TestGoldenDrawings(t *testing.T) {
	series := chart.TimeSeries{Title: "Series", Keys: keys, Points: []chart.Point{
		{Label: "Monday", Values: []int{3, 0}}, {Label: "Tuesday", Values: []int{4, 3}},
	}}.Figure()
	for name, figure := range map[string]*chart.Figure{
		"series": series,
		"beside": chart.TimeSeries{Title: "Beside", Keys: keys, Beside: 1, Points: []chart.Point{
			{Label: "May", Href: "may.html", Values: []int{4, 3}},
		}}.Figure(),
		"heat": chart.HeatMap{Title: "Heat", Unit: "open", Weeks: []string{"w1", "w2", "w3"}, Rows: []chart.HeatRow{{Label: "a<b", Counts: map[int]int{0: 0, 2: 10}}}}.Figure(),
		"bars": chart.Bars{Title: "Bars", Keys: keys, Rows: []chart.Bar{{Label: "a", Total: "2", Marked: true, Parts: []float64{1.5, 0.5}}, {Label: "b", Total: "none"}}}.Figure(),
	} {
		svg, err := figure.SVG.HTML()
		if err != nil {
			t.Fatal(err)
		}
		testenv.Golden(t, "testdata/"+name+".svg", []byte(strings.ReplaceAll(string(svg), "><", ">\n<")+"\n"))
	}
}

func TestOptionsKeepALabelAsText(t *testing.T) {
	for _, label := range []string{"</script>", "<!--<script>", "__f__run()__f__", `"quoted"`} {
		figure := chart.TimeSeries{Keys: []chart.Key{{Name: label}}, Points: []chart.Point{{Label: label, Values: []int{0}}}}.Figure()
		var options struct {
			XAxis    []struct{ Data []string }
			Series   []struct{ Name string }
			DataZoom []struct{ Type string }
		}
		if err := json.Unmarshal([]byte(figure.Options), &options); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(figure.Options), "<") || options.XAxis[0].Data[0] != label || options.Series[0].Name != label || len(options.DataZoom) != 1 {
			t.Errorf("%s became %s", label, figure.Options)
		}
	}
}

func TestALongNameIsBrokenAndNotCut(t *testing.T) {
	for _, name := range []string{"repo:" + strings.Repeat("services/é/", 9), strings.Repeat("x", 100)} {
		for _, figure := range []*chart.Figure{
			chart.Bars{Rows: []chart.Bar{{Label: name}}}.Figure(),
			chart.HeatMap{Weeks: []string{"w1"}, Rows: []chart.HeatRow{{Label: name}}}.Figure(),
		} {
			svg, err := figure.SVG.HTML()
			if err != nil {
				t.Fatal(err)
			}
			var drawn string
			for _, line := range regexp.MustCompile(`<text y="\d+">([^<]{1,42})<`).FindAllStringSubmatch(string(svg), -1) {
				drawn += line[1]
			}
			if drawn != name {
				t.Errorf("%s is drawn as %s", name, svg)
			}
		}
	}
}
