package cli

import (
	"io"
	"os"
	"regexp"
	"slices"
	"sync"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/textfile"
	"github.com/signpost/signpost/lint"
	"github.com/signpost/signpost/robots"
)

// skipTemplate warns on standard error, since not every format has a place to say so.
func (c *checkCommand) skipTemplate(path string) {
	c.warn(message.New("cli-check.skipped-template").Text("name", path))
	c.found = append(c.found, slices.Values([]lint.Finding(nil)))
}

// isRegularFile is false for a pipe, which a look at its start would use up.
func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.Mode().IsRegular()
}

var frontMatterPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?sm)\A---[a-z]*\s*?$.*?^---\s*?$`) })

// hasFrontMatter reports whether a file starts with a block between two lines of dashes, and that is no group of rules.
// Eleventy may name the block's language after the first.
func hasFrontMatter(path string) bool {
	if !isRegularFile(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false // for the check to tell of
	}
	defer file.Close()
	head, _ := io.ReadAll(textfile.NewReader(io.LimitReader(file, 16<<10), textfile.Encoding{}))
	block := frontMatterPattern().Find(head)
	for line := range robots.Parse(block).Lines() {
		if line.Field == robots.UserAgent || line.Field.IsRule() {
			return false
		}
	}
	return block != nil
}
