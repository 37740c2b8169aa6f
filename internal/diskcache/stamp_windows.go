package diskcache

import (
	"fmt"
	"os"
	"syscall"
)

// changeStamp returns what tells a file from another that was put in its place.
func changeStamp(file *os.File) string {
	var info syscall.ByHandleFileInformation
	err := syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return fmt.Sprint(info.VolumeSerialNumber, info.FileIndexHigh, info.FileIndexLow, info.CreationTime, err)
}
