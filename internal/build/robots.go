package build

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/publish"
	"github.com/signpost/signpost/lint"
	"github.com/signpost/signpost/robots"
)

// setAsideName holds the hand-written robots.txt that a forced staging build replaced.
const setAsideName = ".signpost-robots.txt"

// RobotsOrigin says where a build's robots.txt came from.
type RobotsOrigin string

// The origins.
const (
	NoRobots    RobotsOrigin = "none"
	AllowAll    RobotsOrigin = "allow-all"
	Configured  RobotsOrigin = "configured"
	HandWritten RobotsOrigin = "hand-written"
	Staging     RobotsOrigin = "staging"
)

// robotsPlan is the robots.txt that a build obeys and will publish.
type robotsPlan struct {
	origin RobotsOrigin
	text   []byte
	from   string // the hand-written file
	theirs bool   // the published file is the hand-written one, not our copy of it
}

func (b *build) planRobots() (robotsPlan, error) {
	own, err := b.findHandWritten()
	switch {
	case err != nil:
		return own, err
	case own.origin == HandWritten && b.Robots != nil:
		return own, fmt.Errorf("%s is hand-written, and the settings have robots: too; keep one of the two", own.from)
	case own.origin == HandWritten:
		b.warnOfSlips(own)
		if !isUTF16(own.text) { // which no engine reads, and which a line of ours would break
			own.text = pipeline.WithSitemap(own.text, b.sitemapURL())
		}
		return own, nil
	case b.Robots != nil:
		return b.render(Configured, b.Robots.Config())
	case b.WriteRobots || len(b.folders()) > 0:
		return b.render(AllowAll, robots.Config{})
	}
	return robotsPlan{origin: NoRobots}, nil
}

func (b *build) render(origin RobotsOrigin, config robots.Config) (robotsPlan, error) {
	text, warnings, err := pipeline.Render(config, b.sitemapURL())
	for _, warning := range warnings {
		b.Warn("robots: " + warning)
	}
	return robotsPlan{origin: origin, text: text}, err
}

func isUTF16(text []byte) bool {
	return bytes.HasPrefix(text, []byte("\xFF\xFE")) || bytes.HasPrefix(text, []byte("\xFE\xFF"))
}

// findHandWritten returns the one robots.txt in the source and output folders that we did not write.
func (b *build) findHandWritten() (found robotsPlan, err error) {
	if found, err = handWrittenIn(b.Out); err != nil {
		return found, err
	}
	if setAside := filepath.Join(b.Out, setAsideName); found.origin == "" {
		if found, err = readHandWritten(setAside); err != nil {
			return found, err
		}
	}
	found.theirs = found.origin != ""
	for _, dir := range b.folders() {
		other, err := handWrittenIn(dir)
		switch {
		case err != nil:
			return found, err
		case other.origin == "":
		case found.origin == "":
			found = other
		case bytes.Equal(pipeline.WithSitemap(found.text, b.sitemapURL()), pipeline.WithSitemap(other.text, b.sitemapURL())):
		case found.theirs && b.Force:
			found = other
		default:
			return found, fmt.Errorf("%s and %s are both hand-written, and differ: keep one of the two", other.from, found.from)
		}
	}
	return found, nil
}

func handWrittenIn(dir string) (robotsPlan, error) {
	entries, _ := os.ReadDir(dir) // the output folder may not exist yet
	for _, entry := range entries {
		if name := entry.Name(); name != publish.RobotsName && lint.MeantAsRobots(name) {
			return robotsPlan{}, fmt.Errorf("%s is misnamed, so no crawler will read it: rename it to robots.txt", filepath.Join(dir, name))
		}
	}
	found, err := readHandWritten(filepath.Join(dir, publish.RobotsName))
	if err != nil || found.origin == "" {
		return found, err
	}
	manifest, err := publish.ReadManifest(dir)
	if err != nil || manifest.Wrote(publish.RobotsName, found.text) {
		return robotsPlan{}, err
	}
	return found, nil
}

// maxRobots is twenty times what any engine reads.
const maxRobots = 10 << 20

func readHandWritten(path string) (robotsPlan, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return robotsPlan{}, nil
	case err == nil && info.Size() > maxRobots:
		return robotsPlan{}, fmt.Errorf("%s is over the limit of %s, and engines read only 500 KiB: shorten it", path, english.Size(maxRobots))
	}
	text, err := os.ReadFile(path)
	return robotsPlan{origin: HandWritten, text: text, from: path}, err
}

// warnOfSlips names the lines that an engine reads otherwise than their author meant, since the
// filter follows the engines.
func (b *build) warnOfSlips(own robotsPlan) {
	const most = 5
	slips := 0
	for _, finding := range lint.Robots(own.text, lint.RobotsOptions{File: own.from, Engines: b.Targets()}) {
		if badPath := finding.Code == lint.RobotsBadPath && finding.Severity == lint.Warning; finding.Severity != lint.Error && !badPath {
			continue
		}
		if slips++; slips <= most {
			b.Warn(pipeline.Place{Source: own.from, Number: finding.Line}.String() + ": " + finding.Message)
		}
	}
	if slips > most {
		b.Warn(fmt.Sprintf("and %d more: run signpost check %s", slips-most, own.from))
	}
}

func (p robotsPlan) put(folder *publish.Folder) error {
	switch {
	case p.origin == NoRobots:
		return nil
	case filepath.Base(p.from) == setAsideName:
		folder.Retire(setAsideName)
		fallthrough
	case p.theirs:
		return folder.Put(publish.RobotsName, p.text)
	}
	return folder.PutRobots(p.text)
}

// stage publishes a robots.txt that blocks everything, and takes our sitemaps away.
func (b *build) stage() (*Summary, error) {
	own, err := handWrittenIn(b.Out)
	if err != nil {
		return nil, err
	}
	if own.origin == HandWritten {
		if !b.Force {
			return nil, fmt.Errorf("%s is hand-written, and --staging would replace it: pass --force, and the next normal build will put it back", own.from)
		}
		if err := b.folder.Put(setAsideName, own.text); err != nil {
			return nil, err
		}
	}
	if b.folder.IsForeign(b.SitemapName) {
		b.Warn(filepath.Join(b.Out, b.SitemapName) + " stays, since Signpost did not write it")
	}
	text, _, err := pipeline.Closed().Render()
	if err := cmp.Or(err, b.folder.PutRobots(text)); err != nil {
		return nil, err
	}
	summary := &Summary{Result: pipeline.Result{LeftOut: map[pipeline.Reason]int{}}, Out: b.Out, Robots: Staging}
	summary.Outcome, err = b.folder.Publish(b.folder.Last.URLs)
	return summary, err
}
