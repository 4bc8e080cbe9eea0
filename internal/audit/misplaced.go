package audit

import (
	"context"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
)

// checkRobotsFiles reads a folder's robots.txt, and reports the files that were meant to be it.
func (a *auditor) checkRobotsFiles(ctx context.Context) error {
	// Going by the folder's listing tells Robots.txt from robots.txt on any file system.
	var strays []string
	hasOwn := false
	err := fs.WalkDir(os.DirFS(a.dir), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir():
		case file == "robots.txt":
			hasOwn = true
		case lint.MeantAsRobots(entry.Name()):
			strays = append(strays, file)
		}
		return ctx.Err()
	})
	if err == nil && hasOwn {
		err = a.readRobotsFile()
	}
	for _, file := range strays {
		f := a.misplaced(file)
		if hasOwn {
			f.Severity, f.Help = lint.Warning, "move any rules that you need into the root's robots.txt, with their paths from there, and delete it"
		}
		a.add(f)
	}
	return err
}

func (a *auditor) readRobotsFile() error {
	file, err := os.Open(filepath.Join(a.dir, "robots.txt"))
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := lint.ReadRobots(file)
	if err != nil {
		return err
	}
	if !a.Base.IsRoot() {
		f := a.misplaced("robots.txt")
		f.Severity = lint.Warning
		f.Message = "this file will be served at " + f.URL + ", and engines ask only for " + a.Base.Origin() + "/robots.txt"
		f.Help = "copy its lines there; the rest of this check takes it that you have"
		a.add(f)
	}
	a.add(a.adoptRobots(file.Name(), http.StatusOK, data)...)
	return nil
}

func (a *auditor) misplaced(file string) lint.Finding {
	f := lint.MisplacedRobots(filepath.Join(a.dir, filepath.FromSlash(file)))
	f.URL, _ = urls.Normalize(a.Base.File(file)) // the base and a file's path are a valid URL
	f.Engines = a.Engines
	return f
}
