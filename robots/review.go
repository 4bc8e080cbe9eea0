package robots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/signpost/signpost/engine"
)

// Disagreement is a path on which two engines obey the same group, and let
// different rules win.
type Disagreement struct {
	Path            string
	Allower         engine.Engine
	Blocker         engine.Engine
	Allow, Disallow Verdict // what each of the two decides
}

// Disagreements finds the pairs of rules that the main crawlers of some engines
// rank differently. If the work budget runs out, it returns what it has found.
func (f *File) Disagreements(engines engine.Set) []Disagreement {
	var found []Disagreement
	var earlier []*Policy
	seen := map[[2]int]bool{}
	work := f.reviewBudget()
	for e := range engines.Each() {
		p := f.For(e.Crawler())
		for _, other := range earlier {
			if other.dialect == p.dialect || !shareGroup(other, p) || !p.hasAllow() && !other.hasAllow() {
				continue
			}
			var changes []Change
			work.share(3, func(part *budget) { changes, _ = compare(other, p, part) })
			for _, c := range changes {
				d := Disagreement{c.Path, other.crawler.Engine, e, c.Old, c.New}
				if c.New.Allowed {
					d = Disagreement{c.Path, e, other.crawler.Engine, c.New, c.Old}
				}
				lines := [2]int{min(c.Old.Line, c.New.Line), max(c.Old.Line, c.New.Line)}
				if !seen[lines] && other.reads(c.New.Line, c.Path) && p.reads(c.Old.Line, c.Path) {
					seen[lines] = true
					found = append(found, d)
				}
			}
		}
		earlier = append(earlier, p)
	}
	return found
}

// OrderMatters finds the verdicts that would change if the first rule to match
// decided, and not the longest. If the work budget runs out, it returns what it has found.
func (p *Policy) OrderMatters() []Change {
	byOrder, work := p.dialect, p.file.reviewBudget()/2
	byOrder.Ranking = engine.First
	changes, _ := compare(p, p.file.policy(p.crawler, byOrder), &work)
	return changes
}

func (p *Policy) hasAllow() bool {
	return slices.ContainsFunc(p.rules(), func(r rule) bool { return r.line > 0 && !r.block })
}

func shareGroup(a, b *Policy) bool {
	return slices.ContainsFunc(a.groups, func(g group) bool {
		_, found := b.groupAt(g.to - 1)
		return found
	})
}

// reads reports whether the policy takes a line for a rule that bears on a
// path, as opposed to skipping it or spelling it otherwise.
func (p *Policy) reads(line int, path string) bool {
	if !p.Addresses(line) {
		return false
	}
	r := p.file.lines().read(line-1, &p.dialect)
	if value := p.file.value(r); r.field == Allow && strings.Contains(value, "/"+indexPage) || r.field == Disallow && value == "" {
		return true // engines differ on what these mean
	}
	return slices.ContainsFunc(p.appendRules(nil, p.file.lines(), line-1, new(arena)), func(r rule) bool { return match(r.pattern, path) })
}

// DeadRule is a rule that can go without any verdict changing, for any crawler.
type DeadRule struct {
	Line int
	By   int // the line that decides its paths in its place; 0 when they are allowed for want of a rule
}

// DeadRules finds the rules that make no difference to the file's audience,
// even when all of them go at once. It leaves out those that it can't prove
// dead within the work budget, and lines that are no rule to any crawler.
func (f *File) DeadRules() []DeadRule {
	work := f.reviewBudget()
	byLine := map[int32][]*ruleSet{}
	const mainCrawlers = 5 // they come first, and most often agree
	var examined []*Policy
	for _, c := range cohorts(audienceOf(f), f) {
		p := c.policies[0]
		if slices.ContainsFunc(examined, p.hasSameRules) {
			continue
		}
		if len(examined) < mainCrawlers {
			examined = append(examined, p)
		}
		set := newRuleSet(p)
		work.spend(stepsPerRule * len(set.entries))
		if work.isSpent() {
			return nil
		}
		for line := range set.byLine {
			byLine[line] = append(byLine[line], set)
		}
	}

	var dead []DeadRule
	for line := int32(f.lines().count()); line > 0; line-- { // from the end, so that of two alike the first stays
		by, isDead := retire(line, byLine[line], &work)
		if isDead {
			dead = append(dead, DeadRule{int(line), int(by)})
		}
	}
	slices.Reverse(dead)
	return dead
}

func (p *Policy) hasSameRules(other *Policy) bool {
	return p.dialect.Escaping == other.dialect.Escaping && slices.Equal(p.groups, other.groups) && slices.Equal(p.rules(), other.rules())
}

// ruleSet is a policy's rules, ready to have lines left out.
type ruleSet struct {
	*side
	escaping engine.Escaping
	byLine   map[int32][]*entry
}

func newRuleSet(p *Policy) *ruleSet {
	set := &ruleSet{newSide(p.rules()), p.dialect.Escaping, map[int32][]*entry{}}
	for i := range set.entries {
		e := &set.entries[i]
		e.shared = true
		set.byLine[e.line] = append(set.byLine[e.line], e)
	}
	return set
}

// retire leaves a line out of all the sets that have it, if it is proved to matter to none.
func retire(line int32, sets []*ruleSet, work *budget) (by int32, dead bool) {
	mark := func(retired bool) {
		for _, set := range sets {
			for _, e := range set.byLine[line] {
				e.retired = retired
			}
		}
	}
	mark(true)
	for _, set := range sets {
		for _, e := range set.byLine[line] {
			path, sure := findFlip(search{rule: e, own: set.side, other: set.side, escaping: set.escaping}, work)
			if path != "" || !sure {
				mark(false)
				return 0, false
			}
			instead, _ := set.find(sketchOf(e.globs()[0]), decidingRule)
			by = cmp.Or(by, instead.line)
		}
	}
	return by, len(sets) > 0
}
