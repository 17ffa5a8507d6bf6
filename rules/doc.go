// Package rules holds rota's records and the rules that relate them: coverage,
// rotation, the diff, approvals and the coverage review.
//
// Every rule is a pure function. The package does no I/O and never reads the
// time, so the build, the audit and any other program that gives the same
// records gets the same answers.
package rules
