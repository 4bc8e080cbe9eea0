//go:build !linux

package publish

import "os"

func syncFile(file *os.File, _ <-chan struct{}) error { return file.Sync() }
