package testenv

import (
	"fmt"
	"os/exec"
	"testing"
)

// SmallDisk mounts an empty file system of the given size until the test ends. That takes root on Linux,
// so the test runs only when SIGNPOST_MOUNT says that it may.
func SmallDisk(t testing.TB, bytes int) string {
	t.Helper()
	Setting(t, "SIGNPOST_MOUNT")
	dir := t.TempDir()
	if out, err := exec.Command("mount", "-t", "tmpfs", "-o", fmt.Sprint("size=", bytes), "tmpfs", dir).CombinedOutput(); err != nil {
		t.Fatalf("mount: %v: %s", err, out)
	}
	t.Cleanup(func() { _ = exec.Command("umount", "--lazy", dir).Run() })
	return dir
}
