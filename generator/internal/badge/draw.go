package badge

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"unicode"
)

// These are darker than shields.io's own, so that white text on them is legible.
var fills = map[Color]string{Green: "#1f7a3f", Yellow: "#856a00", Orange: "#b4500c", Red: "#c22e2e", Grey: "#6b7280"}

// JSON writes the badge as a shields.io endpoint.
func (b Badge) JSON(out *bytes.Buffer) error {
	return json.NewEncoder(out).Encode(struct {
		SchemaVersion int    `json:"schemaVersion"`
		Label         string `json:"label"`
		Message       string `json:"message"`
		Color         Color  `json:"color"`
	}{1, b.Label, b.Message, b.Color})
}

// SVG draws the badge.
func (b Badge) SVG(out *bytes.Buffer) error {
	const pad = 7
	label, message := width(b.Label), width(b.Message)
	split, total := label+2*pad, label+message+4*pad
	_, err := fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" role="img" aria-label="%[2]s: %[3]s">
<title>%[2]s: %[3]s</title>
<clipPath id="round"><rect width="%[1]d" height="20" rx="3"/></clipPath>
<g clip-path="url(#round)"><rect width="%[1]d" height="20" fill="#444b55"/><rect x="%[4]d" width="%[1]d" height="20" fill="%[5]s"/></g>
<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<text x="%[6]d" y="14" textLength="%[7]d">%[2]s</text>
<text x="%[8]d" y="14" textLength="%[9]d">%[3]s</text>
</g>
</svg>
`, total, escape(b.Label), escape(b.Message), split, fills[b.Color], pad, label, split+pad, message)
	return err
}

func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // A Builder never fails.
	return b.String()
}

// width estimates text in 11px Verdana. textLength then fits the text to the
// estimate, whichever font the reader has.
func width(text string) int {
	var w float64
	for _, r := range text {
		switch {
		case strings.ContainsRune(" ,.:;'!|ijl", r):
			w += 3.6
		case strings.ContainsRune("/()-frtI", r):
			w += 4.6
		case strings.ContainsRune("mwMW@%", r), r >= 0x2e80:
			w += 10.5
		case unicode.IsUpper(r):
			w += 7.6
		default:
			w += 6.7
		}
	}
	return int(w + 0.5)
}
