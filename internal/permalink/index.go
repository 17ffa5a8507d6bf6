package permalink

import "fmt"

// Index returns the nth part of the index of all findings, from which scripts filter every table of findings.
func Index(n int) string { return fmt.Sprintf("index/findings-%d.js", n) }

// IndexCSV returns the part that has the same findings as rows of findings.csv.
func IndexCSV(n int) string { return fmt.Sprintf("index/csv-%d.js", n) }
