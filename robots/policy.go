package robots

import (
	"strings"
	"sync/atomic"

	"github.com/signpost/signpost/engine"
)

// Policy is the rules of one file that one crawler obeys. It is safe to share.
type Policy struct {
	file      *File
	crawler   engine.Crawler
	dialect   engine.Dialect
	access    engine.Access
	groups    []group
	fewGroups [2]group // saves most policies an allocation

	checks atomic.Int32
	index  atomic.Pointer[index]
	notes  atomic.Pointer[notes]
}

// For returns the policy of a crawler, given its name or its whole User-Agent
// header. The name picks the engine, and the parent whose group the crawler
// obeys when it has none of its own.
func (f *File) For(agent string) *Policy { return f.ForCrawler(engine.Identify(agent)) }

// ForEngine returns the policy that an engine's own parser gives for a name,
// which it takes literally.
func (f *File) ForEngine(e engine.Engine, name string) *Policy {
	return f.ForCrawler(engine.Crawler{Name: name, Engine: e})
}

// ForCrawler returns the policy of a crawler from the catalogue, or of your own.
func (f *File) ForCrawler(c engine.Crawler) *Policy { return f.policy(c, c.Engine.Dialect()) }

func (f *File) policy(c engine.Crawler, d engine.Dialect) *Policy {
	p := f.policyWithoutGroups(c, d)
	if p.access == engine.ByRules {
		p.chooseGroups()
	}
	return p
}

func (f *File) policyWithoutGroups(c engine.Crawler, d engine.Dialect) *Policy {
	p := &Policy{file: f, crawler: c, dialect: d, access: c.Engine.Access(f.status)}
	if d.OversizeAllows && len(f.text) > engine.MaxRobotsSize {
		p.access = engine.AllowAll
	}
	return p
}

// Crawler returns the crawler that the policy is for.
func (p *Policy) Crawler() engine.Crawler { return p.crawler }

// Allowed reports whether the crawler may fetch a URL, given whole or as a
// request target such as "/a?b=1", exactly as it is sent. It allocates
// nothing, apart from indexing the rules once when the policy is reused.
func (p *Policy) Allowed(url string) bool { return !p.decide(url, verdictOnly).block }

func (p *Policy) decide(url string, wanted precision) decision {
	if strings.HasPrefix(url, "/") && p.dialect.Escaping != engine.EscapeBoth {
		return p.find(url, wanted)
	}
	target := requestTarget(url)
	rooted := strings.HasPrefix(target, "/")
	respell := p.dialect.Escaping == engine.EscapeBoth && !isPlain(target)
	if rooted && !respell {
		return p.find(target, wanted)
	}
	room := borrowArena()
	defer room.release()
	if !rooted {
		target = room.join("/", target)
	}
	if respell {
		target = room.respell(target, engine.EscapeBoth, false)
	}
	return p.find(target, wanted)
}

// scansBeforeIndex is about how many scans cost as much as building the index.
const scansBeforeIndex = 12

// find returns the decision on a target that is spelled as the engine compares it, but for its fragment.
func (p *Policy) find(target string, wanted precision) decision {
	x := p.index.Load()
	if x == nil {
		if checks := p.checks.Add(1); checks != scansBeforeIndex+1 {
			return p.scan(withoutFragment(target), checks == 1 && wanted == verdictOnly)
		}
		x = newIndex(p.rules(), false)
		p.index.Store(x)
	}
	found, _ := x.find(target, wanted)
	return found
}
