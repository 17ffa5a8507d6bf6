// Package detach prepares a command to run unattended, so that a time limit stops all that it has started.
package detach
