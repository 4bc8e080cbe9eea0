package robots

import (
	"slices"
	"sync"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/message"
)

// note is the grounds for a verdict that lie outside the rules. Unlike a message it costs no allocation,
// and leaves verdicts comparable.
type note struct {
	kind   noteKind
	caveat caveat
	block  bool // by the status, or under the doubt
	engine engine.Engine
	doubt  uint8 // an index into the engine's doubts
	status int32
	line   int32 // that decides under the doubt
}

type noteKind uint8

const (
	noNote noteKind = iota
	robotsPathNote
	statusNote
	doubtNote
)

// caveat is what a block means for one crawler, other than that it stays away.
type caveat uint8

const (
	noCaveat caveat = iota
	mayDisobey
	governsGrounding
	statesPreference
)

func caveatOf(c engine.Crawler) caveat {
	switch {
	case c.MayDisobey:
		return mayDisobey
	case c.Name == "Google-Extended":
		return governsGrounding
	case c.Name == engine.TrainingPreference:
		return statesPreference
	}
	return noCaveat
}

func (c caveat) message() message.Message {
	switch c {
	case mayDisobey:
		return message.New("robots.may-disobey")
	case governsGrounding:
		return message.New("robots.governs-grounding")
	default:
		return message.New("robots.states-preference")
	}
}

func (p *Policy) note(url string, found decision) note {
	n := p.grounds(url, found)
	if found.block {
		n.caveat = caveatOf(p.crawler)
	}
	return n
}

func (p *Policy) grounds(url string, found decision) note {
	switch {
	case found == robotsRule.decision:
		return note{kind: robotsPathNote}
	case p.access != engine.ByRules:
		return note{kind: statusNote, block: p.access == engine.BlockAll, status: int32(p.file.status)}
	}
	for _, d := range p.loadNotes().doubts {
		if other := d.policy.decide(url, decidingRule); other.block != found.block {
			return note{kind: doubtNote, block: other.block, engine: p.crawler.Engine, doubt: d.index, line: other.line}
		}
	}
	return note{}
}

func (n note) message() message.Message {
	switch {
	case n.caveat == noCaveat:
		return n.groundsMessage()
	case n.kind == noNote:
		return n.caveat.message()
	}
	return message.New("robots.two-notes").Part("grounds", n.groundsMessage()).Part("caveat", n.caveat.message())
}

func (n note) groundsMessage() message.Message {
	switch n.kind {
	case robotsPathNote:
		return message.New("robots.always-allowed")
	case statusNote:
		return n.statusMessage()
	case doubtNote:
		return n.doubtMessage()
	default:
		return message.Message{}
	}
}

func (n note) statusMessage() message.Message {
	switch {
	case n.status == engine.NoAnswer:
		return message.New("robots.no-answer")
	case n.status == statusOK:
		return message.New("robots.oversize")
	case n.status/100 == 3:
		return message.New("robots.endless-redirects")
	case n.block:
		return message.New("robots.status-blocks").Digits("status", int(n.status))
	default:
		return message.New("robots.status-allows").Digits("status", int(n.status))
	}
}

func (n note) doubtMessage() message.Message {
	claim := n.engine.Doubts()[n.doubt].Claim
	switch {
	case n.block:
		return message.New("robots.blocked-by-line-if").Digits("line", int(n.line)).Part("claim", claim)
	case n.line > 0:
		return message.New("robots.allowed-by-line-if").Digits("line", int(n.line)).Part("claim", claim)
	default:
		return message.New("robots.allowed-if").Part("claim", claim)
	}
}

// notes is what a policy needs only to explain its verdicts.
type notes struct {
	agents []agentLine // by group
	doubts []doubt
	worded sync.Map // note to string, since a long list of URLs draws the same few
}

type agentLine struct {
	value string
	line  int
}

// doubt is the policy that an unconfirmed reading would give.
type doubt struct {
	index  uint8
	policy *Policy
}

func (p *Policy) loadNotes() *notes {
	if loaded := p.notes.Load(); loaded != nil {
		return loaded
	}
	made := new(notes)
	for _, g := range p.groups {
		lines := p.file.lines()
		i := lines.indexAt(g.agent)
		made.agents = append(made.agents, agentLine{p.file.value(lines.record(i)), i + 1})
	}
	for i, d := range p.crawler.Engine.Doubts() {
		other := p.file.policy(p.crawler, d.Dialect)
		if d.Dialect.Ranking != p.dialect.Ranking || !slices.Equal(other.groups, p.groups) {
			made.doubts = append(made.doubts, doubt{uint8(i), other})
		}
	}
	p.notes.Store(made)
	return made
}

func (n *notes) english(of note) string {
	text, known := n.worded.Load(of)
	if !known {
		text = of.message().String()
		n.worded.Store(of, text)
	}
	return text.(string)
}
