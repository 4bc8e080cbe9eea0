package store

import (
	"fmt"
	"time"
)

// Settings is what an owner chooses for a site. Each save keeps them as a version.
// The JSON form is both what is stored and what the API shows.
type Settings struct {
	RobotsText  string   `json:"robotsText"`
	LinkSitemap bool     `json:"linkSitemap"`
	Scheme      string   `json:"scheme"`
	Mirrors     []string `json:"mirrors"`
	HostLine    bool     `json:"hostLine"`
	BlockAI     BlockAI  `json:"blockAi"`
	Exclude     []string `json:"exclude"`
	Baidu       bool     `json:"baidu"` // also write Baidu's sitemaps
	Crawl       Schedule `json:"crawl"`
	Audit       Schedule `json:"audit"`
	IndexNow    bool     `json:"indexNow"`
	Origin      string   `json:"origin"` // where this server reaches the site, if not at its domain
}

// BlockAI says which kinds of AI crawler are shut out.
type BlockAI struct {
	Training bool `json:"training"`
	Search   bool `json:"search"`
	User     bool `json:"user"`
}

// Schedule says how often a task runs.
type Schedule string

// The schedules.
const (
	Off    Schedule = "off"
	Hourly Schedule = "hourly"
	Daily  Schedule = "daily"
	Weekly Schedule = "weekly"
)

// Interval returns the time from one run to the next, or 0 for [Off].
func (s Schedule) Interval() time.Duration {
	switch s {
	case Hourly:
		return time.Hour
	case Daily:
		return 24 * time.Hour
	case Weekly:
		return 7 * 24 * time.Hour
	}
	return 0
}

// UnmarshalText accepts only the four schedules.
func (s *Schedule) UnmarshalText(text []byte) error {
	if *s = Schedule(text); *s != Off && s.Interval() == 0 {
		return fmt.Errorf("%q is no schedule: use off, hourly, daily or weekly", text)
	}
	return nil
}

// DefaultSettings returns the settings of a new site. Under them the server contacts nobody.
func DefaultSettings() Settings {
	return Settings{
		RobotsText:  "User-agent: *\nAllow: /\n",
		LinkSitemap: true,
		Scheme:      "https",
		HostLine:    true,
		Crawl:       Off,
		Audit:       Off,
	}
}
