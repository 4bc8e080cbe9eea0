package publish

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signpost/signpost/internal/atomicfile"
	"github.com/signpost/signpost/internal/pipeline"
)

// Outcome says what publishing did besides writing files.
type Outcome struct {
	Unchanged []string // files that had the right bytes already, and keep their mtime
	Removed   []string // stale files, less key files
}

// Publish moves the drafts into place, and then removes this sitemap's stale files. The tally is for the next
// build's guards.
//
// All that needs disk space is written before the first file moves. The manifest names both the old
// and the new files meanwhile, so after a crash at any point the next build still knows its own.
func (f *Folder) Publish(tally pipeline.Tally) (Outcome, error) {
	f.next.tally = tally
	if err := f.markDates(); err != nil {
		return Outcome{}, err
	}
	files, after := f.finished, f.nextManifest()
	stale := f.staleFiles(after)
	outcome := Outcome{Removed: slices.DeleteFunc(slices.Clone(stale), f.isUnlisted)}
	if f.options.DryRun {
		return outcome, nil
	}
	for _, m := range []*manifest{union(f.last, after), after} {
		if err := f.Put(ManifestName, m.text()); err != nil {
			return Outcome{}, err
		}
	}
	if err := f.settle(); err != nil {
		return Outcome{}, err
	}
	opening, closing := f.finished[len(files)], f.finished[len(files)+1]
	closing.unchanged = closing.unchanged && opening.unchanged

	for _, d := range files {
		if d.unchanged {
			outcome.Unchanged = append(outcome.Unchanged, d.name)
		}
	}
	index := max(slices.IndexFunc(files, func(d *draft) bool { return d.name == f.options.Sitemap }), 0)
	steps := [][]*draft{{opening}, files[:index]} // children may come in any order, but before their index
	for _, step := range slices.AppendSeq(steps, slices.Chunk(files[index:], 1)) {
		if err := f.move(step...); err != nil {
			return Outcome{}, err
		}
	}
	for _, name := range stale {
		if err := os.Remove(f.path(name)); err != nil {
			return Outcome{}, err
		}
	}
	return outcome, f.move(closing)
}

// PublishAlone is [Folder.Publish] for a build that takes the place of all our others, as a preview's does.
// Each keeps its tally.
func (f *Folder) PublishAlone() (Outcome, error) {
	f.alone = true
	return f.Publish(f.LastTally())
}

func (f *Folder) isUnlisted(name string) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(f.last.builds)), func(w *written) bool { return w.names[name] })
}

// markDates notes a sitemap that takes the place of another program's, so that the next build can tell
// whether that program has written it anew.
func (f *Folder) markDates() error {
	i := slices.IndexFunc(f.finished, func(d *draft) bool { return d.name == f.options.Sitemap })
	if i < 0 || f.options.DryRun || f.LastDates() == OwnDates {
		return nil
	}
	content, err := os.ReadFile(f.finished[i].file.Name())
	f.next.dates = checksum(f.options.Sitemap, content)
	return err
}

// nextManifest has this build, and the others less what it has taken over from them.
func (f *Folder) nextManifest() *manifest {
	next := union(f.last)
	for name, build := range next.builds {
		if f.alone {
			next.builds[name] = &written{tally: build.tally}
			continue
		}
		maps.DeleteFunc(build.names, func(file string, _ bool) bool { return f.next.names[file] || slices.Contains(f.retired, file) })
	}
	next.builds[f.options.Sitemap] = f.next
	if f.robotsChecksum != "" {
		next.checksums = set{f.robotsChecksum: true}
	} else if !f.IsOtherBuilds(RobotsName) {
		next.checksums = nil
	}
	return next
}

// move puts drafts in place for good.
func (f *Folder) move(drafts ...*draft) error {
	folders := set{}
	for _, d := range drafts {
		if d.unchanged {
			continue
		}
		path := f.path(d.name)
		if target, err := filepath.EvalSymlinks(path); err == nil && d.name == RobotsName && f.robotsChecksum == "" {
			path = target // their robots.txt may be a link to the one they edit
		}
		if err := atomicfile.Rename(d.file.Name(), path); err != nil {
			return err
		}
		folders[filepath.Dir(path)] = true
	}
	for folder := range folders {
		atomicfile.SyncFolder(folder)
	}
	return nil
}

// staleFiles returns our files that no build wants any more, with an index before its children.
func (f *Folder) staleFiles(next *manifest) (stale []string) {
	drafted := map[string]string{}
	for _, d := range f.finished {
		drafted[strings.ToLower(d.name)] = d.name
	}
	entries, _ := os.ReadDir(f.dir)
	for _, entry := range entries {
		name := entry.Name()
		unwanted := slices.Contains(f.retired, name) || len(f.last.owners(f.dir, name)) > 0 && len(next.owners(f.dir, name)) == 0
		if unwanted && !entry.IsDir() && !f.sameFile(name, drafted[strings.ToLower(name)]) {
			stale = append(stale, name)
		}
	}
	slices.SortStableFunc(stale, byLength) // a child's name extends its index's
	return stale
}

// sameFile asks the file system, which may ignore letter case.
func (f *Folder) sameFile(name, other string) bool {
	a, errA := os.Lstat(f.path(name))
	b, errB := os.Lstat(f.path(other))
	return errA == nil && errB == nil && os.SameFile(a, b)
}
