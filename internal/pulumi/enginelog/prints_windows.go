package enginelog

import (
	"os"

	"golang.org/x/sys/windows"
)

// pointStdoutAt also catches those who ask Windows for the handle later.
func pointStdoutAt(pipe *os.File) error {
	return windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Handle(pipe.Fd()))
}
