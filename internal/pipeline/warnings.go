package pipeline

import (
	"errors"
	"fmt"

	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/sitemap"
)

// shownPerCause keeps a fault in every row of a large table from burying all else.
const shownPerCause = 5

// warnings passes on the first few warnings of each cause, and counts the rest.
type warnings struct {
	warn   func(message string)
	counts map[string]int
	causes []string
}

func (w *warnings) add(fault error) {
	cause := "the entry can't be read"
	if known, ok := errors.AsType[*sitemap.Fault](fault); ok {
		cause = known.Field.Name + " " + known.Cause
	}
	if w.counts[cause]++; w.counts[cause] <= shownPerCause {
		w.warn(fault.Error())
	} else if w.counts[cause] == shownPerCause+1 {
		w.causes = append(w.causes, cause)
	}
}

func (w *warnings) flush() {
	for _, cause := range w.causes {
		w.warn(fmt.Sprintf("and %s more where %s", english.Number(w.counts[cause]-shownPerCause), cause))
	}
}
