package pipeline

import (
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// pattern is a glob over decoded paths, which remembers whether it has ever matched.
type pattern struct {
	written  string
	glob     string // with a first slash and no final one
	prefix   string // that every match starts with
	hasQuery bool
	used     atomic.Bool
}

// CheckPattern says what is wrong with a pattern of exclude or paths.
func CheckPattern(written string) error {
	switch {
	case strings.Contains(written, "://"):
		return fmt.Errorf(`%q is a URL, and a pattern is a path under the base, such as "/drafts/**"`, written)
	case written == "" || !doublestar.ValidatePattern(written):
		return fmt.Errorf(`%q is no pattern: close each [ and {, or put \ before it`, written)
	}
	return nil
}

func newPatterns(written []string) ([]pattern, error) {
	patterns := make([]pattern, len(written))
	for i := range patterns {
		if err := CheckPattern(written[i]); err != nil {
			return nil, err
		}
		p := &patterns[i]
		p.written, p.glob = written[i], "/"+strings.Trim(norm.NFC.String(written[i]), "/")
		p.prefix = strings.TrimSuffix(p.glob[:strings.IndexAny(p.glob+"*", `*?[{\`)], "/")
		p.hasQuery = strings.Contains(p.glob, "?")
	}
	return patterns, nil
}

// matches ignores a path's final slash. Only a pattern with a question mark looks at the query.
func (p *pattern) matches(path, query string) bool {
	if !strings.HasPrefix(path, p.prefix) {
		return false
	}
	bare := path
	if len(path) > 1 {
		bare = strings.TrimSuffix(path, "/")
	}
	found := doublestar.MatchUnvalidated(p.glob, bare) ||
		p.hasQuery && query != "" && doublestar.MatchUnvalidated(p.glob, path+"?"+query)
	if found {
		p.used.Store(true)
	}
	return found
}
