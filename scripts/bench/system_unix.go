//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

func peakMebibytes(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" { // macOS counts bytes, and other systems count kibibytes.
		return peak / (1 << 20)
	}
	return peak / (1 << 10)
}

// flush writes cached files to disk, so that one job's output does not slow down the next job.
func flush() { syscall.Sync() }
