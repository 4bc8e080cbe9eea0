package testenv

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Root returns a path in the checkout, from any package's tests.
func Root(t testing.TB, path ...string) string {
	t.Helper()
	for dir := startingDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, filepath.Join(path...))
		}
	}
	t.Fatal("the tests are not in a checkout")
	return ""
}

var startingDir, _ = os.Getwd()

// Markdown is a page of the manual, or a part of one.
type Markdown string

// Manual reads a page, given its path in the checkout.
func Manual(t testing.TB, path string) Markdown {
	t.Helper()
	text, err := os.ReadFile(Root(t, path))
	if err != nil {
		t.Fatal(err)
	}
	return Markdown(strings.ReplaceAll(string(text), "\r\n", "\n"))
}

// Blocks returns the code blocks in one language.
func (m Markdown) Blocks(language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(m), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// Sections returns the text under each second-level heading.
func (m Markdown) Sections() map[string]Markdown {
	sections := map[string]Markdown{}
	for _, section := range strings.Split(string(m), "\n## ")[1:] {
		heading, text, _ := strings.Cut(section, "\n")
		sections[heading] = Markdown(text)
	}
	return sections
}
