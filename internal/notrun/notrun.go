// Package notrun has the reasons for not running a check that one part of rota records and another must recognise.
// They are in released records, so their words cannot change.
package notrun

// TestsLeftOut is the reason on record for a test suite that a replay did not run.
const TestsLeftOut = "tests are replayed only with --tests"
