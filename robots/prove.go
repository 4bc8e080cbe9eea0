package robots

import (
	"iter"
	"slices"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/urls"
)

// workBudget bounds a whole comparison, in steps of about a nanosecond. It is
// work and not time, so that the same files always get the same answer.
const workBudget = 1_500_000_000

// reviewBudget bounds a search for what is worth a remark, which may leave some out. It grows no faster than the file.
func (f *File) reviewBudget() budget {
	const least, eachLine = 60_000_000, 12_000
	return budget(least + eachLine*min(f.lines().count(), workBudget/2/eachLine))
}

// stepsPerRule is what it costs to make a rule and to index it.
const stepsPerRule = 600

// budget is the steps that are left.
type budget int

func (b *budget) spend(steps int) { *b -= budget(steps) }

func (b *budget) isSpent() bool { return *b <= 0 }

// share runs a task on a fraction of the budget, so that one hard task can't
// starve the rest, and reports whether that was enough.
func (b *budget) share(fraction int, task func(*budget)) (enough bool) {
	part := *b / budget(fraction)
	*b -= part
	if part > 0 {
		task(&part)
	}
	*b += part
	return part > 0
}

// side is one of the two sets of rules in a proof.
type side struct {
	*index
	allows, blocks []*entry
}

func newSide(rules []rule) *side {
	s := &side{index: newIndex(rules, true)}
	for i := range s.entries {
		if e := &s.entries[i]; e.block {
			s.blocks = append(s.blocks, e)
		} else {
			s.allows = append(s.allows, e)
		}
	}
	return s
}

// rivals yields the rules that oppose one, and whose heads don't keep them apart from it.
func (s *side) rivals(e *entry, work *budget) iter.Seq[*entry] {
	opposing := s.blocks
	if e.block {
		opposing = s.allows
	}
	return func(yield func(*entry) bool) {
		for rest := opposing; len(rest) > 0 && !work.isSpent(); {
			work.spend(4)
			head := rest[0].head
			switch agreed := commonLength(head, e.head); {
			case agreed == min(len(head), len(e.head)):
				if !yield(rest[0]) {
					return
				}
				rest = rest[1:]
			case head > e.head:
				return
			default: // skip to the heads that agree for longer
				next, _ := slices.BinarySearchFunc(rest, e.head[:agreed+1], func(r *entry, start string) int { return strings.Compare(r.head, start) })
				rest = rest[next:]
			}
		}
	}
}

// search looks for a path that a rule decides on its own side, and that gets
// the opposite verdict on the other.
type search struct {
	rule       *entry
	own, other *side
	escaping   engine.Escaping
	work       *budget
	isShown    bool // so the path is worth shortening

	path   string // the one found, if any
	unsure bool   // a sketch flips, but none of the ways to fill it that were tried does

	last struct {
		in    *side
		path  string
		found decision
	}
}

// run is exact. If such a path exists, either the other side's best rule for
// all of the rule's paths decides it, and the rule's own sketch shows that, or
// a better one does, and some alignment of the two shows it.
func (s *search) run() {
	al := aligner{s.work, s.try}
	for _, glob := range s.rule.globs() {
		sketch := sketchOf(glob)
		if !s.decides(sketch) || !s.canBeSent(sketch) {
			continue
		}
		floor := s.find(s.other, sketch)
		if floor.block != s.rule.block {
			s.try(sketch)
		}
		if s.path != "" {
			return
		}
		for rival := range s.other.rivals(s.rule, s.work) {
			winsOnBothSides := rival.shared && rival.outranks(s.rule.decision)
			if rival.retired || winsOnBothSides || !rival.outranks(floor) || !mayEndAlike(s.rule, rival) {
				continue
			}
			for _, other := range rival.globs() {
				s.work.spend(100 + len(other))
				if s.work.isSpent() {
					return
				}
				stopped := al.align(glob, other)
				if stopped {
					return
				}
			}
		}
	}
}

// find remembers its last answer, since the two sides may be one.
func (s *search) find(in *side, path string) decision {
	if last := &s.last; last.in != in || last.path != path {
		found, steps := in.find(path, decidingRule)
		s.work.spend(steps + len(path) + 50)
		last.in, last.path, last.found = in, path, found
	}
	return s.last.found
}

// decides reports whether the rule wins on a path that it matches.
func (s *search) decides(path string) bool { return !s.find(s.own, path).outranks(s.rule.decision) }

func (s *search) flips(path string) bool {
	return s.find(s.other, path).block != s.rule.block && s.decides(path)
}

// canBeSent rules out what no crawler asks for, such as a path with a bare
// space, and what the engine would respell before it compared it.
func (s *search) canBeSent(sketch string) bool {
	path := strings.ReplaceAll(sketch, string(gap), "x")
	return urls.Encode(path) == path && (s.escaping != engine.EscapeBoth || new(arena).respell(path, s.escaping, false) == path)
}

// try turns a sketch that flips into a real path, and reports whether it did.
func (s *search) try(sketch string) bool {
	if !s.flips(sketch) || !s.canBeSent(sketch) {
		return false
	}
	const fillers = "xyzqwvkjghmnprstuilo_-~XYZQWVKJGHMNPRSTUILO0123456789abcdefABCDEF+=,!@"
	pieces := strings.Split(sketch, string(gap))
	for _, length := range [...]int{1, 3} {
		for _, c := range fillers {
			filler := strings.Repeat(string(c), length)
			if path := strings.Join(pieces, filler); !s.work.isSpent() && s.canBeSent(path) && s.flips(path) {
				s.path = path
				if s.isShown {
					s.path = s.shorten(pieces, filler)
				}
				return true
			}
		}
	}
	s.unsure = true
	return false
}

// shorten leaves out each filler that the path flips without, unless that makes "//" or "/.".
func (s *search) shorten(pieces []string, filler string) string {
	path := pieces[0]
	for i := 1; i < len(pieces); i++ {
		rest := strings.Join(pieces[i:], filler)
		if s.work.isSpent() {
			return path + filler + rest
		}
		looksOdd := strings.HasSuffix(path, "/") && (strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, "."))
		if looksOdd || !s.flips(path+rest) || !s.canBeSent(path+rest) {
			path += filler
		}
		path += pieces[i]
	}
	return path
}

// findFlip runs a search on a share of the work. Without a path, sure says
// whether it is proved that there is none.
func findFlip(s search, work *budget) (path string, sure bool) {
	enough := work.share(2, func(part *budget) {
		s.work = part
		s.run()
	})
	return s.path, s.path != "" || enough && !s.unsure
}

// flips returns a path for each rule, among those that only one policy has, by
// which a verdict differs, and whether there can be no others. Where verdicts
// differ, one of the two deciding rules is such a rule, so none is missed.
func flips(a, b *Policy, work *budget) (paths []string, complete bool) {
	sides := [2]*side{newSide(a.rules()), newSide(b.rules())}
	work.spend(stepsPerRule * (len(sides[0].entries) + len(sides[1].entries)))
	markShared(sides[0], sides[1])
	markShared(sides[1], sides[0])

	complete = true
	for i, own := range sides {
		for j := range own.entries {
			if e := &own.entries[j]; !e.shared {
				path, sure := findFlip(search{rule: e, own: own, other: sides[1-i], escaping: a.dialect.Escaping, isShown: true}, work)
				complete = complete && sure
				if path != "" {
					paths = append(paths, path)
				}
			}
		}
	}
	return paths, complete
}

func markShared(own, other *side) {
	sameAnywhere := func(e entry) entry {
		e.line, e.shared = 0, false
		return e
	}
	has := make(map[entry]bool, len(other.entries))
	for _, e := range other.entries {
		has[sameAnywhere(e)] = true
	}
	for i, e := range own.entries {
		own.entries[i].shared = has[sameAnywhere(e)]
	}
}
