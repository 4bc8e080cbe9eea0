package lint

import (
	"cmp"
	"slices"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/robots"
)

// Slips finds the faults in a robots.txt that bear on particular verdicts. It
// holds each verdict against that of the file which the author probably meant.
// It is not safe to share.
type Slips struct {
	check    *robotsCheck
	pending  int // lines whose slips haven't been returned
	meant    *robots.File
	original []int // for each line of meant, the line that it came from
	policies map[*robots.Policy]*robots.Policy
	examined map[*stanza]bool
}

// FindSlips prepares to judge verdicts. It returns at once the faults of the
// file as a whole, which bear on all of them.
func FindSlips(data []byte, file string) (*Slips, []Finding) {
	c := newRobotsCheck(data, RobotsOptions{File: file, Engines: engine.All})
	s := &Slips{check: c, policies: map[*robots.Policy]*robots.Policy{}, examined: map[*stanza]bool{}}
	if _, isUTF16 := robotsFromUTF16(c.data); isUTF16 {
		return s, []Finding{c.finding(nil, utf16Slip())}
	}
	c.draftLines()
	for _, found := range slices.DeleteFunc(c.fileSlips(), isNote) {
		c.add(nil, found)
	}
	for _, d := range c.drafts {
		if d.slips = slices.DeleteFunc(d.slips, isNote); len(d.slips) > 0 && d.field > robots.Unknown {
			s.pending++
		}
	}
	if s.pending > 0 {
		s.guessMeaning()
	}
	return s, c.findings
}

func isNote(s slip) bool { return s.severity == Note }

func (s *Slips) guessMeaning() {
	s.original = []int{0}
	s.meant = robots.Parse([]byte(s.check.rewrite(func(d *draft) []string {
		lines := d.guessedLines()
		for next := s.original[len(s.original)-1] + 1; next < d.Number; next++ {
			s.original = append(s.original, next)
		}
		for range max(len(lines), 1) {
			s.original = append(s.original, d.Number)
		}
		return lines
	})))
}

func (d *draft) guessedLines() []string {
	if len(d.slips) == 0 || d.field <= robots.Unknown {
		return nil
	}
	lines := append([]string{d.field.String() + ": " + cmp.Or(d.guess, d.value)}, d.more...)
	if d.stanza == nil && d.field.IsRule() {
		lines = slices.Insert(lines, 0, "User-agent: *")
	}
	return lines
}

// Bearing returns the slips that bear on a policy's verdict on a URL, less
// those that it has returned before.
func (s *Slips) Bearing(actual *robots.Policy, url string, v robots.Verdict) []Finding {
	if s.pending == 0 {
		return nil
	}
	policy := s.policies[actual]
	if policy == nil {
		policy = s.meant.ForCrawler(actual.Crawler())
		s.policies[actual] = policy
	}
	meant := policy.Explain(url)
	if v.Line == 0 && meant.Line == 0 {
		return nil
	}
	var findings []Finding
	for i, number := range [...]int{v.Line, v.GroupLine, s.original[meant.Line], s.original[meant.GroupLine]} {
		// A group that was only meant starts at its first rule, which need not bear on this URL.
		d, isGroupLine := s.check.line(number), i%2 == 1
		if d == nil || isGroupLine && d.field != robots.UserAgent {
			continue
		}
		findings = s.take(findings, d)
		// The rule may have reached the crawler through a slip in some other User-agent line.
		if v.Allowed != meant.Allowed && d.stanza != nil && !s.examined[d.stanza] && len(findings) == 0 {
			s.examined[d.stanza] = true
			for _, agent := range d.stanza.agents {
				findings = s.take(findings, agent)
			}
		}
	}
	return findings
}

func (s *Slips) take(findings []Finding, d *draft) []Finding {
	for _, found := range d.slips {
		findings = append(findings, s.check.finding(d, found))
	}
	if len(d.slips) > 0 {
		d.slips = nil
		s.pending--
	}
	return findings
}
