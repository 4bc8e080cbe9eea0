package robots

import (
	"sort"

	"github.com/signpost/signpost/internal/message"
)

// Verdict is an answer for one URL, with its grounds.
type Verdict struct {
	Allowed bool
	Rule    string // the deciding line as written, such as "Disallow: /a"; empty when no rule matches
	Line    int    // the rule's line, from 1; 0 when no rule matches

	Group     string // the User-agent value by which the crawler obeys the rule, or else its first group
	GroupLine int    // that value's line; 0 when no group addresses the crawler

	// Note gives grounds that lie outside the rules, such as the file's HTTP
	// status, or an unconfirmed reading that would reverse the verdict. For a
	// block, it also says if the crawler may ignore it.
	Note string

	note note
}

// NoteMessage returns Note as data.
func (v Verdict) NoteMessage() message.Message { return v.note.message() }

// Explain is [Policy.Allowed] with the grounds for the answer.
func (p *Policy) Explain(url string) Verdict {
	found := p.decide(url, decidingRule)
	v := Verdict{Allowed: !found.block, Line: int(found.line), note: p.note(url, found)}
	if v.note != (note{}) {
		v.Note = p.loadNotes().english(v.note)
	}
	if len(p.groups) == 0 {
		return v
	}
	at := 0
	if found.line > 0 {
		lines := p.file.lines()
		start := lines.starts[v.Line-1]
		v.Rule = trimLeft(p.file.text[start:lines.read(v.Line-1, &p.dialect).valueEnd])
		at, _ = p.groupAt(int32(start))
	}
	agent := &p.loadNotes().agents[at]
	v.Group, v.GroupLine = agent.value, agent.line
	return v
}

// Addresses reports whether a line, counted from 1, lies in a group that the crawler obeys.
func (p *Policy) Addresses(line int) bool {
	lines := p.file.lines()
	if line < 1 || line > lines.count() {
		return false
	}
	_, found := p.groupAt(int32(lines.starts[line-1]))
	return found
}

// groupAt returns which of the policy's groups holds an offset, if any does.
func (p *Policy) groupAt(offset int32) (i int, found bool) {
	i = sort.Search(len(p.groups), func(i int) bool { return p.groups[i].to > offset })
	return i, i < len(p.groups) && p.groups[i].agent <= offset
}
