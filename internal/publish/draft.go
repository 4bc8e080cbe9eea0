package publish

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/signpost/signpost/sitemap"
)

// draft is a file that is being written, or is whole and waits for [Folder.Publish].
type draft struct {
	folder    *Folder
	file      *os.File // nil in a dry run
	name      string
	unchanged bool
}

// Create starts a sitemap file. It makes a Folder a [sitemap.Sink].
func (f *Folder) Create() (sitemap.File, error) { return f.newDraft() }

func (f *Folder) newDraft() (*draft, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	d := &draft{folder: f}
	if f.options.DryRun {
		return d, nil
	}
	var err error
	// The folder may be served, and a killed build leaves its drafts, of which one holds the IndexNow key.
	if d.file, err = os.Create(filepath.Join(f.draftsDir(), rand.Text())); err != nil {
		return nil, f.writeError(err)
	}
	f.started = append(f.started, d.file)
	return d, nil
}

func (d *draft) Write(p []byte) (int, error) {
	if d.file == nil {
		return len(p), nil
	}
	n, err := d.file.Write(p)
	return n, d.folder.writeError(err)
}

// Commit names a sitemap file that is whole.
func (d *draft) Commit(name string) error {
	if err := d.folder.Claim(name); err != nil {
		return err
	}
	d.folder.mu.Lock()
	d.folder.next.names[name] = true
	d.folder.mu.Unlock()
	d.finish(name)
	return nil
}

// finish queues the draft, and settles it on the disk while the build goes on.
func (d *draft) finish(name string) {
	f := d.folder
	f.mu.Lock()
	d.name = name
	f.finished = append(f.finished, d)
	if len(f.finished)%groupSize == 0 {
		f.nextGroup()
	}
	group := f.group
	f.mu.Unlock()
	if d.file == nil {
		return
	}
	f.settling.Go(func() (err error) {
		d.unchanged = sameContent(d.file, f.path(name))
		if !d.unchanged || name == ManifestName { // the closing one is moved if the opening one was
			err = syncFile(d.file, group)
		}
		return f.writeError(errors.Join(err, d.file.Close()))
	})
}

// groupSize is how many drafts are synced together, and so stay open.
const groupSize = 32

func (f *Folder) nextGroup() {
	close(f.group)
	f.group = make(chan struct{})
}

// settle waits until the finished drafts are on the disk.
func (f *Folder) settle() error {
	f.mu.Lock()
	f.nextGroup()
	f.mu.Unlock()
	return f.settling.Wait()
}

func sameContent(draft *os.File, path string) bool {
	old, err := os.Open(path)
	if err != nil {
		return false
	}
	defer old.Close()
	draftInfo, draftErr := draft.Stat()
	oldInfo, oldErr := old.Stat()
	if draftErr != nil || oldErr != nil || draftInfo.Size() != oldInfo.Size() {
		return false
	}
	ours, theirs := make([]byte, 64<<10), make([]byte, 64<<10)
	for at := int64(0); ; at += int64(len(ours)) {
		n, err := draft.ReadAt(ours, at)
		m, _ := old.ReadAt(theirs, at)
		if same := bytes.Equal(ours[:n], theirs[:m]); !same || err != nil {
			return same && errors.Is(err, io.EOF)
		}
	}
}
