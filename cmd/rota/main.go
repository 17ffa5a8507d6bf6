// Rota audits a review log and builds a static site from it.
//
// Usage:
//
//	rota build [-C DIR] [--out site]
//	rota check [-C DIR] [RUN_FILE...]
//	rota schema NAME
//
// Run "rota help" for the flags.
package main

import "os"

func main() {
	os.Exit(execute(os.Args[1:], os.Stdout, os.Stderr))
}
