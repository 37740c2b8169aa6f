//go:build unix

package diskcache

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// changeStamp returns what every write to a file changes, even one that restores its size and time.
func changeStamp(file *os.File) string {
	var stat unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &stat)
	return fmt.Sprint(stat.Dev, stat.Ino, stat.Ctim, err)
}
