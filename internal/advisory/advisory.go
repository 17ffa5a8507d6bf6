// Package advisory recognises the ids of security advisories. It touches nothing.
package advisory

import (
	"regexp"
	"strings"
)

// Pattern matches ids such as CVE-2024-3651, GHSA-jjg7-2v4v-x38h, RUSTSEC-2021-0078 and DSA-5678-1.
const Pattern = `\bGHSA(?:-[0-9a-z]{4}){3}\b|\bSNYK(?:-[A-Z0-9]+)+\b` +
	`|\b(?:CVE|GO|PYSEC|RUSTSEC|OSV|GSD|MAL|DSA|DLA|USN|ADV|TEMP|ELSA|ALAS2?|RHSA)-\d+(?:[-:]\d+)*\b`

var id = regexp.MustCompile(Pattern)

// In returns the ids that a text names.
func In(text string) []string {
	if !strings.Contains(text, "-") { // This is much quicker.
		return nil
	}
	return id.FindAllString(text, -1)
}
