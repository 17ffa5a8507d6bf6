// Rota reviews a repository, a site or a video on a rotation, and builds a
// static site from the log.
//
// Usage:
//
//	rota init
//	rota run --all
//	rota build
//
// Run "rota help" for the other commands.
package main

import "github.com/rota/rota/internal/cli"

func main() { cli.Main() }
