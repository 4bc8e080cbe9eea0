package source

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

// Dates holds when git last saw a change to each URL's source files.
type Dates struct {
	byStem  map[string]time.Time
	bySlug  map[string]time.Time // for generators that make "My Post.md" into /my-post/
	example string               // one of the URLs
	warn    func(string)
}

// GitDates reads git's history once for each folder that the patterns start with, which is relative to dir.
// A shallow clone gives a warning and no dates.
func GitDates(ctx context.Context, dir string, patterns []GitPattern, warn func(string)) (*Dates, error) {
	byFolder := map[string][]fileMapping{}
	for _, pattern := range patterns {
		mapping, err := pattern.compile()
		if err != nil {
			return nil, fmt.Errorf("gitDates: %w", err)
		}
		folder := filepath.FromSlash(mapping.folder)
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder, ".")
		}
		byFolder[folder] = append(byFolder[folder], mapping)
	}
	dates := &Dates{byStem: map[string]time.Time{}, bySlug: map[string]time.Time{}, warn: warn}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		changed, err := lastChanges(ctx, folder)
		if errors.Is(err, errShallow) {
			warn(err.Error())
			break
		}
		if err != nil {
			return nil, fmt.Errorf("gitDates: can't read the history of %s: %w", folder, err)
		}
		for _, mapping := range byFolder[folder] {
			if !dates.add(mapping, changed) {
				warn(fmt.Sprintf("gitDates: no committed file matches %q", mapping.pattern.Files))
			}
		}
	}
	return dates, nil
}

// add reports whether any file matched. A URL with several files has the date of the latest.
func (d *Dates) add(mapping fileMapping, changed map[string]time.Time) (matched bool) {
	keepLatest := func(dates map[string]time.Time, key string, at time.Time) {
		if at.After(dates[key]) {
			dates[key] = at
		}
	}
	for _, file := range slices.Sorted(maps.Keys(changed)) {
		if path, ok := mapping.pathOf(file); ok {
			matched, d.example = true, path
			keepLatest(d.byStem, stem(path), changed[file])
			keepLatest(d.bySlug, slug(stem(path)), changed[file])
		}
	}
	return matched
}

func slug(path string) string { return strings.ReplaceAll(strings.ToLower(path), " ", "-") }

// Fill gives a date to each item that has none, and warns if no item's URL is one of the patterns'.
func (d *Dates) Fill(items pipeline.Items, base urls.Base) pipeline.Items {
	if len(d.byStem) == 0 {
		return items
	}
	return func(yield func(pipeline.Item, error) bool) {
		used := false
		for item, err := range items {
			if at, ok := d.of(item.URL, base); ok && err == nil {
				if used = true; item.LastModified.IsZero() {
					item.LastModified = sitemap.DateOf(at)
				}
			}
			if !yield(item, err) {
				return
			}
		}
		if !used {
			d.warn(fmt.Sprintf("gitDates: the patterns give URLs such as %q, but the site has none of them", d.example))
		}
	}
}

func (d *Dates) of(url string, base urls.Base) (time.Time, bool) {
	url, _ = urls.Normalize(base.Join(url))
	path, inside := base.Path(url)
	if !inside || strings.Contains(url, "?") {
		return time.Time{}, false
	}
	at, ok := d.byStem[stem(path)]
	if !ok {
		at, ok = d.bySlug[stem(path)]
	}
	return at, ok
}

var errShallow = errors.New("gitDates: this is a shallow clone, where old files look newly made, so it gives no dates and " +
	"the state's are used; fetch the whole history with git fetch --unshallow, or fetch-depth: 0 in GitHub Actions")

// lastChanges returns the time of the last commit to each file under a folder, by its path there.
func lastChanges(ctx context.Context, folder string) (map[string]time.Time, error) {
	var answer []byte
	err := runGit(ctx, folder, func(out io.Reader) (err error) {
		answer, err = io.ReadAll(out)
		return err
	}, "rev-parse", "--is-shallow-repository", "--show-prefix")
	if err != nil {
		return nil, err
	}
	shallow, prefix, _ := strings.Cut(strings.TrimSuffix(string(answer), "\n"), "\n")
	if shallow == "true" {
		return nil, errShallow
	}
	// The flags undo whatever the user's git settings would change. -c shows what a merge itself edited.
	var changed map[string]time.Time
	err = runGit(ctx, folder, func(out io.Reader) (err error) {
		changed, err = parseLog(out, prefix)
		return err
	}, "log", "--date-order", "--root", "-c", "--no-renames", "--no-follow", "--no-relative", "--no-show-signature", "--no-color",
		"--name-status", "-z", "--format=@%cI", "--", ".")
	return changed, err
}

func runGit(ctx context.Context, folder string, read func(io.Reader) error, args ...string) error {
	var complaint bytes.Buffer
	git := exec.CommandContext(ctx, "git", append([]string{"-C", folder}, args...)...)
	git.Stderr = &complaint
	out, err := git.StdoutPipe()
	if err != nil {
		return err
	}
	if err := git.Start(); err != nil {
		return err
	}
	readErr := read(out)
	out.Close() // or git would wait for us to read the rest
	if err := git.Wait(); err != nil && readErr == nil {
		return errors.New(cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return readErr
}

// parseLog reads commits, the newest first: "@" and a time, then a status and a path for each file, all ended by NULs.
// It cuts prefix from the paths.
func parseLog(log io.Reader, prefix string) (map[string]time.Time, error) {
	changed := map[string]time.Time{}
	var committed time.Time
	var status string
	for fields := bufio.NewReader(log); ; {
		field, err := fields.ReadString(0)
		if errors.Is(err, io.EOF) {
			maps.DeleteFunc(changed, func(_ string, at time.Time) bool { return at.IsZero() })
			return changed, nil
		}
		switch field = strings.TrimSuffix(field, "\x00"); {
		case err != nil:
		case status != "":
			file := strings.TrimPrefix(field, prefix)
			if _, newer := changed[file]; !newer && strings.Trim(status, "D") == "" {
				changed[file] = time.Time{} // deleted, so its older commits don't count
			} else if !newer {
				changed[file] = committed
			}
			status = ""
		case strings.HasPrefix(field, "@"):
			committed, err = time.Parse(time.RFC3339, field[1:])
		default:
			status = strings.TrimSpace(field)
		}
		if err != nil {
			return nil, err
		}
	}
}
