//go:build unix

package enginelog

import (
	"os"

	"golang.org/x/sys/unix"
)

// pointStdoutAt also catches what does not go through os.Stdout, such as C's printf.
func pointStdoutAt(pipe *os.File) error { return unix.Dup2(int(pipe.Fd()), unix.Stdout) }
