package source

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"
)

func isHidden(file string) bool { return strings.HasPrefix(file, ".") || strings.Contains(file, "/.") }

// findPages adds the pages under a folder, which is "" or ends with a slash. Like a web server it follows
// symbolic links, but not one to a folder that it is already in.
func (f *PageFolder) findPages(ctx context.Context, folder string, parents []fs.FileInfo) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	self, err := os.Stat(f.pathOf(folder))
	if err != nil || slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, self) }) {
		return err
	}
	entries, err := os.ReadDir(f.pathOf(folder))
	if err != nil && !isHidden(folder) { // nothing hidden is listed, so nothing is lost
		return err
	}
	for _, entry := range entries {
		file := folder + entry.Name()
		switch kind := f.kindOf(file, entry); {
		case kind.IsDir() && entry.Name() != ".git":
			if err := f.findPages(ctx, file+"/", append(parents, self)); err != nil {
				return err
			}
		case kind.IsRegular() && isPageFile(file):
			f.files = append(f.files, file)
			f.has[file] = true
		}
	}
	return nil
}

// kindOf returns the type of a file, or of what it links to.
func (f *PageFolder) kindOf(file string, entry fs.DirEntry) fs.FileMode {
	if entry.Type()&fs.ModeSymlink == 0 || isHidden(file) {
		return entry.Type()
	}
	target, err := os.Stat(f.pathOf(file))
	if err == nil {
		return target.Mode()
	}
	if isPageFile(file) {
		f.options.warnf("%s is a link that leads nowhere, so it is no page", f.pathOf(file))
	}
	return entry.Type()
}
