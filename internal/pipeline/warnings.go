package pipeline

import (
	"errors"
	"strings"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/textfile"
	"github.com/signpost/signpost/sitemap"
)

// shownPerCause keeps a fault in every row of a large table from burying all else.
const shownPerCause = 5

// warnings keeps the first few warnings of each cause, and counts the rest. They wait for the end, since
// among the source's own, which is read ahead, their places would vary from run to run.
type warnings struct {
	shown  []message.Message
	groups []*warningGroup
}

type warningGroup struct {
	cause cause
	count int
	last  message.Message
}

// cause is what faults have in common: the field at fault, and the ids of what is said of it.
type cause struct {
	field string
	ids   message.ID
}

func (w *warnings) add(invalid *InvalidError) {
	group := w.groupOf(causeOf(invalid.Err))
	group.count++
	group.last = invalid.AsMessage()
	if group.count <= shownPerCause {
		w.shown = append(w.shown, group.last)
	}
}

func causeOf(err error) cause {
	c := cause{ids: idsOf(message.Of(err))}
	if fault, ok := errors.AsType[*sitemap.Fault](err); ok {
		c.field = fault.Field.Name
	}
	return c
}

func idsOf(m message.Message) message.ID {
	ids := m.ID
	for _, arg := range m.Args {
		if len(arg.Parts) > 0 {
			ids += " " + idsOf(arg.Parts[0])
		}
	}
	return ids
}

func (w *warnings) groupOf(c cause) *warningGroup {
	for _, group := range w.groups {
		if group.cause == c {
			return group
		}
	}
	group := &warningGroup{cause: c}
	w.groups = append(w.groups, group)
	return group
}

func (w *warnings) flush(warn func(message.Message)) {
	for _, m := range w.shown {
		warn(m)
	}
	for _, group := range w.groups {
		if more := group.count - shownPerCause; more > 0 {
			warn(message.New("pipeline.more-invalid").Count("count", more).Part("example", group.last))
		}
	}
}

// fragments counts the URLs that are listed without their fragment, and so perhaps as one.
type fragments struct {
	count   int
	example message.Message
}

func (f *fragments) note(j *judged) {
	loc := j.Location.loc
	if j.URL == loc || loc == "" || j.LeftOut != "" || j.Invalid != nil {
		return
	}
	if _, fragment, _ := strings.Cut(j.URL, "#"); fragment == "" {
		return
	}
	if f.count == 0 {
		f.example = message.New("pipeline.listed-as").Text("url", textfile.Shorten(j.URL)).Text("loc", loc)
	}
	f.count++
}

func (f *fragments) warn(warn func(message.Message)) {
	if f.count > 0 {
		warn(message.New("pipeline.fragments").Count("count", f.count).Part("example", f.example))
	}
}
