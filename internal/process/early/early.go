// Package early shortens the start of the command. It imports next to nothing, so that it is among the first
// packages to be initialized.
package early
