// Package publish puts a build's files into a folder, whole or not at all, and touches no others.
package publish

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/signpost/signpost/internal/message"
)

const (
	// RobotsName is the one file that people may take over by editing it.
	RobotsName = "robots.txt"
	draftsName = ".signpost-drafts"
	lockName   = "lock"
)

// Options say how a [Folder] may act.
type Options struct {
	Sitemap string // the name of this build's index, or only file; builds under other names keep their files
	Force   bool   // overwrite a file that is in the way
	DryRun  bool   // write nothing, and only warn of what is in the way
	Warn    func(message.Message)
}

// Folder collects drafts, and then publishes them in the order in which they were finished.
type Folder struct {
	dir      string
	options  Options
	created  bool // the folder did not exist
	lock     *flock.Flock
	last     *manifest
	settling errgroup.Group

	mu       sync.Mutex
	next     *written
	started  []*os.File
	finished []*draft
	group    chan struct{}     // closed when the drafts that wait for it may be synced
	refused  []message.Message // in a dry run

	robotsChecksum string // if the robots.txt to publish is ours
	retired        []string
	alone          bool
}

// Open takes a folder for one build, creating it if need be. The caller must close it.
func Open(dir string, options Options) (_ *Folder, err error) {
	f := &Folder{dir: dir, options: options, next: newWritten(), group: make(chan struct{})}
	f.settling.SetLimit(groupSize + 1) // or a slow disk would have a build run out of open files
	if !options.DryRun {
		if err := f.lockDrafts(); err != nil {
			return nil, err
		}
	}
	if f.last, err = readManifest(dir); err != nil {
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
		return message.New("publish.busy").Text("folder", f.dir).Err()
	}
	f.removeDrafts() // of a build that was killed
	return nil
}

// Close discards the drafts that were not published, and lets another build in.
func (f *Folder) Close() {
	if f.options.DryRun {
		return
	}
	_ = f.settle()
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
		return message.New("publish.cannot-write").Text("folder", f.dir).Cause("cause", cause.Err).Err()
	}
	return err
}

// Refuse returns the error for something that is in the way. A dry run goes on, with a warning.
func (f *Folder) Refuse(why message.Message) error {
	if why.IsZero() {
		return nil
	}
	if !f.options.DryRun {
		return why.Err()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.ContainsFunc(f.refused, why.Equal) {
		f.refused = append(f.refused, why)
		f.options.Warn(message.New("publish.would-stop").Part("cause", why))
	}
	return nil
}

// Claim returns an error unless we may write a sitemap file of this name.
func (f *Folder) Claim(name string) error {
	if f.IsOtherBuilds(name) {
		return f.Refuse(message.New("publish.other-builds-file").Text("path", f.path(name)))
	}
	return f.Refuse(f.obstacle(name))
}

// obstacle says what is in the way of a file, if anything.
func (f *Folder) obstacle(name string) message.Message {
	path, other := f.path(name), strings.TrimSuffix(f.options.Sitemap, ".xml")+"-all.xml"
	switch info, err := os.Lstat(path); {
	case err == nil && info.IsDir():
		return message.New("publish.folder-in-the-way").Text("path", path)
	case f.options.Force || !f.IsForeign(name):
		return message.Message{}
	case name == f.options.Sitemap:
		return message.New("publish.sitemap-in-the-way").Text("path", path).Text("other", other)
	}
	return message.New("publish.in-the-way").Text("path", path).Text("other", other)
}

// PutRobots drafts a robots.txt that is this build's until someone edits it.
func (f *Folder) PutRobots(content []byte) error {
	f.next.names[RobotsName] = true
	return f.AmendRobots(content)
}

// AmendRobots drafts a robots.txt that stays the file of the other build that wrote it.
func (f *Folder) AmendRobots(content []byte) error {
	f.robotsChecksum = checksum(RobotsName, content)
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

// Retire has a file removed with the stale ones, if it is there, though it is not this build's.
func (f *Folder) Retire(name string) { f.retired = append(f.retired, name) }

// PutKey drafts IndexNow's key file, whose name goes into no list and no message.
func (f *Folder) PutKey(key string) error {
	name := key + ".txt"
	if f.IsForeign(name) {
		if theirs, _ := os.ReadFile(f.path(name)); string(bytes.TrimSpace(theirs)) == key {
			return nil
		}
	}
	if !f.obstacle(name).IsZero() {
		return f.Refuse(message.New("publish.key-in-the-way").Text("folder", f.dir))
	}
	f.next.keyHints[keyHint(name)] = true
	return f.Put(name, []byte(key))
}
