// Package rules holds rota's records and the rules that relate them: coverage,
// rotation, the diff, approvals and the coverage review.
//
// Every rule is a pure function. Nothing here touches a file, a process, the
// network or the clock, so the build, the audit and any other program that
// gives the same records gets the same answers.
package rules
