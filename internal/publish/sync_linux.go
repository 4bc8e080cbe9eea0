package publish

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncFile starts a file on its way to the disk, and waits for it once its group is whole. A wait for each file
// as it ends would keep a core from the build, and commit the file system's journal each time.
func syncFile(file *os.File, groupIsWhole <-chan struct{}) error {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // only a hint
	<-groupIsWhole
	return file.Sync()
}
