// Package publish puts a build's files into a folder, whole or not at all, and touches no others.
package publish

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
)

const (
	// RobotsName is the one file that people may take over by editing it.
	RobotsName = "robots.txt"
	draftsName = ".signpost-drafts"
	lockName   = "lock"
)

// Options say how a [Folder] may act.
type Options struct {
	Force  bool // overwrite a file that is in the way
	DryRun bool // check as usual, and write nothing
}

// Folder collects drafts, and then publishes them in the order in which they were finished.
type Folder struct {
	Last *Manifest

	dir      string
	options  Options
	created  bool // the folder did not exist
	lock     *flock.Flock
	settling errgroup.Group

	mu       sync.Mutex
	next     *Manifest
	started  []*os.File
	finished []*draft
	retired  []string
}

// InTheWayError is a file that we did not write, where one of ours must go.
type InTheWayError struct{ Path string }

func (e *InTheWayError) Error() string {
	return e.Path + " is in the way, and Signpost did not write it"
}

// Open takes a folder for one build, creating it if need be. The caller must close it.
func Open(dir string, options Options) (_ *Folder, err error) {
	f := &Folder{dir: dir, options: options, next: newManifest(0)}
	if !options.DryRun {
		if err := f.lockDrafts(); err != nil {
			return nil, err
		}
	}
	if f.Last, err = ReadManifest(dir); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *Folder) lockDrafts() error {
	_, err := os.Stat(f.dir)
	f.created = errors.Is(err, fs.ErrNotExist)
	if err := os.MkdirAll(f.draftsDir(), 0o777); err != nil {
		return f.writeError(err)
	}
	f.lock = flock.New(filepath.Join(f.draftsDir(), lockName))
	if locked, err := f.lock.TryLock(); err != nil {
		return f.writeError(err)
	} else if !locked {
		return fmt.Errorf("another build is writing to %s: wait for it to end", f.dir)
	}
	f.removeDrafts() // of a build that was killed
	return nil
}

// Close discards the drafts that were not published, and lets another build in.
func (f *Folder) Close() {
	if f.options.DryRun {
		return
	}
	_ = f.settling.Wait()
	for _, file := range f.started {
		_ = file.Close()
	}
	f.removeDrafts()
	_ = f.lock.Close()
	_ = os.Remove(f.lock.Path())
	_ = os.Remove(f.draftsDir())
	if f.created {
		_ = os.Remove(f.dir) // only if it is still empty
	}
}

func (f *Folder) removeDrafts() {
	entries, _ := os.ReadDir(f.draftsDir())
	for _, entry := range entries {
		if entry.Name() != lockName {
			_ = os.Remove(filepath.Join(f.draftsDir(), entry.Name()))
		}
	}
}

func (f *Folder) path(name string) string { return filepath.Join(f.dir, name) }
func (f *Folder) draftsDir() string       { return f.path(draftsName) }

// writeError names the folder, since a draft's own name means nothing to the user.
func (f *Folder) writeError(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("can't write to %s: %w", f.dir, cause.Err)
	}
	return err
}

// IsForeign reports whether the folder has a file of this name that is not ours.
func (f *Folder) IsForeign(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil && !f.Last.owns(f.dir, name)
}

// Claim returns an error unless we may write a file of this name.
func (f *Folder) Claim(name string) error {
	if info, err := os.Lstat(f.path(name)); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder, and a file of that name must go there", f.path(name))
	}
	if !f.options.Force && f.IsForeign(name) {
		return &InTheWayError{f.path(name)}
	}
	return nil
}

// PutRobots drafts a robots.txt that is ours until someone edits it.
func (f *Folder) PutRobots(content []byte) error {
	f.next.names[RobotsName], f.next.checksums[checksum(RobotsName, content)] = true, true
	return f.Put(RobotsName, content)
}

// Put drafts a file without listing it, so it stays the user's and no later build removes it.
func (f *Folder) Put(name string, content []byte) error {
	d, err := f.newDraft()
	if err != nil {
		return err
	}
	if _, err := d.Write(content); err != nil {
		return err
	}
	d.finish(name)
	return nil
}

// Retire has a file that [Folder.Put] wrote removed with the stale ones.
func (f *Folder) Retire(name string) { f.retired = append(f.retired, name) }

// PutKey drafts IndexNow's key file, whose name goes into no list and no message.
func (f *Folder) PutKey(key string) error {
	name := key + ".txt"
	if f.IsForeign(name) {
		if theirs, _ := os.ReadFile(f.path(name)); string(bytes.TrimSpace(theirs)) == key {
			return nil
		}
	}
	if f.Claim(name) != nil {
		return fmt.Errorf("%s has a file named after the IndexNow key that does not hold the key: remove it", f.dir)
	}
	f.next.keyHints[keyHint(name)] = true
	return f.Put(name, []byte(key))
}
