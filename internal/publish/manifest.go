package publish

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/signpost/signpost/internal/textfile"
)

// ManifestName is the file that lists what we wrote in a folder.
const ManifestName = ".signpost-files"

// Manifest is what the last build wrote in a folder. Its format is described in docs/build.md.
type Manifest struct {
	URLs      int // in the last build that wrote sitemaps
	names     set
	checksums set // of files that are ours only until someone edits them
	keyHints  set // of key files, whose names are secret
}

type set map[string]bool

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }

func newManifest(urls int) *Manifest { return &Manifest{urls, set{}, set{}, set{}} }

// ReadManifest reads a folder's manifest. A folder without one has an empty manifest.
func ReadManifest(dir string) (*Manifest, error) {
	m, path := newManifest(0), filepath.Join(dir, ManifestName)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return m, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	lines := bufio.NewScanner(textfile.NewReader(file, textfile.Encoding{}))
	for number := 1; lines.Scan(); number++ {
		if line := strings.TrimSpace(lines.Text()); !m.read(line) {
			return nil, fmt.Errorf("%s:%d: Signpost did not write %q; delete that line", path, number, line)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func (m *Manifest) read(line string) (ok bool) {
	switch label, value, _ := strings.Cut(line, ": "); {
	case label == "# urls":
		urls, err := strconv.Atoi(value)
		m.URLs = urls
		return err == nil
	case label == "# checksum":
		m.checksums[value] = true
	case label == "# key":
		m.keyHints[value] = true
	case line == "", line[0] == '#':
	case line != filepath.Base(line) || !slices.Contains([]string{".txt", ".xml", ".gz"}, filepath.Ext(line)):
		return false // a listed file may be removed, so it must be one that we could have written
	default:
		m.names[line] = true
	}
	return true
}

func (m *Manifest) text() []byte {
	text := fmt.Appendf(nil, "# Signpost wrote these files. It replaces and removes no others.\n# urls: %d\n", m.URLs)
	for _, checksum := range m.checksums.sorted() {
		text = fmt.Appendf(text, "# checksum: %s\n", checksum)
	}
	for _, hint := range m.keyHints.sorted() {
		text = fmt.Appendf(text, "# key: %s\n", hint)
	}
	for _, name := range m.names.sorted() {
		text = fmt.Appendf(text, "%s\n", name)
	}
	return text
}

// with returns a manifest that has the files of both, and the URL count of m.
func (m *Manifest) with(other *Manifest) *Manifest {
	both := newManifest(m.URLs)
	for _, one := range []*Manifest{m, other} {
		maps.Copy(both.names, one.names)
		maps.Copy(both.checksums, one.checksums)
		maps.Copy(both.keyHints, one.keyHints)
	}
	return both
}

// Wrote reports whether we wrote an editable file with this content, so that nobody has edited it.
func (m *Manifest) Wrote(name string, content []byte) bool {
	return m.names[name] && m.checksums[checksum(name, content)]
}

// checksum looks past line ends, which git may change on Windows.
func checksum(name string, content []byte) string {
	return fmt.Sprintf("%s %016x", name, xxh3.Hash(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))))
}

// keyHint is enough to tell our key file from others in the folder, and far too little to guess the key.
func keyHint(name string) string { return fmt.Sprintf("%04x", uint16(xxh3.HashString(name))) }

// owns reports whether the file that is in dir under this name is ours to replace or remove.
func (m *Manifest) owns(dir, name string) bool {
	key, isText := strings.CutSuffix(name, ".txt")
	switch {
	case name == RobotsName:
		content, err := os.ReadFile(filepath.Join(dir, name))
		return err == nil && m.Wrote(name, content)
	case m.names[name]:
		return true
	case isText && m.keyHints[keyHint(name)]:
		content, err := os.ReadFile(filepath.Join(dir, name))
		return err == nil && string(content) == key
	}
	return false
}
