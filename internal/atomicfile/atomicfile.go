// Package atomicfile replaces a file so that a reader, or a crash, finds the old one or the new one, whole.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Write replaces the file at path with what write produces. An existing file keeps its permissions,
// and a symbolic link to it stays a link.
func Write(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft, err := CreateDraft(path)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	err = write(draft)
	if err = errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return Move(draft.Name(), path)
}

// CreateDraft creates a hidden file beside path, under a name that can't be guessed.
func CreateDraft(path string) (*os.File, error) {
	return os.OpenFile(draftPrefix(path)+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// WriteBytes is [Write] for content that is at hand.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Move puts a finished draft in the place of path, on the same file system, once it is on the disk.
func Move(draft, path string) error {
	file, err := os.OpenFile(draft, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := Rename(draft, path); err != nil {
		return err
	}
	SyncFolder(filepath.Dir(path))
	return nil
}

// Rename is [Move] for a draft that is on the disk already. A power cut may undo it, until [SyncFolder].
func Rename(draft, path string) error {
	if old, err := os.Stat(path); err == nil {
		_ = os.Chmod(draft, old.Mode().Perm()) // some file systems have no permissions
	}
	return os.Rename(draft, path)
}

// SyncFolder keeps the renames so far ahead of later ones through a power cut, where the system can.
func SyncFolder(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// RemoveDrafts removes what killed writers of path left behind. The caller must be its only writer.
func RemoveDrafts(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if name := filepath.Join(filepath.Dir(path), entry.Name()); strings.HasPrefix(name, draftPrefix(path)) {
			_ = os.Remove(name)
		}
	}
}

func draftPrefix(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".draft-")
}
