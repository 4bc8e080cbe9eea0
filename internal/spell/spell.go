// Package spell finds what a misspelled word was meant to be.
package spell

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that the fewest edits turn word into, ignoring case, and the number
// of edits. Of equally near candidates it takes the first.
func Nearest(word string, candidates []string) (nearest string, edits int) {
	word = strings.ToLower(word)
	edits = utf8.RuneCountInString(word)
	for i, candidate := range candidates {
		if d := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); i == 0 || d < edits {
			nearest, edits = candidate, d
		}
	}
	return nearest, edits
}
