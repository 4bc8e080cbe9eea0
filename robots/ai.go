package robots

import (
	"bytes"
	"slices"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/message"
)

// AI sets a stance on each kind of AI crawler in the catalogue. A crawler whose
// own group has an Allow or a Disallow keeps that group.
type AI struct {
	Training Stance // crawlers that gather text to train models on
	Search   Stance // crawlers that index pages for AI answers
	User     Stance // fetchers that a person's question sends
}

// Stance is whether a kind of crawler is welcome. The zero value writes nothing.
type Stance string

// The stances.
const (
	Allowed Stance = "allow" // named in the file, with the rules of "*"
	Blocked Stance = "block"
)

type aiKind struct {
	key, title string
	purpose    engine.Purpose
	stance     Stance
}

func (ai AI) kinds() []aiKind {
	return []aiKind{
		{"training", "AI training", engine.AITraining, ai.Training},
		{"search", "AI search", engine.AISearch, ai.Search},
		{"user", "AI fetches for a user", engine.AIUser, ai.User},
	}
}

// WithAIGroups returns the file, followed by a group for each kind of AI
// crawler that has a stance. No other crawler's verdicts change.
func (f *File) WithAIGroups(ai AI) *File {
	var groups bytes.Buffer
	for _, kind := range ai.kinds() {
		names := f.unnamed(kind)
		crawlers := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == engine.TrainingPreference })
		if len(crawlers) > 0 {
			f.writeAIGroup(&groups, kind.title, crawlers, kind.stance)
		}
		if len(crawlers) < len(names) {
			f.writeAIGroup(&groups, "No page may be used for AI training, whoever fetches it", []string{engine.TrainingPreference}, kind.stance)
		}
	}
	switch {
	case groups.Len() == 0:
		return f
	case f.text == "":
		return f.withAdded(strings.TrimPrefix(groups.String(), "\n"))
	case f.endsWithoutRules():
		return f.withAdded("Allow:\n" + groups.String()) // an empty Disallow would be a rule to Yandex
	}
	return f.withAdded(groups.String())
}

func (f *File) writeAIGroup(out *bytes.Buffer, title string, names []string, stance Stance) {
	out.WriteString("\n# " + title + "\n")
	writeField(out, UserAgent.String(), names...)
	if stance == Blocked {
		writeField(out, Disallow.String(), "/")
	} else {
		f.repeatCommonRules(out)
	}
}

// unnamed lists the crawlers of a kind that the stance needs a group for.
func (f *File) unnamed(kind aiKind) []string {
	named := f.namesWithRules()
	var names []string
	for c := range engine.Crawlers() {
		followsParent := c.Parent != "" && named[strings.ToLower(c.Parent)]
		isWanted := kind.stance == Blocked || kind.stance == Allowed && !followsParent && !c.OwnGroupOnly
		if c.Purpose == kind.purpose && isWanted && !named[strings.ToLower(c.Name)] {
			names = append(names, c.Name)
		}
	}
	return names
}

// namesWithRules returns the crawlers, in lower case, whose group has an Allow or a Disallow.
func (f *File) namesWithRules() map[string]bool {
	rfc := engine.RFC.Dialect() // most AI crawlers skip a misspelled line
	lines := f.lines()
	lastRule := lines.count() - 1
	for lastRule >= 0 && !lines.read(lastRule, &rfc).field.IsRule() {
		lastRule--
	}
	named := map[string]bool{}
	for line, value := range f.agents(0, &rfc) {
		if lines.indexAt(line.start) < lastRule { // a group runs on until it has a rule
			named[strings.ToLower(agentName(value, &rfc))] = true
		}
	}
	return named
}

// rulesForNamed gives its stance to each crawler that some rules name only for a delay, or the like.
// written holds those rules before their empty paths were dropped.
func (ai AI) rulesForNamed(rules, written []Rule) (added []Rule) {
	hasPaths := map[string]bool{}
	var common Rule
	for i, r := range rules {
		for _, name := range r.UserAgent {
			key := strings.ToLower(name)
			hasPaths[key] = hasPaths[key] || len(written[i].Allow)+len(written[i].Disallow) > 0
		}
		if slices.Contains(r.UserAgent, "*") {
			common.Allow = append(common.Allow, r.Allow...)
			common.Disallow = append(common.Disallow, r.Disallow...)
		}
	}
	for _, kind := range ai.kinds() {
		for c := range engine.Crawlers() {
			switch has, isNamed := hasPaths[strings.ToLower(c.Name)]; {
			case c.Purpose != kind.purpose || !isNamed || has:
			case kind.stance == Blocked:
				added = append(added, Rule{UserAgent: []string{c.Name}, Disallow: []string{"/"}})
			case kind.stance == Allowed && !c.OwnGroupOnly:
				added = append(added, Rule{UserAgent: []string{c.Name}, Allow: common.Allow, Disallow: common.Disallow})
			}
		}
	}
	return added
}

// overruled warns of the crawlers that a finished file treats against their stance.
func (ai AI) overruled(f *File) (warnings []message.Message) {
	for _, kind := range ai.kinds() {
		var names []string
		for c := range engine.Crawlers() {
			if c.Purpose == kind.purpose && f.goesAgainst(kind.stance, c) {
				names = append(names, c.Name)
			}
		}
		switch {
		case names == nil:
		case kind.stance == Blocked:
			warnings = append(warnings, message.New("robots.ai-not-blocked").Text("key", kind.key).List("crawlers", names))
		default:
			warnings = append(warnings, message.New("robots.ai-not-allowed").Text("key", kind.key).List("crawlers", names))
		}
	}
	return warnings
}

func (f *File) goesAgainst(stance Stance, c engine.Crawler) bool {
	switch stance {
	case Blocked:
		closed := Parse([]byte(fieldLine(UserAgent, c.Name) + fieldLine(Disallow, "/")))
		return !Diff(closed, f, c).Equivalent()
	case Allowed:
		return !f.ForCrawler(c).Allowed("/") && f.For("*").Allowed("/")
	}
	return false
}

// repeatCommonRules writes out the group of "*", since a named group replaces it.
func (f *File) repeatCommonRules(out *bytes.Buffer) {
	p, lines := f.ForEngine(engine.RFC, "*"), f.lines()
	for _, g := range p.groups {
		for i := range lines.between(g.agent, g.to) {
			switch r := lines.read(i, &p.dialect); {
			case r.valueStart == r.valueEnd:
			case r.field.IsOfGroup():
				writeField(out, r.field.String(), f.value(r))
			case r.field == Unknown && hasPrefixFold(trimLeft(lines.raw(i)), "License:"): // of RSL, which a group may have for itself
				writeField(out, "License", f.value(r))
			}
		}
	}
	if !p.hasRules() {
		out.WriteString("Disallow:\n")
	}
}

// endsWithoutRules reports whether the last group would fuse with one that followed it.
func (f *File) endsWithoutRules() bool {
	lines := f.lines()
	for i := lines.count() - 1; i >= 0; i-- {
		if r := lines.record(i); r.field == UserAgent || r.field.IsRule() && r.form == strict {
			return r.field == UserAgent
		}
	}
	return false
}
