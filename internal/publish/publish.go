package publish

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signpost/signpost/internal/atomicfile"
)

// Outcome says what publishing did besides writing files.
type Outcome struct {
	Unchanged []string // files that had the right bytes already, and keep their mtime
	Removed   []string // stale files, less key files
}

// Publish moves the drafts into place, and then removes our stale files. urls is for the next build's
// shrink guard.
//
// All that needs disk space is written before the first file moves. The manifest names both the old
// and the new files meanwhile, so after a crash at any point the next build still knows its own.
func (f *Folder) Publish(urls int) (Outcome, error) {
	files, stale := f.finished, f.staleFiles()
	outcome := Outcome{Removed: slices.DeleteFunc(slices.Clone(stale), func(name string) bool { return !f.Last.names[name] })}
	if f.options.DryRun {
		return outcome, nil
	}
	f.next.URLs = urls
	during, after := f.Last.with(f.next).text(), f.next.text()
	if err := cmp.Or(f.Put(ManifestName, during), f.Put(ManifestName, after), f.settling.Wait()); err != nil {
		return Outcome{}, err
	}
	opening, closing := f.finished[len(files)], f.finished[len(files)+1]
	closing.unchanged = closing.unchanged && opening.unchanged

	for _, d := range append([]*draft{opening}, files...) {
		if d.unchanged && d != opening {
			outcome.Unchanged = append(outcome.Unchanged, d.name)
		}
		if err := f.move(d); err != nil {
			return Outcome{}, err
		}
	}
	for _, name := range append(stale, f.retired...) {
		if err := os.Remove(f.path(name)); err != nil {
			return Outcome{}, err
		}
	}
	return outcome, f.move(closing)
}

func (f *Folder) move(d *draft) error {
	if d.unchanged {
		return nil
	}
	path := f.path(d.name)
	if target, err := filepath.EvalSymlinks(path); err == nil && d.name == RobotsName && !f.next.names[d.name] {
		path = target // their robots.txt may be a link to the one they edit
	}
	return atomicfile.Move(d.file.Name(), path)
}

// staleFiles returns our files that this build does not write, with an index before its children.
func (f *Folder) staleFiles() (stale []string) {
	written := map[string]string{}
	for _, d := range f.finished {
		written[strings.ToLower(d.name)] = d.name
	}
	entries, _ := os.ReadDir(f.dir)
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && f.Last.owns(f.dir, name) && !f.sameFile(name, written[strings.ToLower(name)]) {
			stale = append(stale, name)
		}
	}
	slices.SortStableFunc(stale, func(a, b string) int { return len(a) - len(b) }) // a child's name extends its index's
	return stale
}

// sameFile asks the file system, which may ignore letter case.
func (f *Folder) sameFile(name, other string) bool {
	a, errA := os.Lstat(f.path(name))
	b, errB := os.Lstat(f.path(other))
	return errA == nil && errB == nil && os.SameFile(a, b)
}
