// Package rules holds rota's records and the rules that relate them: coverage,
// rotation, the diff, approvals and the coverage review.
//
// A scope is a part of a project. A run reviews one scope with its checks, which report
// findings. In each window of the schedule, a pick chooses the scopes to review. The log
// lists the runs, and the ledger lists fixes, verifications and decisions. "The pack" is
// the original specification of these records.
//
// Every rule is a pure function. The package does no I/O and never reads the
// time, so the build, the audit and any other program that gives the same
// records gets the same answers.
package rules
